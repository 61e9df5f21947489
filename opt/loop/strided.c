/* A loop that takes several iterations of a counted loop at a time. */
#include "opt/loop/strided.h"

#include "ir/arithmetic.h"
#include "opt/edit/loop_form.h"

static bool is_upward(const Strided *strided)
{
    return strided->test.counter.step.constant > 0;
}

/* The test must look at the phi, or one step ahead of it. */
static bool is_tested(Strided *strided, const Quad *phi)
{
    const Affine *counter = &strided->test.counter;
    const Affine *form = affine_of(&strided->work->inductions, phi->result);
    int64_t step = constant_step(counter);
    int64_t lead;
    if (!form || constant_step(form) != step ||
        !linear_distance(&counter->first, &form->first, &lead) || (lead != 0 && lead != step))
        return false;
    strided->index = phi;
    strided->reach = lead + (strided->factor - 1) * step;
    return true;
}

bool strided_plan(Strided *strided, LoopWork *work, int factor)
{
    *strided = (Strided){.work = work, .factor = factor};
    int64_t count;
    if (!find_exit_test(&work->inductions, &strided->test) ||
        (constant_repeat_count(&strided->test, &count) && count < 2 * factor))
        return false;
    for (const Quad *phi = work->loop->header->first; phi->op == OP_PHI; phi = phi->next)
        if (is_tested(strided, phi))
            return true;
    return false;
}

/* A counter that is short of its limit also differs from it. */
static Relation group_relation(const Strided *strided)
{
    if (strided->test.relation != REL_NE)
        return strided->test.relation;
    return is_upward(strided) ? REL_LT : REL_GT;
}

/* `i + reach < n` might wrap around. `i < n - reach` is exact, once n is known to allow it. */
static void emit_limit(Strided *strided)
{
    const Loop *loop = strided->work->loop;
    Builder builder = builder_at_end(strided->chooser);
    Value *limit = emit_linear(&builder, &strided->test.limit);
    int64_t edge = is_upward(strided) ? INT64_MIN : INT64_MAX;
    strided->limit = emit_moved(&builder, limit, -strided->reach);
    strided->guard = (Guard){.arena = strided->work->context->arena};
    Condition far = reaches_within(&builder, entry_value(loop, strided->index), strided->reach,
                                   group_relation(strided), limit);
    guard_require(&strided->guard, far.relation, far.x, far.y);
    guard_require(&strided->guard, is_upward(strided) ? REL_GE : REL_LE, limit,
                  constant_integer(builder_program(&builder), edge + strided->reach));
}

void strided_begin(Strided *strided)
{
    const Loop *loop = strided->work->loop;
    Arena *arena = strided->work->context->arena;
    loop_close(loop, arena);
    strided->chooser = loop_preheader(loop);
    emit_limit(strided);

    strided->header = edge_split(loop_entry_edge(loop));
    strided->header->is_vectorized = loop->header->is_vectorized;
    edge_split(loop_entry_edge(loop));
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        affine_of(&strided->work->inductions, phi->result); /* before its operand changes */
        Quad *twin = phi_new(strided->header, phi->result->name, phi->result->type);
        quad_set_arg(twin, 0, entry_value(loop, phi));
        VEC_PUSH(arena, &strided->phis, twin);
    }
    Quad **twin = strided->phis.items;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(phi, loop_entry_edge(loop)->index, (*twin++)->result);
}

void strided_advance(Strided *strided, int iteration)
{
    const Loop *loop = strided->work->loop;
    Builder builder = builder_at_end(loop_preheader(loop));
    Quad **twin = strided->phis.items;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next, twin++) {
        const Affine *form = affine_of(&strided->work->inductions, phi->result);
        if (!form || constant_step(form) == 0)
            continue;
        int64_t offset = wrapping_mul(constant_step(form), iteration);
        quad_set_arg(phi, loop_entry_edge(loop)->index,
                     emit_moved(&builder, (*twin)->result, offset));
    }
}

void strided_expect(Strided *strided, Condition condition, bool outcome)
{
    Block *block = loop_preheader(strided->work->loop);
    Block *next = edge_split(loop_entry_edge(strided->work->loop));
    if (!strided->retreat)
        strided->retreat = block_new(block->function, strided->chooser);
    Builder builder = {.block = block, .pos = block->last->pos};
    block_remove_terminator(block);
    emit_branch(&builder, condition.relation, condition.x, condition.y,
                outcome ? next : strided->retreat, outcome ? strided->retreat : next);
}

/* Returns the block in which the new loop is left, now the original's preheader. */
static Block *close_cycle(Strided *strided)
{
    const Loop *loop = strided->work->loop;
    Block *latch = loop_preheader(loop);
    Block *after = edge_split(loop_entry_edge(loop));
    block_remove_terminator(latch);
    Builder builder = {.block = latch, .pos = strided->test.branch->pos};
    emit_branch(&builder, group_relation(strided), entry_value(loop, strided->index),
                strided->limit, strided->header, after);
    Quad **twin = strided->phis.items;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(*twin++, latch->succs.items[0]->index, entry_value(loop, phi));
    return after;
}

void strided_end(Strided *strided)
{
    const Loop *loop = strided->work->loop;
    strided_advance(strided, strided->factor);
    Block *enter = edge_split(strided->chooser->succs.items[0]);
    Block *after = close_cycle(strided);
    branch_on_guard(strided->chooser, &strided->guard, enter, after);
    if (strided->retreat)
        emit_jump(&(Builder){.block = strided->retreat, .pos = after->last->pos}, after);

    /* The original starts after the last group, or at one that retreated, or with no group at all.
     */
    Quad **twin = strided->phis.items;
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next, twin++) {
        Quad *start = phi_new(after, phi->result->name, phi->result->type);
        quad_set_arg(start, 0, entry_value(loop, phi));
        for (int i = 1; i < start->arg_count; i++)
            quad_set_arg(start, i,
                         predecessor(after, i) == strided->retreat ? (*twin)->result
                                                                   : arg(*twin, 0));
        quad_set_arg(phi, loop_entry_edge(loop)->index, start->result);
    }
}
