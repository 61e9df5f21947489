/* Vectorising a loop around a sum that must keep its order. */
#ifndef OPT_VECTOR_OUTER_H
#define OPT_VECTOR_OUTER_H

#include "opt/loop/nest.h"

/* ---- outer_plan.c ---- */

/* Finds the nest, with as many lanes as pay. Returns NULL, or else why it cannot be vectorised. */
const char *plan_outer_loop(Nest *nest, LoopWork *work);

/* The same for long vectors, with twice the lanes. */
bool plan_long_outer_loop(Nest *nest, LoopWork *work);

/* Where the lanes of a value in the inner loop come from. */
typedef enum {
    SOURCE_OPERATOR,   /* its operator, on vectors */
    SOURCE_SUM,        /* a vector phi */
    SOURCE_SHARED,     /* the first lane's scalar */
    SOURCE_NEIGHBOURS, /* one load */
    SOURCE_GATHERED,   /* each lane's scalar */
} LaneSource;

LaneSource lane_source(Nest *nest, Value *value);

/* ---- outer.c ---- */

/* `lanes` is the vector of integers of the size to use. */
void vectorize_nest(Nest *nest, Type lanes);

#endif
