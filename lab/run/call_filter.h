/* A seccomp filter for what Landlock leaves open: sockets of every kind, and ways to spoil a file
 * that cannot be written, or another process. */
#ifndef LAB_RUN_CALL_FILTER_H
#define LAB_RUN_CALL_FILTER_H

#include "support/base.h"

bool call_filter_is_available(void);

/* For this process and all that it starts. The process must have given up new privileges. */
bool call_filter_install(void);

#endif
