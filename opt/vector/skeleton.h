/* The loop skeleton: how the vector loop and the scalar loop are joined.
 *
 *     guard ----(too short, no vectors, or arrays overlap)----+
 *       |                                                     |
 *     scalar prologue, if any                                 |
 *       |                                                     |
 *     vector loop, until a bound is near or a lane exits      |
 *       |                                                     |
 *     scalar epilogue: the loop as it was  <------------------+
 *
 * A counted loop has just this (skeleton.c). The variants for loops whose lanes can exit early are
 * in speculative/. */
#ifndef OPT_VECTOR_SKELETON_H
#define OPT_VECTOR_SKELETON_H

#include "opt/vector/guard.h"

/* How often the guard is said to pass. Below 50, the back end lays out the scalar loop as the
 * straight path. The jump then falls to the long runs, which notice it less. */
enum {
    PERCENT_LONG = 30
};

static inline Builder builder_in(const VectorPlan *plan, Block *block)
{
    return (Builder){.block = block, .pos = plan->loop->header->last->pos};
}

/* ---- skeleton.c: pieces beside those of opt/edit/strip_mine.h ---- */

/* Emits a set of GuardTests, and returns the state in which all have passed. */
LoopState state_after_guard(const VectorPlan *plan, const LoopState *start, unsigned tests,
                            int iterations, Block *otherwise);

/* Copies the loop for processors without vectors and for short runs, which then run the code that
 * they would without this pass. Returns the copy's preheader. */
Block *split_off_plain_copy(const VectorPlan *plan);

/* Peels one scalar iteration without its bounds checks and counted exits. A guard must have shown
 * that it passes them. */
void peel_unchecked(const VectorPlan *plan);

/* ---- vector_loop.c ---- */

typedef struct {
    LoopState bypass; /* the guard failed, and no group ran */
    LoopState done;   /* a bound is less than a group away */
    LoopState early;  /* a lane exits early. Without a block if none can */
} VectorExits;

/* Continues the start's block with a set of GuardTests, and with the vector loop. Its counters run
 * `lead` iterations ahead of the scalar loop's. That saves additions where the loop first steps its
 * counter and then uses it. */
VectorExits emit_vector_loop(const VectorPlan *plan, const LoopState *start, unsigned tests,
                             int lead);

/* The same where the guard has been passed already, so there is no bypass. */
VectorExits emit_guarded_loop(const VectorPlan *plan, const LoopState *start, int lead);

/* ---- The skeletons: each carries out a plan ---- */

void vectorize_counted(const VectorPlan *plan);     /* skeleton.c */
void vectorize_search(const VectorPlan *plan);      /* speculative/search.c */
void vectorize_alternating(const VectorPlan *plan); /* speculative/rare_guard.c */

/* speculative/scan.c: the searches that are likely to end within one group. */
bool is_scan(const VectorPlan *plan);
void vectorize_scan(const VectorPlan *plan);

#endif
