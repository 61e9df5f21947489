/* The guard: the run-time tests before a vector loop, and those that end it. Each goes on in a new
 * block if it passes. */
#ifndef OPT_VECTOR_GUARD_H
#define OPT_VECTOR_GUARD_H

#include "opt/vector/emit.h"

typedef enum {
    TEST_COUNT = 1 << 0,   /* so many iterations lie ahead. A short run fails this one */
    TEST_SUPPORT = 1 << 1, /* the processor has the plan's vectors */
    /* What the last two show stays true from group to group. */
    TEST_RANGES = 1 << 2, /* no bound wraps around, and the ranges that are tested once hold */
    TEST_MEMORY = 1 << 3, /* no references overlap, and speculated arrays are not nil */
    ALL_TESTS = TEST_COUNT | TEST_SUPPORT | TEST_RANGES | TEST_MEMORY
} GuardTest;

/* Emits a set of GuardTests, for a run that starts with `first`. */
void emit_guard_tests(Iteration *first, unsigned tests, int iterations, Block *otherwise);

/* TEST_COUNT and TEST_SUPPORT, as conditions. */
Guard guard_for_vectors(Iteration *first, int iterations);

/* TEST_COUNT alone. `outside` gets the code that is the same for every group. */
void expect_iterations(Iteration *iteration, int iterations, Builder *outside, Block *otherwise);

/* Tests the overlaps that change from group to group, or else the others. */
void expect_apart(Iteration *iteration, bool changing, Block *otherwise);

#endif
