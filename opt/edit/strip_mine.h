/* Strip mining: cutting a counted loop into groups of iterations and a remainder.
 *
 *                                     if i < n - 4 then                 the guard
 *     repeat                            repeat
 *       (body); i := i + 1      =>        (four bodies); i := i + 4     the group loop
 *     until i >= n                      until i >= n - 4;
 *                                     (the loop as it was)              the remainder
 *
 * A group runs only if all of its iterations are certain to stay in the loop. The original loop
 * does the rest, the last iteration always among them, so nothing after it has to change.
 *
 * Unrolling and unroll-and-jam need just that shape, and use the last part of this file. The
 * vectoriser builds its shapes from the first two parts. The loop is in loop form. */
#ifndef OPT_EDIT_STRIP_MINE_H
#define OPT_EDIT_STRIP_MINE_H

#include "ir/cfg.h"
#include "opt/analysis/induction.h"

/* ---- Code before the loop ---- */

/* A loop whose header has more phis is left whole. */
enum {
    MAX_LOOP_PHIS = 16
};

bool loop_state_fits(const Loop *loop);

/* A place between two iterations: a block that has no terminator yet, and the value that each phi
 * of the header would start with if the loop took over there. */
typedef struct {
    Block *block;
    Value *values[MAX_LOOP_PHIS];
} LoopState;

static inline Block *block_after(Block *block)
{
    return block_new(block->function, block);
}

/* The state in the preheader, which is left as it is. */
LoopState state_on_entry(const Loop *loop);

/* Takes the jump out of the preheader, so that code can be added there. */
LoopState open_preheader(const Loop *loop);

/* Lets the loop start from the state, once its preheader is open. */
void resume_loop(const Loop *loop, const LoopState *state);

/* Moves the builder on to a new block, which is reached if the condition holds. */
void go_on_if(Builder *builder, Condition condition, Block *otherwise);

/* Leads both into one new block. If the second has no block, there is just the first. */
LoopState merge_states(const Loop *loop, const LoopState *first, const LoopState *second);

/* Starts a new loop, whose header has a phi for each value; and later adds its only back edge. */
LoopState begin_cycle(const Loop *loop, const LoopState *start);
const Edge *close_cycle(const Loop *loop, const LoopState *top, const LoopState *next);

/* ---- The bound of a group ---- */

/* A group may run if `counter + reach relation bound` as it starts. */
typedef struct {
    Value *counter; /* a phi of the header, if one will do: later passes understand that best */
    int64_t reach;
    Relation relation;
    Linear bound;
} GroupBound;

/* The test that `counter relation bound` holds in each of the next `size` iterations. The counter
 * moves towards the bound, by a constant step of 32 bits. */
GroupBound group_bound(Inductions *inductions, Value *counter, Relation relation, Linear bound,
                       int size);

/* The test for a group whose counter starts at `start`. Since `start + reach` might wrap around, it
 * compares with `bound - reach`, which `outside` computes. */
Condition group_fits(Builder *outside, const GroupBound *bound, Value *start);

/* That `bound - reach` does not wrap around either. The guard must test this once. */
Condition group_bound_is_exact(Builder *outside, const GroupBound *bound);

/* ---- A group of copied iterations ----
 * Between strip_mine_begin and strip_mine_end the caller puts the group's code before the loop's
 * preheader, and starts the header's phis with their values after it, as loop_peel_staying does. */

typedef struct {
    Inductions *inductions;
    ExitTest test;
    int size; /* iterations in a group */
    GroupBound bound;
    Guard guard; /* further conditions for entering the group loop, which the caller may add */

    /* Set by strip_mine_begin. */
    Builder outside;
    LoopState top, skipped, abandoned;
} StripMine;

/* Whether the loop is counted, and may run long enough for two groups of at least two iterations.
 * It changes nothing. */
bool strip_mine_plan(StripMine *strip, Inductions *inductions, int size);

void strip_mine_begin(StripMine *strip);

/* Starts the loop's counters at the given iteration of the group, each as one offset from the group
 * loop's phi, so that the steps do not wait for one another. */
void strip_mine_advance(StripMine *strip, int iteration);

/* Unless the condition has this outcome, the remainder takes over at the start of the group, which
 * must have had no effect yet. */
void strip_mine_expect(StripMine *strip, Condition condition, bool outcome);

/* Ends a group of `size` iterations. */
void strip_mine_end(StripMine *strip);

/* For a longer group: how many iterations it may have, up to `most`, if the counter steps by 1 or
 * -1. Such a group ends with strip_mine_close, once the caller has advanced the counters. */
Value *strip_mine_room(StripMine *strip, int most);
void strip_mine_close(StripMine *strip);

#endif
