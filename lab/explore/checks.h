/* What became of the bounds check of each array access in the source. */
#ifndef LAB_EXPLORE_CHECKS_H
#define LAB_EXPLORE_CHECKS_H

#include "driver/pipeline.h"

#include <jansson.h>

typedef struct Access Access;

typedef struct {
    VEC(Access *) list;
    Map by_position;
} Accesses;

/* Those of the selected subprograms, in a compilation that is lowered and no further. */
Accesses find_accesses(Compilation *compilation);

/* The Checks of page/types.js, once the quadruples are optimised. */
json_t *describe_checks(const Accesses *accesses, Compilation *compilation);

#endif
