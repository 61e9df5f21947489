/* Loops with a rare guard, whose arm is left to the scalar loop:
 *
 *     while i < n do begin if a[i] < best then begin best := a[i]; k := i end; i := i + 1 end
 *
 * After each early exit the loop goes on, so the two loops alternate: a scalar prologue, then the
 * vector loop until it stops, then the next prologue.
 *
 * The compiler cannot know that the guard is rare, so the program keeps account. Each start of the
 * vector loop has a cost, in iterations, and the iterations that it then runs pay for that. What is
 * left over is credit for later starts. A start that is not paid for doubles the next prologue, so
 * where the guard is common, n iterations make only about log n vain starts.
 *
 *     again:
 *       if debt > 0 then prologue := debt else prologue := (enough to pass the lane that exited);
 *       (the scalar loop, for `prologue` iterations or until it ends)
 *       (the vector loop)
 *       credit := max(-debt, 0) + (the iterations that it ran) - (the cost of a start);
 *       if credit >= 0 then debt := -credit else debt := 2 * prologue + penalty;
 *       goto again
 *
 * The scalar loop goes first and runs a whole iteration, which speculate.c relies on. So does a
 * sunk store (plan.h): its element already holds the sum when the vector loop starts. */
#include "opt/vector/skeleton.h"

enum {
    MOST_CREDIT = 128,
    PENALTY = 4 /* times the cost of a start */
};

typedef struct {
    const VectorPlan *plan;
    int counter;  /* the index of the recurrence that measures progress */
    int64_t step; /* its step */
    LoopState again;
    Quad *debt;
    Value *prologue;
    bool shares_test; /* the loop ends in a test of the counter, which can end the prologue too */
    ExitTest test;
} Alternation;

static bool find_shared_test(Alternation *alternation, const Value *next_counter)
{
    const VectorPlan *plan = alternation->plan;
    Block *latch = loop_back_edge(plan->loop)->from;
    ExitTest *test = &alternation->test;
    return exit_test_at(&plan->work->inductions, latch, test) && test->relation != REL_NE &&
           arg(test->branch, test->counter_arg) == next_counter;
}

/* x if it stands in the relation to the bound, and else the bound. */
static Value *emit_bounded(Builder *builder, Value *x, Relation relation, Value *bound)
{
    return emit_select(builder, x, bound, emit_compare(builder, relation, x, bound));
}

/* Whatever `end` is, a counter that passes this limit passes the loop's own. */
static Value *nearer_limit(const Alternation *alternation, Builder *builder, Value *end)
{
    Value *limit = emit_linear(builder, &alternation->test.limit);
    if (alternation->test.relation == REL_LE || alternation->test.relation == REL_GE)
        end = emit_moved(builder, end, -alternation->step);
    return emit_bounded(builder, end, alternation->test.relation, limit);
}

/* Starts the outer cycle, and returns the counter's value at the end of the prologue. */
static Value *begin_prologue(Alternation *alternation)
{
    const VectorPlan *plan = alternation->plan;
    LoopState start = open_preheader(plan->loop);
    LoopState state = alternation->again = begin_cycle(plan->loop, &start);
    Builder builder = builder_in(plan, state.block);
    alternation->debt = phi_new(state.block, "debt", TYPE_INTEGER);
    quad_set_arg(alternation->debt, 0, plan_number(plan, plan->restart_cost / 2));
    Value *to_pass_exit = plan_number(plan, has_no_effects(plan) ? 1 : group_size(plan));
    alternation->prologue = emit_select(
        &builder, alternation->debt->result, to_pass_exit,
        emit_compare(&builder, REL_GT, alternation->debt->result, plan_number(plan, 0)));
    Value *end = emit_advanced(&builder, state.values[alternation->counter],
                               &(Linear){.constant = alternation->step}, alternation->prologue);
    if (alternation->shares_test)
        end = nearer_limit(alternation, &builder, end);
    resume_loop(plan->loop, &state);
    return end;
}

