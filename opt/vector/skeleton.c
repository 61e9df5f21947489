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

LoopState merge_states(const VectorPlan *plan, const LoopState *first, const LoopState *second)
{
    LoopState joined = *first;
    if (!second->block)
        return joined;
    joined.block = block_after(second->block);
    const LoopState *both[] = {first, second};
    for (int side = 0; side < 2; side++) {
        Builder builder = builder_in(plan, both[side]->block);
        emit_jump(&builder, joined.block);
    }
    for (int i = 0; i < plan->recurrences.count; i++) {
        if (first->values[i] == second->values[i])
            continue;
        const Value *model = plan->recurrences.items[i].phi->result;
        Quad *phi = phi_new(joined.block, model->name, model->type);
        for (int side = 0; side < 2; side++)
            quad_set_arg(phi, side, both[side]->values[i]);
        joined.values[i] = phi->result;
    }
    return joined;
}

LoopState begin_cycle(const VectorPlan *plan, const LoopState *start)
{
    LoopState top = {.block = block_after(start->block)};
    Builder builder = builder_in(plan, start->block);
    emit_jump(&builder, top.block);
    top.block->is_vectorized = true;
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Value *model = plan->recurrences.items[i].phi->result;
        Quad *phi = phi_new(top.block, model->name, model->type);
        quad_set_arg(phi, 0, start->values[i]);
        top.values[i] = phi->result;
    }
    return top;
}

const Edge *close_cycle(const VectorPlan *plan, const LoopState *top, const LoopState *next)
{
    Builder builder = builder_in(plan, next->block);
    const Edge *back = emit_jump(&builder, top->block);
    for (int i = 0; i < plan->recurrences.count; i++)
        quad_set_arg(top->values[i]->def, back->index, next->values[i]);
    return back;
}

static LoopState at_preheader(const VectorPlan *plan)
{
    LoopState state = {.block = loop_preheader(plan->loop)};
    for (int i = 0; i < plan->recurrences.count; i++)
        state.values[i] = entry_value(plan->loop, plan->recurrences.items[i].phi);
    return state;
}

/* A new preheader keeps the header's edges as they are in the meantime. */
LoopState open_preheader(const VectorPlan *plan)
{
    LoopState state = at_preheader(plan);
    edge_split(loop_entry_edge(plan->loop));
    block_remove_terminator(state.block);
    return state;
}

void enter_scalar_loop(const VectorPlan *plan, const LoopState *state)
{
    Builder builder = builder_in(plan, state->block);
    emit_jump(&builder, loop_preheader(plan->loop));
    for (int i = 0; i < plan->recurrences.count; i++)
        quad_set_arg(plan->recurrences.items[i].phi, loop_entry_edge(plan->loop)->index,
                     state->values[i]);
}

Block *split_off_plain_copy(const VectorPlan *plan)
{
    LoopState start = at_preheader(plan);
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
    Value *bits = plan_number(plan, SHORT_VECTOR - type_size(reference->type));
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
    LoopState top = begin_cycle(plan, &guarded), body = top, aligned = top;
    top.block->is_brief = true;
    aligned.block = block_after(top.block);
    body.block = block_after(top.block);
    Builder builder = builder_in(plan, top.block);
    emit_branch(&builder, REL_NE, misalignment(plan, &top, reference), plan_number(plan, 0),
                body.block, aligned.block);
    enter_scalar_loop(plan, &body);
    peel_unchecked(plan);
    LoopState next = open_preheader(plan);
    close_cycle(plan, &top, &next);
    return merge_states(plan, &skipped, &aligned);
}

/* The original loop becomes the epilogue, and only does the last few iterations. */
void vectorize_counted(const VectorPlan *plan)
{
    Block *plain = split_off_plain_copy(plan);
    LoopState start = open_preheader(plan);
    start =
        state_after_guard(plan, &start, TEST_RANGES | TEST_MEMORY, plan->min_vector_trips, plain);
    if (plan->aligned)
        start = peel_for_alignment(plan, &start, plan->aligned);
    VectorExits exits = emit_guarded_loop(plan, &start, 0);
    LoopState stopped = merge_states(plan, &exits.done, &exits.early);
    enter_scalar_loop(plan, &stopped);
    plan->loop->header->is_brief = !has_byte_lanes(plan);
}
