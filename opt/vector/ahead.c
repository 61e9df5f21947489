/* A vector loop that runs once, because the scalar loop ends soon after it stops. */
#include "opt/vector/transform.h"

#include "opt/edit/loop_form.h"

/* The original loop only does the last few iterations. */
void vectorize_ahead(const Plan *plan)
{
    Block *plain = split_off_plain_copy(plan, plan->least_iterations);
    Arrival start = open_preheader(plan);
    VectorExits exits = emit_vector_loop(plan, &start, TEST_LIMITS | TEST_MEMORY, 0);
    Builder builder = builder_in(plan, exits.bypass.block);
    emit_jump(&builder, plain);
    Arrival stopped = join_arrivals(plan, &exits.done, &exits.retreat);
    enter_scalar_loop(plan, &stopped);
    plan->loop->header->is_brief = !has_byte_lanes(plan);
}

/* ---- Searches ----
 *
 * Many searches end at once, and nothing tells that beforehand. So their first iterations stay
 * scalar, as a *head start*: straight-line code, in which the limits are known to hold.
 *
 *     if i + 20 < n then begin
 *       if a[i] = x then goto found; ... if a[i + 11] = x then goto found;
 *       (the vector loop, from i + 12 on)
 *     end;
 *     (the loop as it was)
 *
 * The tests and steps that this saves pay for starting the vector loop, wherever the search ends.
 * And a whole iteration has passed the early exits by then, as cells.c assumes. */

static void drop_bounds_checks(const Plan *plan, Block *block)
{
    for (Quad *quad = block->first, *next; quad; quad = next) {
        next = quad->next;
        if (quad->op == OP_CHECK_BOUNDS && quad_is_open_check(quad))
            drop_check(plan->work->context, quad);
    }
}

static void peel_within_limits(const Plan *plan)
{
    const Loop *loop = plan->loop;
    Clone copy = loop_peel(loop, plan_arena(plan));
    for (int i = 0; i < plan->counted_stays.count; i++)
        edge_make_only(cloned_edge(&copy, plan->counted_stays.items[i]));
    for (int i = 0; i < loop->block_count; i++)
        drop_bounds_checks(plan, cloned_block(&copy, loop->blocks[i]));
}

void vectorize_search(const Plan *plan)
{
    loop_close(plan->loop, plan_arena(plan));
    Arrival start = open_preheader(plan), plain = start;
    plain.block = block_after(start.block);
    Arrival admitted = admit_arrival(plan, &start, TEST_COUNT | TEST_LIMITS,
                                     iterations_to_start(plan), plain.block);
    mark_detour(start.block);
    enter_scalar_loop(plan, &admitted);
    for (int i = 0; i < head_start(plan); i++)
        peel_within_limits(plan);

    Arrival rest = open_preheader(plan);
    VectorExits exits = emit_vector_loop(plan, &rest, TEST_SUPPORT | TEST_MEMORY, 0);
    Arrival stopped = join_arrivals(plan, &exits.done, &exits.retreat);
    Arrival skipped = join_arrivals(plan, &plain, &exits.bypass);
    Arrival joined = join_arrivals(plan, &skipped, &stopped);
    enter_scalar_loop(plan, &joined);
}
