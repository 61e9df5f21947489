/* Naming the mistakes of a set-up that the system's own messages leave obscure. */
#ifndef LAB_RUN_CAUSE_H
#define LAB_RUN_CAUSE_H

#include "lab/run/confined.h"

/* For a run of `argv` that failed: the cause with its cure, or NULL if none is known. */
const char *find_cause(Confinement *confinement, const char *const *argv, const Run *run);

#endif
