/* The ways into the scalar loop. */
#include "opt/vector/arrival.h"

Arrival admit_arrival(const Plan *plan, const Arrival *start, unsigned tests, int iterations,
                      Block *otherwise)
{
    Builder builder = builder_in(plan, start->block);
    Iteration first = iteration_with(plan, &builder, start->values);
    admit(&first, tests, iterations, otherwise);
    Arrival admitted = *start;
    admitted.block = builder.block;
    return admitted;
}

Arrival join_arrivals(const Plan *plan, const Arrival *first, const Arrival *second)
{
    Arrival joined = *first;
    if (!second->block)
        return joined;
    joined.block = block_after(second->block);
    const Arrival *both[] = {first, second};
    for (int side = 0; side < 2; side++) {
        Builder builder = builder_in(plan, both[side]->block);
        emit_jump(&builder, joined.block);
    }
    for (int i = 0; i < plan->carried.count; i++) {
        if (first->values[i] == second->values[i])
            continue;
        const Value *model = plan->carried.items[i].phi->result;
        Quad *phi = phi_new(joined.block, model->name, model->type);
        for (int side = 0; side < 2; side++)
            quad_set_arg(phi, side, both[side]->values[i]);
        joined.values[i] = phi->result;
    }
    return joined;
}

Arrival begin_cycle(const Plan *plan, const Arrival *start)
{
    Arrival top = {.block = block_after(start->block)};
    Builder builder = builder_in(plan, start->block);
    emit_jump(&builder, top.block);
    top.block->is_vectorized = true;
    for (int i = 0; i < plan->carried.count; i++) {
        const Value *model = plan->carried.items[i].phi->result;
        Quad *phi = phi_new(top.block, model->name, model->type);
        quad_set_arg(phi, 0, start->values[i]);
        top.values[i] = phi->result;
    }
    return top;
}

const Edge *close_cycle(const Plan *plan, const Arrival *top, const Arrival *next)
{
    Builder builder = builder_in(plan, next->block);
    const Edge *back = emit_jump(&builder, top->block);
    for (int i = 0; i < plan->carried.count; i++)
        quad_set_arg(top->values[i]->def, back->index, next->values[i]);
    return back;
}

static Arrival at_preheader(const Plan *plan)
{
    Arrival arrival = {.block = loop_preheader(plan->loop)};
    for (int i = 0; i < plan->carried.count; i++)
        arrival.values[i] = entry_value(plan->loop, plan->carried.items[i].phi);
    return arrival;
}

/* A new preheader keeps the header's edges as they are in the meantime. */
Arrival open_preheader(const Plan *plan)
{
    Arrival arrival = at_preheader(plan);
    edge_split(loop_entry_edge(plan->loop));
    block_remove_terminator(arrival.block);
    return arrival;
}

void enter_scalar_loop(const Plan *plan, const Arrival *arrival)
{
    Builder builder = builder_in(plan, arrival->block);
    emit_jump(&builder, loop_preheader(plan->loop));
    for (int i = 0; i < plan->carried.count; i++)
        quad_set_arg(plan->carried.items[i].phi, loop_entry_edge(plan->loop)->index,
                     arrival->values[i]);
}

Block *split_off_plain_copy(const Plan *plan)
{
    Arrival start = at_preheader(plan);
    Builder builder = builder_at_end(start.block);
    builder.pos = plan->loop->header->last->pos;
    Iteration first = iteration_with(plan, &builder, start.values);
    Guard guard = guard_for_vectors(&first, plan->entry_iterations);
    Clone copy = loop_duplicate(plan->loop, &guard, plan_arena(plan));
    if (guard.conditions.count > 1)
        start.block->succs.items[0]->percent = PERCENT_LONG;
    return cloned_block(&copy, loop_preheader(plan->loop));
}
