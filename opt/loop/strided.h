/* A loop that takes several iterations of a counted loop at a time.
 *
 * It stands before the original, and runs while a whole group of iterations is certain to pass the
 * exit test. The original does the rest, the last iteration always among them, so nothing after the
 * loop has to change:
 *
 *     if i < n - 4 then repeat (four iterations) until i >= n - 4; (the original loop)
 *
 * Between strided_begin and strided_end the caller puts the group's code before the original's
 * preheader, and gives the original's phis their values after it, as loop_peel_staying does. */
#ifndef OPT_LOOP_STRIDED_H
#define OPT_LOOP_STRIDED_H

#include "opt/loop/rewrite.h"

typedef struct {
    LoopWork *work;
    ExitTest test;
    int factor;        /* iterations in a group */
    const Quad *index; /* the phi of the original that the new loop tests */
    int64_t reach;     /* how far the group's last test looks beyond it */

    /* Set by strided_begin. */
    Block *chooser, *header;
    Guard guard;
    Value *limit;
    QuadVec phis;   /* of the new loop, in the order of the original's */
    Block *retreat; /* see strided_expect */
} Strided;

/* Whether the loop is counted, in a way that allows this and leaves room for a few groups. */
bool strided_plan(Strided *strided, LoopWork *work, int factor);

void strided_begin(Strided *strided);

/* Starts the original's counters at the given iteration of the group, each as one offset from the
 * new loop's phi, so that the steps do not wait for one another. */
void strided_advance(Strided *strided, int iteration);

/* Unless the condition has this outcome, the original takes over at the start of the group, which
 * must have had no effect yet. */
void strided_expect(Strided *strided, Condition condition, bool outcome);

void strided_end(Strided *strided);

#endif
