/* A loop whose lanes can escape runs in turns: a *stretch* of scalar iterations, then the vector
 * loop until it stops, and so on.
 *
 *     again: if debt > 0 then stretch := debt else stretch := (enough to pass the escaping lane);
 *     (the scalar loop, for `stretch` iterations or until it ends)
 *     (the vector loop)
 *     credit := max(-debt, 0) + (the iterations that it ran) - (the price of a start);
 *     if credit >= 0 then debt := -credit else debt := 2 * stretch + penalty;
 *     goto again
 *
 * So the compiler need not know that escapes are rare. Where they are, a few short runs of the
 * vector loop are paid for by the long ones. Where they are not, the stretches grow, and n
 * iterations make about log n vain starts.
 *
 * The scalar loop goes first, so the vector loop starts only once a whole iteration has passed the
 * early exits, as existence.c assumes. */
#include "opt/vector/transform.h"

enum {
    MOST_CREDIT = 128,
    PENALTY = 4 /* times the price of a start */
};

typedef struct {
    const Plan *plan;
    int counter;  /* the index of the carried value that measures progress */
    int64_t step; /* its step */
    Arrival again;
    Quad *debt;
    Value *stretch;
    bool shares_test; /* the loop ends in a test of the counter, which can end the stretch too */
    ExitTest test;
} Turns;

static bool find_shared_test(Turns *turns, const Value *next_counter)
{
    const Plan *plan = turns->plan;
    Block *latch = loop_back_edge(plan->loop)->from;
    ExitTest *test = &turns->test;
    return exit_test_at(&plan->work->inductions, latch, test) && test->relation != REL_NE &&
           arg(test->branch, test->counter_arg) == next_counter;
}

/* x if it stands in the relation to the bound, and else the bound. */
static Value *emit_bounded(Builder *builder, Value *x, Relation relation, Value *bound)
{
    return emit_select(builder, x, bound, emit_compare(builder, relation, x, bound));
}

/* Whatever `end` is, a counter that passes this limit passes the loop's own. */
static Value *nearer_limit(const Turns *turns, Builder *builder, Value *end)
{
    Value *limit = emit_linear(builder, &turns->test.limit);
    if (turns->test.relation == REL_LE || turns->test.relation == REL_GE)
        end = emit_moved(builder, end, -turns->step);
    return emit_bounded(builder, end, turns->test.relation, limit);
}

/* Starts the loop of turns, and returns the counter's value at the end of the stretch. */
static Value *begin_stretch(Turns *turns)
{
    const Plan *plan = turns->plan;
    Arrival start = open_preheader(plan);
    Arrival arrival = turns->again = begin_cycle(plan, &start);
    Builder builder = builder_in(plan, arrival.block);
    turns->debt = phi_new(arrival.block, "debt", TYPE_INTEGER);
    quad_set_arg(turns->debt, 0, plan_number(plan, plan->start_price / 2));
    Value *to_pass_escape = plan_number(plan, only_skips(plan) ? 1 : group_size(plan));
    turns->stretch =
        emit_select(&builder, turns->debt->result, to_pass_escape,
                    emit_compare(&builder, REL_GT, turns->debt->result, plan_number(plan, 0)));
    Value *end = emit_advanced(&builder, arrival.values[turns->counter],
                               &(Linear){.constant = turns->step}, turns->stretch);
    if (turns->shares_test)
        end = nearer_limit(turns, &builder, end);
    enter_scalar_loop(plan, &arrival);
    return end;
}

/* Makes the scalar loop leave for the block of `pause` when its counter has reached `end`. */
static void end_stretch(const Turns *turns, const Arrival *pause, Value *end)
{
    const Loop *loop = turns->plan->loop;
    Block *test = edge_split(loop_back_edge(loop));
    Block *latch = edge_split(test->succs.items[0]);
    Builder builder = builder_in(turns->plan, test);
    block_remove_terminator(test);
    emit_branch(&builder, REL_NE, pause->values[turns->counter], end, latch, pause->block);
}

/* The same at no cost to each iteration: the loop's own test is made only once the stretch ends. */
static void end_stretch_at_test(const Turns *turns, const Arrival *pause, Value *end)
{
    Quad *branch = turns->test.branch;
    Block *latch = branch->block;
    Block *repeat = edge_split(turns->test.stay);
    Block *own_test = block_split_before(branch);
    Builder builder = {.block = latch, .pos = branch->pos};
    block_remove_terminator(latch);
    emit_branch(&builder, turns->test.relation, pause->values[turns->counter], end, repeat,
                own_test);
    edge_redirect(turns->test.stay, pause->block);
}

/* A debt is in iterations. Credit is a distance of the counter, which saves a division. */
static Value *next_debt(const Turns *turns, Builder *builder, Value *from, Value *to)
{
    const Plan *plan = turns->plan;
    int64_t step = (int64_t)magnitude(turns->step), price = plan->start_price;
    Value *zero = plan_number(plan, 0);
    Value *distance = turns->step > 0 ? emit_binary(builder, OP_SUB, to, from)
                                      : emit_binary(builder, OP_SUB, from, to);
    Value *before = emit_bounded(builder, turns->debt->result, REL_LT, zero);
    Value *owed = emit_binary(builder, OP_SUB, emit_moved(builder, before, price * step), distance);
    Value *doubled = emit_binary(builder, OP_MUL, turns->stretch, plan_number(plan, 2));
    return emit_select(builder,
                       emit_bounded(builder, owed, REL_GT, plan_number(plan, -MOST_CREDIT * step)),
                       emit_moved(builder, doubled, MAX(PENALTY * price, group_size(plan))),
                       emit_compare(builder, REL_LE, owed, zero));
}

void vectorize_in_turns(const Plan *plan)
{
    const Loop *loop = plan->loop;
    split_off_plain_copy(plan);
    const Carried *counter = plan_counter(plan);
    Turns turns = {plan, (int)(counter - plan->carried.items),
                   .step = constant_step(form_of(plan, counter->phi->result))};
    Arrival pause = {.block = block_after(loop->blocks[loop->block_count - 1])};
    for (int i = 0; i < plan->carried.count; i++)
        pause.values[i] = next_value(loop, plan->carried.items[i].phi);

    VectorExits exits = emit_vector_loop(plan, &pause, ALL_TESTS & ~TEST_SUPPORT, 0);
    Arrival stopped = join_arrivals(plan, &exits.done, &exits.retreat);
    Arrival resumed = join_arrivals(plan, &stopped, &exits.bypass);
    turns.shares_test = find_shared_test(&turns, pause.values[turns.counter]);
    (turns.shares_test ? end_stretch_at_test : end_stretch)(&turns, &pause, begin_stretch(&turns));

    Builder builder = builder_in(plan, resumed.block);
    Value *debt =
        next_debt(&turns, &builder, pause.values[turns.counter], resumed.values[turns.counter]);
    quad_set_arg(turns.debt, close_cycle(plan, &turns.again, &resumed)->index, debt);
}
