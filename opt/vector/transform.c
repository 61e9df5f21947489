/* The vector loop around the code of group.c:
 *
 *     if (too few iterations remain) or (no vectors) or (arrays overlap) then goto bypass;
 *     repeat
 *       if (a lane escapes) then goto after;
 *       (store, and step the counters by a group)
 *     until (a limit is less than a group away);
 *     after: (make scalars of the sums and extremes)
 *
 * A plan with long vectors gets a second such loop, between those tests and the `repeat`.
 */
#include "opt/vector/transform.h"

enum {
    MAX_PARTS = 2
};

typedef struct {
    const Plan *plan;
    const Arrival *start;
    int lead;        /* see emit_vector_loop */
    Builder builder; /* at the end of the code so far */
    Builder setup;   /* in the vector loop's preheader */
    Block *header, *retreat;
    Iteration before, first;
    Value *kept[MAX_CARRIED]; /* what the vector loop carries: its phis, and the steady values */
    Quad *phis[MAX_CARRIED];
    Part parts[MAX_PARTS];
    Value *escaping; /* a bit for each iteration of the group */
} VectorLoop;

/* ---- Carried values ---- */

static Value *initial_value(VectorLoop *loop, const Carried *carried, Value *start)
{
    const Plan *plan = loop->plan;
    Widener *widener = &loop->parts[0].widener;
    if (carried->kind == CARRY_EXTREME || carried->kind == CARRY_PREVIOUS)
        return spread(widener, &loop->setup, start);
    if (carried->kind != CARRY_SUM || has_byte_lanes(plan))
        return start;
    return nothing_added(&loop->parts[0], start->type);
}

/* A counter so many iterations later. Any other carried value is left as it is. */
static Value *counter_after(const Plan *plan, Builder *builder, int index, Value *value, int later)
{
    const Affine *form = form_of(plan, plan->carried.items[index].phi->result);
    return form && later != 0 ? emit_advanced(builder, value, &form->step, plan_number(plan, later))
                              : value;
}

static void add_phis(VectorLoop *loop)
{
    const Plan *plan = loop->plan;
    for (int i = plan->carried.count - 1; i >= 0; i--) {
        const Carried *carried = &plan->carried.items[i];
        loop->kept[i] = initial_value(loop, carried, loop->start->values[i]);
        if (carried->kind == CARRY_SELDOM)
            continue;
        Quad *phi = phi_new(loop->header, carried->phi->result->name, loop->kept[i]->type);
        quad_set_arg(phi, 0, counter_after(plan, &loop->setup, i, loop->kept[i], loop->lead));
        loop->phis[i] = phi;
        loop->kept[i] = counter_after(plan, &loop->builder, i, phi->result, -loop->lead);
    }
}

static Value *combine_lanes(const Plan *plan, Builder *builder, const Carried *carried,
                            Value *start, Value *vector)
{
    const Quad *phi = carried->phi;
    Contest contest;
    bool is_extreme = carried->kind == CARRY_EXTREME &&
                      is_contest(plan, resolved(plan, next_value(plan->loop, phi)), phi, &contest);
    Value *result = is_extreme ? emit_lane(builder, vector, 0, phi->type) : start;
    for (int i = is_extreme; i < lane_count(vector->type); i++) {
        Value *lane = emit_lane(builder, vector, i, phi->type);
        result = is_extreme ? emit_select(builder, lane, result,
                                          emit_compare(builder, contest.relation, lane, result))
                            : emit_binary(builder, OP_ADD, result, lane);
    }
    return result;
}

/* Makes scalars of what the vector loop has carried to the end of `block`. */
static Arrival arrive(VectorLoop *loop, Block *block, Value *const *kept)
{
    const Plan *plan = loop->plan;
    Builder builder = builder_in(plan, block);
    Arrival arrival = {.block = block};
    int last = plan->is_downward ? 0 : lane_count(plan->attempt.lanes) - 1;
    for (int i = 0; i < plan->carried.count; i++) {
        const Carried *carried = &plan->carried.items[i];
        Value *start = loop->start->values[i];
        if (!is_vector(kept[i]->type))
            arrival.values[i] = kept[i];
        else if (carried->kind == CARRY_PREVIOUS)
            arrival.values[i] = emit_lane(&builder, kept[i], last, start->type);
        else
            arrival.values[i] = combine_lanes(plan, &builder, carried, start, kept[i]);
    }
    return arrival;
}

/* ---- The loop ---- */

