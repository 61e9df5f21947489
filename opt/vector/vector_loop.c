/* The vector loop around the body of emit.c:
 *
 *     if (too few iterations remain) or (no vectors) or (arrays overlap) then goto bypass;
 *     repeat
 *       if (a lane exits early) then goto after;
 *       (store, and step the counters by a group)
 *     until (a bound is less than a group away);
 *     after: (combine the lanes of each reduction)
 *
 * A plan with long vectors gets a second such loop, between those tests and the `repeat`. */
#include "opt/vector/skeleton.h"
#include "opt/vector/sums.h"

enum {
    MAX_PARTS = 2
};

typedef struct {
    const VectorPlan *plan;
    const LoopState *start;
    int lead;        /* see emit_vector_loop */
    Builder builder; /* at the end of the code so far */
    Builder setup;   /* in the vector loop's preheader */
    Block *header, *early;
    Iteration before, first;
    Value *kept[MAX_RECURRENCES]; /* each recurrence's value at the start of a group */
    Quad *phis[MAX_RECURRENCES];
    Part parts[MAX_PARTS];
    Value *exiting; /* a bit for each iteration of the group */
} VectorLoop;

/* ---- Recurrences ---- */

/* A group leaves it as it found it, so the vector loop needs no phi for it. */
static bool is_steady(const Recurrence *recurrence)
{
    return recurrence->kind == CONDITIONAL_UPDATE || recurrence->kind == FLIP_FLOP;
}

static Value *initial_value(VectorLoop *loop, const Recurrence *recurrence, Value *start)
{
    if (is_sum_kind(recurrence->kind))
        return sum_stays_scalar(loop->plan, recurrence)
                   ? start
                   : nothing_added(&loop->parts[0], start->type);
    if (recurrence->kind == INDUCTION_VARIABLE || recurrence->kind == REAL_COUNTER ||
        is_steady(recurrence))
        return start;
    return broadcast(&loop->parts[0].widener, &loop->setup, start);
}

/* A counter so many iterations later. Any other recurrence is left as it is. */
static Value *counter_after(const VectorPlan *plan, Builder *builder, int index, Value *value,
                            int later)
{
    const Affine *form = form_of(plan, plan->recurrences.items[index].phi->result);
    return form && later != 0 ? emit_advanced(builder, value, &form->step, plan_number(plan, later))
                              : value;
}

static void add_phis(VectorLoop *loop)
{
    const VectorPlan *plan = loop->plan;
    for (int i = plan->recurrences.count - 1; i >= 0; i--) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        loop->kept[i] = initial_value(loop, recurrence, loop->start->values[i]);
        if (is_steady(recurrence))
            continue;
        Quad *phi = phi_new(loop->header, recurrence->phi->result->name, loop->kept[i]->type);
        quad_set_arg(phi, 0, counter_after(plan, &loop->setup, i, loop->kept[i], loop->lead));
        loop->phis[i] = phi;
        loop->kept[i] = counter_after(plan, &loop->builder, i, phi->result, -loop->lead);
    }
}

static Value *best_lane(Builder *builder, const Recurrence *extreme, Value *vector)
{
    const Quad *phi = extreme->phi;
    Value *best = emit_lane(builder, vector, 0, phi->type);
    for (int i = 1; i < lane_count(vector->type); i++) {
        Value *lane = emit_lane(builder, vector, i, phi->type);
        best = emit_select(builder, lane, best, emit_compare(builder, extreme->wins, lane, best));
    }
    return best;
}

/* Turns the vector loop's values at the end of `block` back into scalars, and makes the sunk
 * stores. If no iteration has run yet, those are too early. But the skeleton is then a counted one,
 * in which the next iteration stores again, and nothing loads the element before it does. */
