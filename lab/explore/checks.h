/* What became of each check of one kind in the source, such as those of array bounds. */
#ifndef LAB_EXPLORE_CHECKS_H
#define LAB_EXPLORE_CHECKS_H

#include "driver/pipeline.h"

#include <jansson.h>

typedef struct Access Access;

typedef struct {
    Opcode op; /* of their checks */
    VEC(Access *) list;
    Map by_position;
} Accesses;

/* Those of the selected subprograms, in a compilation that is lowered and no further. */
Accesses find_accesses(Compilation *compilation, Opcode op);

/* The Checks of page/types.js, once the quadruples are optimised. */
json_t *describe_checks(const Accesses *accesses, Compilation *compilation);

#endif
