/* Two versions of one loop, and a test before them that picks one. */
#ifndef OPT_LOOP_DUPLICATE_H
#define OPT_LOOP_DUPLICATE_H

#include "opt/analysis/induction.h"
#include "opt/edit/clone.h"

/* Copies a loop in loop form, inner loops and all. Its old preheader tests the guard's conditions,
 * of which there is at least one, a branch each. The original runs if they all hold, and the copy
 * if not; the result maps the one to the other.
 *
 * Each version gets a preheader of its own, and both leave to the same blocks, through phis.
 * `loop` and its Inductions still describe the original. The loops around it do not know the new
 * blocks, so leave them alone until the next loops_normalize; other loops are not disturbed. */
Clone loop_duplicate(const Loop *loop, const Guard *guard, Arena *scratch);

#endif
