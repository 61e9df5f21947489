/* A vector loop that runs once, because the scalar loop ends soon after it stops. */
#include "opt/vector/transform.h"

#include "opt/edit/loop_form.h"

enum {
    PERCENT_FOUND = 8 /* in each iteration of a search */
};

static void drop_bounds_checks(const Plan *plan, Block *block)
{
    for (Quad *quad = block->first, *next; quad; quad = next) {
        next = quad->next;
        if (quad->op == OP_CHECK_BOUNDS && quad_is_open_check(quad))
            drop_check(plan->work->context, quad);
    }
}

/* Puts one scalar iteration before the loop, for a run that is known to be longer. */
static void peel_within_limits(const Plan *plan)
{
    const Loop *loop = plan->loop;
    Clone copy = loop_peel(loop, plan_arena(plan));
    for (int i = 0; i < plan->counted_stays.count; i++)
        edge_make_only(cloned_edge(&copy, plan->counted_stays.items[i]));
    for (int i = 0; i < plan->escapes.count; i++)
        cloned_edge(&copy, plan->escapes.items[i])->percent = PERCENT_FOUND;
    for (int i = 0; i < loop->block_count; i++)
        drop_bounds_checks(plan, cloned_block(&copy, loop->blocks[i]));
}

/* ---- Counted loops ---- */

/* The bits of the cell's address that are zero where a vector of the size in use would start. They
 * come round to that within a vector's worth of iterations. */
static Value *misalignment(const Plan *plan, const Arrival *at, const Cell *cell)
{
    Builder builder = builder_in(plan, at->block);
    Iteration iteration = iteration_with(plan, &builder, at->values);
    Value *edge = scalar_after(&iteration, cell->address, cell->walk == WALK_DOWN ? -1 : 0);
    Value *address = emit_binary(&builder, OP_DISTANCE, edge,
                                 constant_zero(builder_program(&builder), TYPE_POINTER));
    Value *bits = plan_number(plan, SHORT_VECTOR - type_size(cell->type));
    if (plan->longer)
        bits = emit_select(&builder, plan_number(plan, LONG_VECTOR - type_size(cell->type)), bits,
                           vectors_are_supported(&builder, plan->longer->attempt.lanes).x);
    return emit_binary(&builder, OP_AND, address, bits);
}

/* A vector that lies across two cache lines takes two accesses. So a long run starts with scalar
 * iterations, until the cell's vectors no longer do. */
static Arrival align_cell(const Plan *plan, const Arrival *start, const Cell *cell)
{
    Arrival skipped = *start;
    skipped.block = block_after(start->block);
    Arrival admitted =
        admit_arrival(plan, start, TEST_COUNT | TEST_LIMITS, ALIGNED_LOOP, skipped.block);
    Arrival top = begin_cycle(plan, &admitted), body = top, aligned = top;
    top.block->is_brief = true;
    aligned.block = block_after(top.block);
    body.block = block_after(top.block);
    Builder builder = builder_in(plan, top.block);
    emit_branch(&builder, REL_NE, misalignment(plan, &top, cell), plan_number(plan, 0), body.block,
                aligned.block);
    enter_scalar_loop(plan, &body);
    peel_within_limits(plan);
    Arrival next = open_preheader(plan);
    close_cycle(plan, &top, &next);
    return join_arrivals(plan, &skipped, &aligned);
}

/* The original loop only does the last few iterations. */
void vectorize_ahead(const Plan *plan)
{
    Block *plain = split_off_plain_copy(plan);
    Arrival start = open_preheader(plan);
    start = admit_arrival(plan, &start, TEST_LIMITS | TEST_MEMORY, plan->least_iterations, plain);
    if (plan->aligned)
        start = align_cell(plan, &start, plan->aligned);
    VectorExits exits = emit_admitted_loop(plan, &start, 0);
    Arrival stopped = join_arrivals(plan, &exits.done, &exits.retreat);
    enter_scalar_loop(plan, &stopped);
    plan->loop->header->is_brief = !has_byte_lanes(plan);
}

/* ---- Searches ----
 *
 * Many searches end at once, and nothing tells that beforehand. So their first iterations stay
 * scalar, as a *head start*: a few rounds of an unrolled loop, in which the limits are known to
 * hold.
 *
 *     if i + 40 < n then begin
 *       (four times) if a[i] = x then goto found; ... if a[i + 7] = x then goto found; i := i + 8;
 *       (the vector loop)
 *     end;
 *     (the loop as it was)
 *
 * The tests and steps that this saves pay for starting the vector loop, wherever the search ends.
 * And a whole iteration has passed the early exits by then, as existence.c assumes. */

static Arrival run_head_start(const Plan *plan, const Arrival *start)
{
    const Carried *counter = plan_counter(plan);
    Builder builder = builder_in(plan, start->block);
    Iteration first = iteration_with(plan, &builder, start->values);
    Value *end = scalar_after(&first, counter->phi->result, plan->head_start);
    Arrival top = begin_cycle(plan, start);
    enter_scalar_loop(plan, &top);
    for (int i = 0; i < plan->head_round; i++)
        peel_within_limits(plan);

    Arrival rest = open_preheader(plan), again = rest;
    builder.block = rest.block;
    rest.block = block_after(builder.block);
    again.block = block_after(builder.block);
    emit_branch(&builder, REL_NE, rest.values[counter - plan->carried.items], end, again.block,
                rest.block);
    close_cycle(plan, &top, &again);
    return rest;
}

void vectorize_search(const Plan *plan)
{
    loop_close(plan->loop, plan_arena(plan));
    Arrival start = open_preheader(plan), plain = start;
    plain.block = block_after(start.block);
    Arrival admitted =
        admit_arrival(plan, &start, TEST_COUNT | TEST_LIMITS, plan->entry_iterations, plain.block);
    if (plan->counted_stays.count > 0 && admitted.block != start.block)
        start.block->succs.items[0]->percent = PERCENT_LONG;
    Arrival rest = run_head_start(plan, &admitted);
    VectorExits exits = emit_vector_loop(plan, &rest, TEST_SUPPORT | TEST_MEMORY, 0);
    Arrival stopped = join_arrivals(plan, &exits.done, &exits.retreat);
    Arrival skipped = join_arrivals(plan, &plain, &exits.bypass);
    Arrival joined = join_arrivals(plan, &skipped, &stopped);
    enter_scalar_loop(plan, &joined);
}
