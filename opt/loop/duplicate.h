/* Copying loops: as a second version behind a test, or an iteration at a time. */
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

/* Copies the loop's first `block_count` blocks as they run in the first iteration, so without the
 * header's phis. Nothing leads to the copy yet. */
Clone clone_first_iteration(const Loop *loop, int block_count, Arena *scratch);

/* Makes the header's phis start with what a copied iteration hands on. */
void loop_start_after(const Loop *loop, const Clone *iteration);

/* Puts a copy of the first iteration before a loop that is closed (loop_close). The loop then
 * starts with the second. */
Clone loop_peel(const Loop *loop, Arena *scratch);

/* The same where the test is known to stay in the first iteration. */
void loop_peel_staying(const Loop *loop, const ExitTest *test, Arena *scratch);

/* Makes the loop's first iteration its last: the test always leaves. */
void loop_run_once(const Loop *loop, const ExitTest *test);

/* Replaces the loop by copies of all its iterations. `count` is the test's repeat count. */
void loop_write_out(const Loop *loop, const ExitTest *test, int64_t count, Arena *scratch);

/* Replaces the terminator of `block` by the guard's branches. Neither target has phis. */
void branch_on_guard(Block *block, const Guard *guard, Block *if_all_hold, Block *otherwise);

#endif
