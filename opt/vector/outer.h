/* Vectorising a loop around a sum that must keep its order. */
#ifndef OPT_VECTOR_OUTER_H
#define OPT_VECTOR_OUTER_H

#include "opt/loop/nest.h"

/* Whether the loop holds one short counted loop without `if`s. */
bool has_nest_shape(Nest *nest, LoopWork *work);

/* Finds the nest, with as many lanes as pay. Returns NULL, or else why it cannot be vectorised. */
const char *plan_outer_loop(Nest *nest, LoopWork *work);

/* The same for long vectors, with twice the lanes. */
bool plan_long_outer_loop(Nest *nest, LoopWork *work);

/* `lanes` is the vector of integers of the size to use. */
void vectorize_nest(Nest *nest, Type lanes);

#endif
