/* Strip mining: the guard, the group loop, and the way on into the original loop. */
#include "opt/edit/strip_mine.h"

#include "ir/arithmetic.h"
#include "opt/edit/loop_form.h"

/* ---- Code before the loop ---- */

static int phi_count(const Loop *loop)
{
    int count = 0;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        count++;
    return count;
}

bool loop_state_fits(const Loop *loop)
{
    return phi_count(loop) <= MAX_LOOP_PHIS;
}

static Builder builder_for(const Loop *loop, Block *block)
{
    return (Builder){.block = block, .pos = loop->header->last->pos};
}

static const Edge *jump_from(const Loop *loop, const LoopState *state, Block *target)
{
    Builder builder = builder_for(loop, state->block);
    return emit_jump(&builder, target);
}

LoopState state_on_entry(const Loop *loop)
{
    LoopState state = {.block = loop_preheader(loop)};
    Value **value = state.values;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        *value++ = entry_value(loop, phi);
    return state;
}

/* A new preheader keeps the header's edges as they are in the meantime. */
LoopState open_preheader(const Loop *loop)
{
    LoopState state = state_on_entry(loop);
    edge_split(loop_entry_edge(loop));
    block_remove_terminator(state.block);
    return state;
}

void resume_loop(const Loop *loop, const LoopState *state)
{
    jump_from(loop, state, loop_preheader(loop));
    Value *const *value = state->values;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(phi, loop_entry_edge(loop)->index, *value++);
}

/* Of reals, `x < y` being false is not `x >= y`, so the outcome is not folded into the relation. */
static void go_on_with(Builder *builder, Condition condition, bool outcome, Block *otherwise)
{
    Block *next = block_after(builder->block);
    emit_branch(builder, condition.relation, condition.x, condition.y, outcome ? next : otherwise,
                outcome ? otherwise : next);
    builder->block = next;
}

void go_on_if(Builder *builder, Condition condition, Block *otherwise)
{
    if (!is_true_of_constants(condition))
        go_on_with(builder, condition, true, otherwise);
}

/* Gives the state a phi for the value that `model` stands for, with the value so far along the
 * block's first edge. */
static Quad *add_phi(LoopState *state, int index, const Quad *model)
{
    Quad *phi = phi_new(state->block, model->result->name, model->result->type);
    quad_set_arg(phi, 0, state->values[index]);
    state->values[index] = phi->result;
    return phi;
}

LoopState merge_states(const Loop *loop, const LoopState *first, const LoopState *second)
{
    LoopState merged = *first;
    if (!second->block)
        return merged;
    merged.block = block_after(second->block);
    jump_from(loop, first, merged.block);
    jump_from(loop, second, merged.block);
    const Quad *model = loop->header->first;
    for (int i = 0; model->op == OP_PHI; i++, model = model->next)
        if (first->values[i] != second->values[i])
            quad_set_arg(add_phi(&merged, i, model), 1, second->values[i]);
    return merged;
}

LoopState begin_cycle(const Loop *loop, const LoopState *start)
{
    LoopState top = *start;
    top.block = block_after(start->block);
    top.block->is_vectorized = loop->header->is_vectorized;
    jump_from(loop, start, top.block);
    const Quad *model = loop->header->first;
    for (int i = 0; model->op == OP_PHI; i++, model = model->next)
        add_phi(&top, i, model);
    return top;
}

const Edge *close_cycle(const Loop *loop, const LoopState *top, const LoopState *next)
{
    const Edge *back = jump_from(loop, next, top->block);
    for (int i = phi_count(loop) - 1; i >= 0; i--)
        quad_set_arg(top->values[i]->def, back->index, next->values[i]);
    return back;
}

/* ---- The bound of a group ---- */

GroupBound group_bound(Inductions *inductions, Value *counter, Relation relation, Linear bound,
                       int size)
{
    const Affine *form = affine_of(inductions, counter);
    int64_t step = constant_step(form), least_lead = INT32_MAX;
    /* A counter that is short of its bound also differs from it. */
    if (relation == REL_NE)
        relation = step > 0 ? REL_LT : REL_GT;
    GroupBound group = {counter, step * (size - 1), relation, bound};

    /* A phi can stand in for the counter if the counter runs a little ahead of it. */
    for (const Quad *phi = inductions->loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        const Affine *own = affine_of(inductions, phi->result);
        int64_t lead;
        if (!own || !affine_distance(form, own, &lead) || (step > 0 ? lead < 0 : lead > 0) ||
            magnitude(lead) >= magnitude(least_lead))
            continue;
        least_lead = lead;
        group = (GroupBound){phi->result, step * (size - 1) + lead, relation, bound};
    }
    return group;
}

/* A loop mostly starts at a constant, and the test then needs no arithmetic. */
Condition group_fits(Builder *outside, const GroupBound *bound, Value *start)
{
    Value *limit = emit_linear(outside, &bound->bound);
    int64_t end;
    if (is_constant(start) && !__builtin_add_overflow(start->constant.integer, bound->reach, &end))
        return (Condition){bound->relation, constant_integer(builder_program(outside), end), limit};
    return (Condition){bound->relation, start, emit_moved(outside, limit, -bound->reach)};
}

