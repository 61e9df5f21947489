/* A loop whose lanes can escape runs in turns: a *stretch* of scalar iterations, then the vector
 * loop until it stops, and so on.
 *
 *     stretch := 8;
 *     again: (the scalar loop, for `stretch` iterations or until it ends)
 *     (the vector loop)
 *     if (that got far) then stretch := 1 else stretch := 2 * stretch + 16;
 *     goto again
 *
 * So the compiler need not know that escapes are rare. Where they are not, the stretches grow, and
 * n iterations make about log n vain attempts.
 *
 * The scalar loop goes first. Short loops then never reach the vector loop, and it starts only once
 * a whole iteration has passed the early exits, which cells.c relies on. */
#include "opt/vector/transform.h"

enum {
    FIRST_STRETCH = 8,
    FAR_ENOUGH = 8, /* iterations that pay for one start of the vector loop */
    PENALTY = 16
};

typedef struct {
    const Plan *plan;
    int counter;  /* the index of the carried value that measures progress */
    int64_t step; /* its step */
    Block *again;
    Quad *phis[MAX_CARRIED], *stretch;
} Turns;

static Value *number(const Turns *turns, int64_t integer)
{
    return constant_integer(turns->plan->work->context->program, integer);
}

/* Starts the loop of turns, and returns the counter's value at the end of the stretch. */
static Value *begin_stretch(Turns *turns)
{
    const Plan *plan = turns->plan;
    Arrival arrival = open_preheader(plan);
    Builder builder = {.block = arrival.block, .pos = plan->loop->header->last->pos};
    turns->again = block_new(arrival.block->function, arrival.block);
    emit_jump(&builder, turns->again);
    builder.block = arrival.block = turns->again;

    turns->stretch = phi_new(turns->again, "stretch", TYPE_INTEGER);
    quad_set_arg(turns->stretch, 0, number(turns, plan->can_escape ? FIRST_STRETCH : 1));
    for (int i = 0; i < plan->carried.count; i++) {
        const Value *model = plan->carried.items[i].phi->result;
        turns->phis[i] = phi_new(turns->again, model->name, model->type);
        quad_set_arg(turns->phis[i], 0, arrival.values[i]);
        arrival.values[i] = turns->phis[i]->result;
    }
    Value *end = emit_advanced(&builder, arrival.values[turns->counter],
                               &(Linear){.constant = turns->step}, turns->stretch->result);
    enter_scalar_loop(plan, &arrival);
    return end;
}

/* Makes the scalar loop leave for the block of `pause` when its counter has reached `end`. */
static void end_stretch(const Turns *turns, const Arrival *pause, Value *end)
{
    const Loop *loop = turns->plan->loop;
    Block *test = edge_split(loop_back_edge(loop));
    Block *latch = edge_split(test->succs.items[0]);
    Builder builder = {.block = test, .pos = loop->header->last->pos};
    block_remove_terminator(test);
    emit_branch(&builder, REL_NE, pause->values[turns->counter], end, latch, pause->block);
}

/* After a good run, the stretch need only get past the lane that escaped. */
static Value *next_stretch(const Turns *turns, Builder *builder, Value *from, Value *to)
{
    const Plan *plan = turns->plan;
    Value *distance = turns->step > 0 ? emit_binary(builder, OP_SUB, to, from)
                                      : emit_binary(builder, OP_SUB, from, to);
    Value *got_far = emit_compare(builder, REL_GE, distance,
                                  number(turns, FAR_ENOUGH * MAX(turns->step, -turns->step)));
    Value *doubled = emit_binary(builder, OP_MUL, turns->stretch->result, number(turns, 2));
    Value *longer = emit_moved(builder, doubled, plan->can_escape ? PENALTY : 2);
    return emit_select(builder, number(turns, only_skips(plan) ? 1 : group_size(plan)), longer,
                       got_far);
}

void vectorize_in_turns(const Plan *plan)
{
    const Loop *loop = plan->loop;
    const Carried *counter = plan_counter(plan);
    Turns turns = {plan, (int)(counter - plan->carried.items),
                   .step = constant_step(form_of(plan, counter->phi->result))};
    Arrival pause = {.block =
                         block_new(loop->header->function, loop->blocks[loop->block_count - 1])};
    for (int i = 0; i < plan->carried.count; i++)
        pause.values[i] = next_value(loop, plan->carried.items[i].phi);

    VectorExits exits = emit_vector_loop(plan, &pause);
    Arrival resumed = join_arrivals(plan, &exits.after, &exits.bypass);
    end_stretch(&turns, &pause, begin_stretch(&turns));

    Builder builder = {.block = resumed.block, .pos = loop->header->last->pos};
    Value *stretch =
        next_stretch(&turns, &builder, pause.values[turns.counter], resumed.values[turns.counter]);
    const Edge *back = emit_jump(&builder, turns.again);
    quad_set_arg(turns.stretch, back->index, stretch);
    for (int i = 0; i < plan->carried.count; i++)
        quad_set_arg(turns.phis[i], back->index, resumed.values[i]);
}
