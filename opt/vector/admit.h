/* The tests that admit a run of iterations to a vector loop, and keep it there. Each goes on in a
 * new block if it passes. */
#ifndef OPT_VECTOR_ADMIT_H
#define OPT_VECTOR_ADMIT_H

#include "opt/vector/group.h"

void go_on_if(Builder *builder, Condition condition, Block *otherwise);

/* So many iterations lie ahead of `first`, and the processor has the plan's vectors. A short loop
 * fails the first condition. */
Guard guard_for_vectors(Iteration *first, int iterations);

/* The other tests before the loop. What they show stays true while groups run. */
void expect_admissible(Iteration *first, Block *otherwise);

/* A whole group, from this iteration on, stays within the limits. `outside` gets the code that is
 * the same for every group. */
void expect_another_group(Iteration *iteration, Builder *outside, Block *otherwise);

/* Tests the overlaps that change from group to group, or else the others. */
void expect_apart(Iteration *iteration, bool changing, Block *otherwise);

#endif