static void open_loop(VectorLoop *loop)
{
    const Plan *plan = loop->plan;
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

static Block *retreat_of(VectorLoop *loop)
{
    if (!loop->retreat)
        loop->retreat = block_after(loop->builder.block);
    return loop->retreat;
}

/* The bits are in the order of the lanes, so the first iteration is at one end. */
static void test_escapes(VectorLoop *loop)
{
    const Plan *plan = loop->plan;
    Builder *builder = &loop->builder;
    int lanes = lane_count(plan->attempt.lanes);
    Value *bits[MAX_PARTS];
    uint64_t inverted = 0;
    for (int i = 0; i < plan->parts; i++) {
        int place = plan->is_downward ? plan->parts - 1 - i : i;
        Mask mask = escaping_lanes(&loop->parts[i]);
        bits[place] = emit_folded(builder, OP_SHIFT_LEFT,
                                  mask_bits(&loop->parts[i].widener, (Mask){mask.bits, false}),
                                  plan_number(plan, (int64_t)place * lanes));
        inverted |=
            mask.is_negated ? (uint64_t)all_lane_bits(plan->attempt.lanes) << place * lanes : 0;
    }
    loop->escaping = plan_number(plan, (int64_t)inverted);
    for (int i = 0; i < plan->parts; i++)
        loop->escaping = emit_folded(builder, OP_XOR, loop->escaping, bits[i]);
    go_on_if(builder, (Condition){REL_EQ, loop->escaping, plan_number(plan, 0)}, retreat_of(loop));
}

/* Where nothing else has to be done for them, the iterations before the escaping one are skipped.
 */
static Arrival retreat(VectorLoop *loop)
{
    const Plan *plan = loop->plan;
    Arrival arrival = arrive(loop, loop->retreat, loop->kept);
    if (!only_skips(plan))
        return arrival;
    Builder builder = builder_in(plan, loop->retreat);
    Value *bit =
        emit_unary(&builder, plan->is_downward ? OP_HIGHEST_BIT : OP_LOWEST_BIT, loop->escaping);
    for (int i = 0; i < plan->carried.count; i++) {
        const Affine *form = form_of(plan, plan->carried.items[i].phi->result);
        if (!form)
            continue;
        Linear per_bit = {0};
        linear_add(&per_bit, &form->step, plan->is_downward ? -1 : 1);
        int to_bit_0 = plan->is_downward ? group_size(plan) - 1 : 0;
        Value *at_bit_0 = counter_after(plan, &builder, i, loop->kept[i], to_bit_0 + loop->lead);
        arrival.values[i] = counter_after(
            plan, &builder, i, emit_advanced(&builder, at_bit_0, &per_bit, bit), -loop->lead);
    }
    return arrival;
}

static void run_group(VectorLoop *loop, Value **next)
{
    const Plan *plan = loop->plan;
    for (int i = 0; i < plan->carried.count; i++) {
        const Carried *carried = &plan->carried.items[i];
        if (carried->kind == CARRY_SELDOM)
            next[i] = loop->kept[i];
        else if (carried->kind != CARRY_COUNTER)
            next[i] = carry_on(&loop->parts[0], carried);
    }
    store_cells(&loop->parts[0]);
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].kind == CARRY_COUNTER)
            next[i] =
                scalar_after(&loop->first, plan->carried.items[i].phi->result, group_size(plan));
}

static Arrival close_loop(VectorLoop *loop, Value *const *next)
{
    const Plan *plan = loop->plan;
    Block *done = block_after(loop->builder.block);
    Iteration following = iteration_with(plan, &loop->builder, next);
    expect_iterations(&following, group_size(plan), &loop->setup, done);
    const Edge *back = emit_jump(&loop->builder, loop->header);
    Builder latch = builder_at_end(back->from);
    for (int i = 0; i < plan->carried.count; i++)
        if (loop->phis[i])
            quad_set_arg(loop->phis[i], back->index,
                         counter_after(plan, &latch, i, next[i], loop->lead));
    return arrive(loop, done, next);
}

/* The loop alone, for a start that is admitted. */
static VectorExits emit_groups(const Plan *plan, const Arrival *start, int lead)
{
    VectorLoop loop = {plan, start, lead, .builder = builder_in(plan, start->block)};
    loop.before = iteration_with(plan, &loop.builder, start->values);
    open_loop(&loop);
    if (has_changing_overlap(plan))
        expect_apart(&loop.first, true, retreat_of(&loop));
    if (plan->can_escape)
        test_escapes(&loop);
    Value *next[MAX_CARRIED] = {0};
    run_group(&loop, next);

    VectorExits exits = {.done = close_loop(&loop, next)};
    if (loop.retreat)
        exits.retreat = retreat(&loop);
    return exits;
}

/* The short vectors take what the long ones leave, or everything. */
static VectorExits emit_long_then_short(const Plan *plan, const Arrival *start)
{
    VectorExits first = emit_vector_loop(plan->longer, start, ALL_TESTS, 0);
    Arrival finished = first.done;
    finished.block = block_after(first.done.block);
    Arrival more = admit_arrival(plan, &first.done, TEST_COUNT, group_size(plan), finished.block);
    Arrival joined = join_arrivals(plan, &first.bypass, &more);
    VectorExits exits = emit_groups(plan, &joined, 0);
    exits.done = join_arrivals(plan, &finished, &exits.done);
    if (exits.retreat.block)
        exits.retreat = join_arrivals(plan, &first.retreat, &exits.retreat);
    return exits;
}

VectorExits emit_admitted_loop(const Plan *plan, const Arrival *start, int lead)
{
    return plan->longer ? emit_long_then_short(plan, start) : emit_groups(plan, start, lead);
}

VectorExits emit_vector_loop(const Plan *plan, const Arrival *start, unsigned tests, int lead)
{
    Arrival bypass = *start;
    bypass.block = block_after(start->block);
    Arrival admitted = admit_arrival(plan, start, tests, plan->least_iterations, bypass.block);
    VectorExits exits = emit_admitted_loop(plan, &admitted, lead);
    exits.bypass = bypass;
    return exits;
}