static LoopState state_at(VectorLoop *loop, Block *block, Value *const *kept)
{
    const VectorPlan *plan = loop->plan;
    Builder builder = builder_in(plan, block);
    LoopState state = {.block = block};
    int last = plan->is_downward ? 0 : lane_count(plan->attempt.lanes) - 1;
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        Value *start = loop->start->values[i];
        if (!is_vector(kept[i]->type))
            state.values[i] = kept[i];
        else if (is_sum_kind(recurrence->kind))
            state.values[i] = emit_total(&builder, recurrence, start, kept[i]);
        else if (recurrence->kind == MIN_MAX_REDUCTION)
            state.values[i] = best_lane(&builder, recurrence, kept[i]);
        else
            state.values[i] = emit_lane(&builder, kept[i], last, start->type);
        if (recurrence->sunk_store)
            emit_store(&builder, start->type,
                       scalar_after(&loop->before, arg(recurrence->sunk_store, 0), 0),
                       state.values[i]);
    }
    return state;
}

/* ---- The loop ---- */

static void open_loop(VectorLoop *loop)
{
    const VectorPlan *plan = loop->plan;
    Block *preheader = loop->builder.block;
    loop->header = block_after(preheader);
    loop->header->is_vectorized = true;
    emit_jump(&loop->builder, loop->header);
    loop->builder.block = loop->header;
    loop->setup = builder_at_end(preheader);
    loop->before.builder = &loop->setup;
    loop->first = (Iteration){.plan = plan, .builder = &loop->builder};
    for (int i = 0; i < plan->parts; i++)
        loop->parts[i] = part_new(&loop->before, &loop->first, loop->kept, i);
    add_phis(loop);
    loop->first = iteration_with(plan, &loop->builder, loop->kept);
}

static Block *early_exit_of(VectorLoop *loop)
{
    if (!loop->early)
        loop->early = block_after(loop->builder.block);
    return loop->early;
}

/* The bits are in the order of the lanes, so the first iteration is at one end. */
static void test_early_exits(VectorLoop *loop)
{
    const VectorPlan *plan = loop->plan;
    Builder *builder = &loop->builder;
    int lanes = lane_count(plan->attempt.lanes);
    Value *bits[MAX_PARTS];
    uint64_t inverted = 0;
    for (int i = 0; i < plan->parts; i++) {
        int place = plan->is_downward ? plan->parts - 1 - i : i;
        Mask mask = exiting_lanes(&loop->parts[i]);
        bits[place] = emit_folded(builder, OP_SHIFT_LEFT,
                                  mask_bits(&loop->parts[i].widener, (Mask){mask.bits, false}),
                                  plan_number(plan, (int64_t)place * lanes));
        inverted |=
            mask.is_negated ? (uint64_t)all_lane_bits(plan->attempt.lanes) << place * lanes : 0;
    }
    loop->exiting = plan_number(plan, (int64_t)inverted);
    for (int i = 0; i < plan->parts; i++)
        loop->exiting = emit_folded(builder, OP_XOR, loop->exiting, bits[i]);
    go_on_if(builder, (Condition){REL_EQ, loop->exiting, plan_number(plan, 0)},
             early_exit_of(loop));
}

/* In a group without effects, the iterations before the one that exits need not be run again. */
static LoopState state_at_early_exit(VectorLoop *loop)
{
    const VectorPlan *plan = loop->plan;
    LoopState state = state_at(loop, loop->early, loop->kept);
    if (!has_no_effects(plan))
        return state;
    Builder builder = builder_in(plan, loop->early);
    Value *bit =
        emit_unary(&builder, plan->is_downward ? OP_HIGHEST_BIT : OP_LOWEST_BIT, loop->exiting);
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Affine *form = form_of(plan, plan->recurrences.items[i].phi->result);
        if (!form)
            continue;
        Linear per_bit = {0};
        linear_add(&per_bit, &form->step, plan->is_downward ? -1 : 1);
        int to_bit_0 = plan->is_downward ? group_size(plan) - 1 : 0;
        Value *at_bit_0 = counter_after(plan, &builder, i, loop->kept[i], to_bit_0 + loop->lead);
        state.values[i] = counter_after(
            plan, &builder, i, emit_advanced(&builder, at_bit_0, &per_bit, bit), -loop->lead);
    }
    return state;
}

