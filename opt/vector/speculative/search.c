/* Searches: loops with an early exit.
 *
 * Many searches end at once, and nothing tells that beforehand. So the first iterations stay
 * scalar. This prologue is a few rounds of an unrolled loop, and needs no bounds checks or loop
 * tests, because the guard has covered them:
 *
 *     if i + 40 < n then begin
 *       (four times) if a[i] = x then goto found; ... if a[i + 7] = x then goto found; i := i + 8;
 *       (the vector loop)
 *     end;
 *     (the loop as it was)
 *
 * The tests that this saves pay for starting the vector loop, wherever the search ends. The scalar
 * loop has also run a whole iteration by then, which speculate.c relies on. */
#include "opt/edit/loop_form.h"
#include "opt/vector/skeleton.h"

static LoopState run_prologue(const VectorPlan *plan, const LoopState *start)
{
    const Recurrence *counter = plan_counter(plan);
    Builder builder = builder_in(plan, start->block);
    Iteration first = iteration_with(plan, &builder, start->values);
    Value *end = scalar_after(&first, counter->phi->result, plan->prologue_length);
    LoopState top = begin_cycle(plan->loop, start);
    resume_loop(plan->loop, &top);
    for (int i = 0; i < plan->prologue_unroll; i++)
        peel_unchecked(plan);

    LoopState rest = open_preheader(plan->loop), again = rest;
    builder.block = rest.block;
    rest.block = block_after(builder.block);
    again.block = block_after(builder.block);
    emit_branch(&builder, REL_NE, rest.values[counter - plan->recurrences.items], end, again.block,
                rest.block);
    close_cycle(plan->loop, &top, &again);
    return rest;
}

void vectorize_search(const VectorPlan *plan)
{
    loop_close(plan->loop, plan_arena(plan));
    LoopState start = open_preheader(plan->loop), plain = start;
    plain.block = block_after(start.block);
    LoopState guarded =
        state_after_guard(plan, &start, TEST_COUNT | TEST_RANGES, plan->min_trips, plain.block);
    if (plan->counted_stays.count > 0 && guarded.block != start.block)
        start.block->succs.items[0]->percent = PERCENT_LONG;
    LoopState rest = run_prologue(plan, &guarded);
    VectorExits exits = emit_vector_loop(plan, &rest, TEST_SUPPORT | TEST_MEMORY, 0);
    LoopState stopped = merge_states(plan->loop, &exits.done, &exits.early);
    LoopState skipped = merge_states(plan->loop, &plain, &exits.bypass);
    LoopState joined = merge_states(plan->loop, &skipped, &stopped);
    resume_loop(plan->loop, &joined);
}