Condition group_bound_is_exact(Builder *outside, const GroupBound *bound)
{
    bool is_upward = bound->reach > 0;
    int64_t edge = (is_upward ? INT64_MIN : INT64_MAX) + bound->reach;
    return (Condition){is_upward ? REL_GE : REL_LE, emit_linear(outside, &bound->bound),
                       constant_integer(builder_program(outside), edge)};
}

/* ---- A group of copied iterations ---- */

bool strip_mine_plan(StripMine *strip, Inductions *inductions, int size)
{
    *strip = (StripMine){inductions, .size = size, .guard.arena = inductions->arena};
    ExitTest *test = &strip->test;
    int64_t count;
    if (size < 2 || !loop_state_fits(inductions->loop) || !find_exit_test(inductions, test) ||
        (constant_repeat_count(test, &count) && count < 2 * size))
        return false;
    strip->bound = group_bound(inductions, arg(test->branch, test->counter_arg), test->relation,
                               test->limit, size);
    const Quad *phi = defined_by(strip->bound.counter, OP_PHI);
    return phi && phi->block == inductions->loop->header;
}

/* For a group that starts where the loop would start now. */
static Condition next_group_fits(StripMine *strip)
{
    return group_fits(&strip->outside, &strip->bound,
                      entry_value(strip->inductions->loop, strip->bound.counter->def));
}

void strip_mine_begin(StripMine *strip)
{
    const Loop *loop = strip->inductions->loop;
    loop_close(loop, strip->inductions->arena);
    Block *preheader = loop_preheader(loop);
    strip->outside = builder_at_end(preheader);
    Condition fits = next_group_fits(strip);
    Condition is_exact = group_bound_is_exact(&strip->outside, &strip->bound);

    LoopState start = strip->skipped = open_preheader(loop);
    strip->skipped.block = block_after(preheader);
    Builder guard = builder_for(loop, preheader);
    go_on_if(&guard, fits, strip->skipped.block);
    go_on_if(&guard, is_exact, strip->skipped.block);
    for (int i = 0; i < strip->guard.conditions.count; i++)
        go_on_if(&guard, strip->guard.conditions.items[i], strip->skipped.block);
    start.block = guard.block;
    strip->top = begin_cycle(loop, &start);
    strip->outside = builder_at_end(preheader);
    resume_loop(loop, &strip->top);
}

/* group_bound has asked for the form of each phi, so the forms are still those of the old loop. */
void strip_mine_advance(StripMine *strip, int iteration)
{
    const Loop *loop = strip->inductions->loop;
    Builder builder = builder_at_end(loop_preheader(loop));
    Value **start = strip->top.values;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next, start++) {
        const Affine *form = affine_of(strip->inductions, phi->result);
        if (form && constant_step(form) != 0)
            quad_set_arg(
                phi, loop_entry_edge(loop)->index,
                emit_moved(&builder, *start, wrapping_mul(constant_step(form), iteration)));
    }
}

void strip_mine_expect(StripMine *strip, Condition condition, bool outcome)
{
    const Loop *loop = strip->inductions->loop;
    if (!strip->abandoned.block) {
        strip->abandoned = strip->top;
        strip->abandoned.block = block_after(strip->skipped.block);
    }
    LoopState state = open_preheader(loop);
    Builder builder = builder_for(loop, state.block);
    go_on_with(&builder, condition, outcome, strip->abandoned.block);
    state.block = builder.block;
    resume_loop(loop, &state);
}

void strip_mine_end(StripMine *strip)
{
    strip_mine_advance(strip, strip->size);
    strip_mine_close(strip);
}

/* The distance to the bound is negative only if it has wrapped around, and so is very long. */
Value *strip_mine_room(StripMine *strip, int most)
{
    Condition fits = next_group_fits(strip);
    Builder builder = builder_at_end(loop_preheader(strip->inductions->loop));
    Program *program = builder_program(&builder);
    bool is_upward = fits.relation == REL_LT || fits.relation == REL_LE;
    bool is_strict = fits.relation == REL_LT || fits.relation == REL_GT;
    Value *ahead =
        emit_binary(&builder, OP_SUB, is_upward ? fits.y : fits.x, is_upward ? fits.x : fits.y);
    Value *is_within =
        emit_compare(&builder, REL_LE, ahead, constant_integer(program, most - strip->size));
    Value *is_ahead = emit_compare(&builder, REL_GE, ahead, constant_integer(program, 0));
    Value *is_near = emit_binary(&builder, OP_AND, is_ahead, is_within);
    return emit_select(&builder, emit_moved(&builder, ahead, strip->size - is_strict),
                       constant_integer(program, most), is_near);
}

void strip_mine_close(StripMine *strip)
{
    const Loop *loop = strip->inductions->loop;
    Condition fits = next_group_fits(strip);
    LoopState again = open_preheader(loop), done = again;
    done.block = block_after(again.block);
    Builder latch = {.block = again.block, .pos = strip->test.branch->pos};
    go_on_with(&latch, fits, true, done.block);
    again.block = latch.block;
    close_cycle(loop, &strip->top, &again);

    LoopState unfinished = merge_states(loop, &strip->skipped, &strip->abandoned);
    LoopState remainder = merge_states(loop, &unfinished, &done);
    resume_loop(loop, &remainder);
}