/* Makes the scalar loop leave for the block of `pause` when its counter has reached `end`. */
static void end_prologue(const Alternation *alternation, const LoopState *pause, Value *end)
{
    const Loop *loop = alternation->plan->loop;
    Block *test = edge_split(loop_back_edge(loop));
    Block *latch = edge_split(test->succs.items[0]);
    Builder builder = builder_in(alternation->plan, test);
    block_remove_terminator(test);
    emit_branch(&builder, REL_NE, pause->values[alternation->counter], end, latch, pause->block);
}

/* The same at no cost to each iteration: the loop's own test is made only when the prologue ends.
 */
static void end_prologue_at_test(const Alternation *alternation, const LoopState *pause, Value *end)
{
    Quad *branch = alternation->test.branch;
    Block *latch = branch->block;
    Block *repeat = edge_split(alternation->test.stay);
    Block *own_test = block_split_before(branch);
    Builder builder = {.block = latch, .pos = branch->pos};
    block_remove_terminator(latch);
    emit_branch(&builder, alternation->test.relation, pause->values[alternation->counter], end,
                repeat, own_test);
    edge_redirect(alternation->test.stay, pause->block);
}

/* A debt is in iterations. Credit is a distance of the counter, which saves a division. */
static Value *next_debt(const Alternation *alternation, Builder *builder, Value *from, Value *to)
{
    const VectorPlan *plan = alternation->plan;
    int64_t step = (int64_t)magnitude(alternation->step), cost = plan->restart_cost;
    Value *zero = plan_number(plan, 0);
    Value *distance = alternation->step > 0 ? emit_binary(builder, OP_SUB, to, from)
                                            : emit_binary(builder, OP_SUB, from, to);
    Value *before = emit_bounded(builder, alternation->debt->result, REL_LT, zero);
    Value *owed = emit_binary(builder, OP_SUB, emit_moved(builder, before, cost * step), distance);
    Value *doubled = emit_binary(builder, OP_MUL, alternation->prologue, plan_number(plan, 2));
    Value *is_paid = emit_compare(builder, REL_LE, owed, zero);
    Value *longer = emit_moved(builder, doubled, MAX(PENALTY * cost, group_size(plan)));
    Value *credit = emit_bounded(builder, owed, REL_GT, plan_number(plan, -MOST_CREDIT * step));
    return emit_select(builder, credit, longer, is_paid);
}

void vectorize_alternating(const VectorPlan *plan)
{
    const Loop *loop = plan->loop;
    split_off_plain_copy(plan);
    const Recurrence *counter = plan_counter(plan);
    Alternation alternation = {plan, (int)(counter - plan->recurrences.items),
                               .step = constant_step(form_of(plan, counter->phi->result))};
    LoopState pause = {.block = block_after(loop->blocks[loop->block_count - 1])};
    for (int i = 0; i < plan->recurrences.count; i++)
        pause.values[i] = next_value(loop, plan->recurrences.items[i].phi);

    VectorExits exits = emit_vector_loop(plan, &pause, ALL_TESTS & ~TEST_SUPPORT, 0);
    LoopState stopped = merge_states(plan->loop, &exits.done, &exits.early);
    LoopState resumed = merge_states(plan->loop, &stopped, &exits.bypass);
    alternation.shares_test = find_shared_test(&alternation, pause.values[alternation.counter]);
    (alternation.shares_test ? end_prologue_at_test : end_prologue)(&alternation, &pause,
                                                                    begin_prologue(&alternation));

    Builder builder = builder_in(plan, resumed.block);
    Value *debt = next_debt(&alternation, &builder, pause.values[alternation.counter],
                            resumed.values[alternation.counter]);
    quad_set_arg(alternation.debt, close_cycle(plan->loop, &alternation.again, &resumed)->index,
                 debt);
}
