/* The tests that admit a run of iterations to a vector loop, and keep it there. Each goes on in a
 * new block if it passes. */
#ifndef OPT_VECTOR_ADMIT_H
#define OPT_VECTOR_ADMIT_H

#include "opt/vector/group.h"

void go_on_if(Builder *builder, Condition condition, Block *otherwise);

typedef enum {
    TEST_COUNT = 1 << 0,   /* so many iterations lie ahead. A short run fails this one */
    TEST_SUPPORT = 1 << 1, /* the processor has the plan's vectors */
    /* What the last two show stays true from group to group. */
    TEST_LIMITS = 1 << 2, /* the count can be trusted, and the limits that are tested once hold */
    TEST_MEMORY = 1 << 3, /* no cells overlap */
    ALL_TESTS = TEST_COUNT | TEST_SUPPORT | TEST_LIMITS | TEST_MEMORY
} AdmissionTest;

/* Makes a set of AdmissionTests, for a run that starts with `first`. */
void admit(Iteration *first, unsigned tests, int iterations, Block *otherwise);

/* TEST_COUNT and TEST_SUPPORT, as conditions. */
Guard guard_for_vectors(Iteration *first, int iterations);

/* TEST_COUNT alone. `outside` gets the code that is the same for every group. */
void expect_iterations(Iteration *iteration, int iterations, Builder *outside, Block *otherwise);

/* Tests the overlaps that change from group to group, or else the others. */
void expect_apart(Iteration *iteration, bool changing, Block *otherwise);

#endif
