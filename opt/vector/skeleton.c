/* The pieces of a loop skeleton, and the skeleton of a counted loop. */
#include "opt/vector/skeleton.h"

enum {
    PERCENT_FOUND = 8 /* how often an iteration of a search is taken to be its last */
};

LoopState state_after_guard(const VectorPlan *plan, const LoopState *start, unsigned tests,
                            int iterations, Block *otherwise)
{
    Builder builder = builder_in(plan, start->block);
    Iteration first = iteration_with(plan, &builder, start->values);
    emit_guard_tests(&first, tests, iterations, otherwise);
    LoopState guarded = *start;
    guarded.block = builder.block;
    return guarded;
}

Block *split_off_plain_copy(const VectorPlan *plan)
{
    LoopState start = state_on_entry(plan->loop);
    Builder builder = builder_at_end(start.block);
    builder.pos = plan->loop->header->last->pos;
    Iteration first = iteration_with(plan, &builder, start.values);
    Guard guard = guard_for_vectors(&first, plan->min_trips);
    Clone copy = loop_duplicate(plan->loop, &guard, plan_arena(plan));
    if (guard.conditions.count > 1)
        start.block->succs.items[0]->percent = PERCENT_LONG;
    return cloned_block(&copy, loop_preheader(plan->loop));
}

static void drop_bounds_checks(const VectorPlan *plan, Block *block)
{
    for (Quad *quad = block->first, *next; quad; quad = next) {
        next = quad->next;
        if (quad->op == OP_CHECK_BOUNDS && quad_is_open_check(quad))
            drop_check(plan->work->context, quad);
    }
}

void peel_unchecked(const VectorPlan *plan)
{
    const Loop *loop = plan->loop;
    Clone copy = loop_peel(loop, plan_arena(plan));
    for (int i = 0; i < plan->counted_stays.count; i++)
        edge_make_only(cloned_edge(&copy, plan->counted_stays.items[i]));
    for (int i = 0; i < plan->early_exits.count; i++)
        cloned_edge(&copy, plan->early_exits.items[i])->percent = PERCENT_FOUND;
    for (int i = 0; i < loop->block_count; i++)
        drop_bounds_checks(plan, cloned_block(&copy, loop->blocks[i]));
}

/* ---- Counted loops ---- */

/* The address modulo the size of the vectors in use. It comes round to 0 within a vector's worth of
 * iterations. */
static Value *misalignment(const VectorPlan *plan, const LoopState *at,
                           const MemoryReference *reference)
{
    Builder builder = builder_in(plan, at->block);
    Iteration iteration = iteration_with(plan, &builder, at->values);
    Value *edge =
        scalar_after(&iteration, reference->address, reference->stride == STRIDE_DOWN ? -1 : 0);
    Value *address = emit_binary(&builder, OP_DISTANCE, edge,
                                 constant_zero(builder_program(&builder), TYPE_POINTER));
    Value *bits = plan_number(plan, vector_size(plan) - type_size(reference->type));
    if (plan->longer)
        bits = emit_select(&builder, plan_number(plan, LONG_VECTOR - type_size(reference->type)),
                           bits, vectors_are_supported(&builder, plan->longer->attempt.lanes).x);
    return emit_binary(&builder, OP_AND, address, bits);
}

/* Loop peeling for alignment. A vector that lies across two cache lines takes two accesses, so a
 * long run starts with scalar iterations, until the reference's vectors no longer do. */
static LoopState peel_for_alignment(const VectorPlan *plan, const LoopState *start,
                                    const MemoryReference *reference)
{
    LoopState skipped = *start;
    skipped.block = block_after(start->block);
    LoopState guarded =
        state_after_guard(plan, start, TEST_COUNT | TEST_RANGES,
                          plan_threshold(plan, PARAM_VECTOR_ALIGN_TRIPS), skipped.block);
    LoopState top = begin_cycle(plan->loop, &guarded), body = top, aligned = top;
    top.block->is_brief = true;
    aligned.block = block_after(top.block);
    body.block = block_after(top.block);
    Builder builder = builder_in(plan, top.block);
    emit_branch(&builder, REL_NE, misalignment(plan, &top, reference), plan_number(plan, 0),
                body.block, aligned.block);
    resume_loop(plan->loop, &body);
    peel_unchecked(plan);
    LoopState next = open_preheader(plan->loop);
    close_cycle(plan->loop, &top, &next);
    return merge_states(plan->loop, &skipped, &aligned);
}

/* The original loop becomes the epilogue, and only does the last few iterations. */
void vectorize_counted(const VectorPlan *plan)
{
    Block *plain = split_off_plain_copy(plan);
    LoopState start = open_preheader(plan->loop);
    start =
        state_after_guard(plan, &start, TEST_RANGES | TEST_MEMORY, plan->min_vector_trips, plain);
    if (plan->aligned)
        start = peel_for_alignment(plan, &start, plan->aligned);
    VectorExits exits = emit_guarded_loop(plan, &start, 0);
    LoopState stopped = merge_states(plan->loop, &exits.done, &exits.early);
    resume_loop(plan->loop, &stopped);
    plan->loop->header->is_brief = !has_byte_lanes(plan);
}