static void run_group(VectorLoop *loop, Value **next)
{
    const VectorPlan *plan = loop->plan;
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        if (is_steady(recurrence))
            next[i] = loop->kept[i];
        else if (recurrence->kind != INDUCTION_VARIABLE)
            next[i] = emit_next_value(&loop->parts[0], recurrence);
    }
    emit_stores(&loop->parts[0]);
    for (int i = 0; i < plan->recurrences.count; i++)
        if (plan->recurrences.items[i].kind == INDUCTION_VARIABLE)
            next[i] = scalar_after(&loop->first, plan->recurrences.items[i].phi->result,
                                   group_size(plan));
}

static LoopState close_loop(VectorLoop *loop, Value *const *next)
{
    const VectorPlan *plan = loop->plan;
    Block *done = block_after(loop->builder.block);
    Iteration following = iteration_with(plan, &loop->builder, next);
    expect_iterations(&following, group_size(plan), &loop->setup, done);
    const Edge *back = emit_jump(&loop->builder, loop->header);
    Builder latch = builder_at_end(back->from);
    for (int i = 0; i < plan->recurrences.count; i++)
        if (loop->phis[i])
            quad_set_arg(loop->phis[i], back->index,
                         counter_after(plan, &latch, i, next[i], loop->lead));
    for (int i = 0; i < loop->parts[0].further_phis.count; i++) {
        FurtherPhi further = loop->parts[0].further_phis.items[i];
        quad_set_arg(further.phi, back->index, further.next);
    }
    return state_at(loop, done, next);
}

/* The loop alone, for a start that has passed the guard. */
static VectorExits emit_groups(const VectorPlan *plan, const LoopState *start, int lead)
{
    VectorLoop loop = {plan, start, lead, .builder = builder_in(plan, start->block)};
    loop.before = iteration_with(plan, &loop.builder, start->values);
    open_loop(&loop);
    if (has_changing_overlap(plan))
        expect_apart(&loop.first, true, early_exit_of(&loop));
    if (plan->can_exit_early)
        test_early_exits(&loop);
    Value *next[MAX_RECURRENCES] = {0};
    run_group(&loop, next);

    VectorExits exits = {.done = close_loop(&loop, next)};
    if (loop.early)
        exits.early = state_at_early_exit(&loop);
    return exits;
}

/* The short vectors take what the long ones leave, or everything. */
static VectorExits emit_long_then_short(const VectorPlan *plan, const LoopState *start)
{
    VectorExits first = emit_vector_loop(plan->longer, start, ALL_TESTS, 0);
    LoopState finished = first.done;
    finished.block = block_after(first.done.block);
    LoopState more =
        state_after_guard(plan, &first.done, TEST_COUNT, group_size(plan), finished.block);
    LoopState joined = merge_states(plan->loop, &first.bypass, &more);
    VectorExits exits = emit_groups(plan, &joined, 0);
    exits.done = merge_states(plan->loop, &finished, &exits.done);
    if (exits.early.block)
        exits.early = merge_states(plan->loop, &first.early, &exits.early);
    return exits;
}

VectorExits emit_guarded_loop(const VectorPlan *plan, const LoopState *start, int lead)
{
    return plan->longer ? emit_long_then_short(plan, start) : emit_groups(plan, start, lead);
}

VectorExits emit_vector_loop(const VectorPlan *plan, const LoopState *start, unsigned tests,
                             int lead)
{
    LoopState bypass = *start;
    bypass.block = block_after(start->block);
    LoopState guarded = state_after_guard(plan, start, tests, plan->min_vector_trips, bypass.block);
    VectorExits exits = emit_guarded_loop(plan, &guarded, lead);
    exits.bypass = bypass;
    return exits;
}
