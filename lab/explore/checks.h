/* What became of each check of one kind in the source, such as those of array bounds. */
#ifndef LAB_EXPLORE_CHECKS_H
#define LAB_EXPLORE_CHECKS_H

#include "driver/pipeline.h"

#include <jansson.h>

typedef struct Accesses Accesses;

/* Starts to follow those of the selected subprograms, in a compilation that keeps its remarks, and
 * is lowered and no further. An observer of passes that it already has goes on being told. */
Accesses *follow_accesses(Compilation *compilation, Opcode op);

/* The Checks of page/types.js, once the quadruples are optimised. */
json_t *describe_checks(Accesses *accesses);

#endif
