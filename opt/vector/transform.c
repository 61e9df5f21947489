/* The vector loop around the code of group.c:
 *
 *     if (too few iterations remain) or (no vectors) or (arrays overlap) then goto bypass;
 *     repeat
 *       if (a lane escapes) then goto after;
 *       (store, and step the counters by a group)
 *     until (a limit is less than a group away);
 *     after: (make scalars of the sums and extremes)
 */
#include "opt/vector/transform.h"

#include "ir/arithmetic.h"
#include "opt/vector/group.h"

enum {
    MAX_PARTS = 2
};

typedef struct {
    const Plan *plan;
    const Arrival *start;
    int lead;        /* see emit_vector_loop */
    Builder builder; /* at the end of the code so far */
    Builder setup;   /* in the vector loop's preheader */
    Block *bypass, *header, *retreat;
    Iteration before, first;
    Value *kept[MAX_CARRIED]; /* what the vector loop carries: its phis, and the steady values */
    Quad *phis[MAX_CARRIED];
    Part parts[MAX_PARTS];
    Value *escaping; /* a bit for each iteration of the group */
} VectorLoop;

static Value *number(const Plan *plan, int64_t integer)
{
    return constant_integer(plan->work->context->program, integer);
}

static Builder builder_in(const Plan *plan, Block *block)
{
    return (Builder){.block = block, .pos = plan->loop->header->last->pos};
}

static Block *block_after(Block *block)
{
    return block_new(block->function, block);
}

/* Goes on in a new block if the condition holds. */
static void expect(Builder *builder, Condition condition, Block *otherwise)
{
    Value *x = condition.x, *y = condition.y;
    if (is_constant(x) && is_constant(y) &&
        relation_holds(condition.relation, x->type, x->constant, y->constant))
        return;
    Block *next = block_after(builder->block);
    emit_branch(builder, condition.relation, x, y, next, otherwise);
    builder->block = next;
}

/* ---- Limits and overlaps ---- */

/* A limit as `counter relation bound - reach`, for a number of iterations. Unlike `counter +
 * reach`, that can be kept from wrapping around by one test before the loop. */
typedef struct {
    Value *counter;
    int64_t reach;
} Reach;

/* Later passes understand the test best if its counter is a phi. */
static Reach reach_of(const Plan *plan, const Limit *limit, int iterations)
{
    const Affine *form = form_of(plan, limit->counter);
    int64_t step = constant_step(form), lead;
    Value *phi = plan_counter(plan)->phi->result;
    Reach reach = {limit->counter, step * (iterations - 1)};
    if (affine_distance(form, form_of(plan, phi), &lead) && lead > -MAX_STEP && lead < MAX_STEP &&
        lead * step >= 0)
        return (Reach){phi, reach.reach + lead};
    return reach;
}

static Condition within_limit(Iteration *iteration, Builder *outside, const Limit *limit,
                              int iterations)
{
    Reach reach = limit->is_tested_once ? (Reach){limit->counter, 0}
                                        : reach_of(iteration->plan, limit, iterations);
    Value *bound = emit_moved(outside, emit_linear(outside, &limit->bound), -reach.reach);
    return (Condition){limit->relation, scalar_after(iteration, reach.counter, 0), bound};
}

static Condition limit_cannot_wrap(VectorLoop *loop, const Limit *limit)
{
    int64_t reach = reach_of(loop->plan, limit, loop->plan->least_iterations).reach;
    return (Condition){reach > 0 ? REL_GE : REL_LE, emit_linear(&loop->builder, &limit->bound),
                       number(loop->plan, (reach > 0 ? INT64_MIN : INT64_MAX) + reach)};
}

/* One shift tests both ends of the range. */
static Condition lie_apart(Iteration *iteration, const Overlap *overlap)
{
    const Plan *plan = iteration->plan;
    Builder *builder = iteration->builder;
    Value *stored = lowest_address(iteration, overlap->stored, 0);
    Value *other = lowest_address(iteration, overlap->other, 0);
    Value *distance = overlap->sign > 0 ? emit_binary(builder, OP_DISTANCE, stored, other)
                                        : emit_binary(builder, OP_DISTANCE, other, stored);
    Value *beyond =
        emit_binary(builder, OP_SHIFT_RIGHT_UNSIGNED,
                    emit_moved(builder, distance, -overlap->least), number(plan, overlap->bits));
    return (Condition){REL_NE, beyond, number(plan, 0)};
}

static void expect_apart(VectorLoop *loop, Iteration *iteration, bool changing, Block *otherwise)
{
    for (int i = 0; i < loop->plan->overlaps.count; i++)
        if (loop->plan->overlaps.items[i].changes == changing)
            expect(&loop->builder, lie_apart(iteration, &loop->plan->overlaps.items[i]), otherwise);
}

/* A short loop fails the first test. */
static Guard guard_for_vectors(const Plan *plan, const Arrival *start, int iterations)
{
    Builder builder = builder_at_end(start->block);
    builder.pos = plan->loop->header->last->pos;
    Iteration first = iteration_with(plan, &builder, start->values);
    Guard guard = {.arena = plan_arena(plan)};
    for (int i = 0; i < plan->limits.count; i++) {
        if (plan->limits.items[i].is_tested_once)
            continue;
        Condition far = within_limit(&first, &builder, &plan->limits.items[i], iterations);
        guard_require(&guard, far.relation, far.x, far.y);
    }
    Condition supported = vectors_are_supported(&builder);
    guard_require(&guard, supported.relation, supported.x, supported.y);
    return guard;
}

/* No group stores into the element, so to load it again changes nothing if it does not now. */
static void expect_reloaded(VectorLoop *loop, const Quad *reload, Value *known)
{
    Value *element = emit_load(&loop->builder, reload->type, arg(reload, 0));
    expect(&loop->builder, (Condition){REL_EQ, element, known}, loop->bypass);
}

/* The tests besides those of guard_for_vectors. */
static void emit_entry_tests(VectorLoop *loop)
{
    const Plan *plan = loop->plan;
    Builder *builder = &loop->builder;
    const Limit *end = plan->limits.items + plan->limits.count;
    for (const Limit *limit = plan->limits.items; limit < end; limit++)
        if (limit->is_tested_once)
            expect(builder, within_limit(&loop->before, builder, limit, 1), loop->bypass);
    for (const Limit *limit = plan->limits.items; limit < end; limit++)
        if (!limit->is_tested_once && !limit->is_length)
            expect(builder, limit_cannot_wrap(loop, limit), loop->bypass);
    expect_apart(loop, &loop->before, false, loop->bypass);
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].reload)
            expect_reloaded(loop, plan->carried.items[i].reload, loop->start->values[i]);
}

/* ---- Carried values ---- */

static Value *initial_value(VectorLoop *loop, const Carried *carried, Value *start)
{
    const Plan *plan = loop->plan;
    Widener *widener = &loop->parts[0].widener;
    if (carried->kind == CARRY_EXTREME || carried->kind == CARRY_PREVIOUS)
        return spread(widener, &loop->setup, start);
    if (carried->kind != CARRY_SUM || plan->attempt.lanes == TYPE_BYTES)
        return start;
    return nothing_added(&loop->parts[0], start->type);
}

/* A counter so many iterations later. Any other carried value is left as it is. */
static Value *counter_after(const Plan *plan, Builder *builder, int index, Value *value, int later)
{
    const Affine *form = form_of(plan, plan->carried.items[index].phi->result);
    return form && later != 0 ? emit_advanced(builder, value, &form->step, number(plan, later))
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
    int64_t inverted = 0;
    for (int i = 0; i < plan->parts; i++) {
        int place = plan->is_downward ? plan->parts - 1 - i : i;
        Mask mask = escaping_lanes(&loop->parts[i]);
        bits[place] = emit_folded(builder, OP_SHIFT_LEFT,
                                  mask_bits(&loop->parts[i].widener, (Mask){mask.bits, false}),
                                  number(plan, (int64_t)place * lanes));
        inverted |= mask.is_negated ? ((INT64_C(1) << lanes) - 1) << place * lanes : 0;
    }
    loop->escaping = number(plan, inverted);
    for (int i = 0; i < plan->parts; i++)
        loop->escaping = emit_folded(builder, OP_XOR, loop->escaping, bits[i]);
    expect(builder, (Condition){REL_EQ, loop->escaping, number(plan, 0)}, retreat_of(loop));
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
    for (int i = 0; i < plan->limits.count; i++)
        if (!plan->limits.items[i].is_tested_once)
            expect(&loop->builder,
                   within_limit(&following, &loop->setup, &plan->limits.items[i], group_size(plan)),
                   done);
    const Edge *back = emit_jump(&loop->builder, loop->header);
    Builder latch = builder_at_end(back->from);
    for (int i = 0; i < plan->carried.count; i++)
        if (loop->phis[i])
            quad_set_arg(loop->phis[i], back->index,
                         counter_after(plan, &latch, i, next[i], loop->lead));
    return arrive(loop, done, next);
}

/* `guard` holds the conditions of guard_for_vectors that are still to be tested. */
static VectorExits emit_loop_behind(const Plan *plan, const Arrival *start, int lead, Guard guard)
{
    VectorLoop loop = {plan, start, lead, builder_in(plan, start->block),
                       .bypass = block_after(start->block)};
    loop.before = iteration_with(plan, &loop.builder, start->values);
    for (int i = 0; i < guard.conditions.count; i++)
        expect(&loop.builder, guard.conditions.items[i], loop.bypass);
    emit_entry_tests(&loop);
    open_loop(&loop);
    if (has_changing_overlap(plan))
        expect_apart(&loop, &loop.first, true, retreat_of(&loop));
    if (plan->can_escape)
        test_escapes(&loop);
    Value *next[MAX_CARRIED] = {0};
    run_group(&loop, next);

    VectorExits exits = {*start, .done = close_loop(&loop, next)};
    exits.bypass.block = loop.bypass;
    if (loop.retreat)
        exits.retreat = retreat(&loop);
    return exits;
}

VectorExits emit_vector_loop(const Plan *plan, const Arrival *start, int lead)
{
    return emit_loop_behind(plan, start, lead,
                            guard_for_vectors(plan, start, plan->least_iterations));
}

/* ---- Between the loops ---- */

Arrival join_arrivals(const Plan *plan, const Arrival *first, const Arrival *second)
{
    Arrival joined = *first;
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

static Arrival at_preheader(const Plan *plan)
{
    Arrival arrival = {.block = loop_preheader(plan->loop)};
    for (int i = 0; i < plan->carried.count; i++)
        arrival.values[i] = entry_value(plan->loop, plan->carried.items[i].phi);
    return arrival;
}

Block *split_off_plain_copy(const Plan *plan, int iterations)
{
    Arrival start = at_preheader(plan);
    Guard guard = guard_for_vectors(plan, &start, iterations);
    Clone copy = loop_duplicate(plan->loop, &guard, plan_arena(plan));
    return cloned_block(&copy, loop_preheader(plan->loop));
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

/* The original loop only does the last few iterations. */
void vectorize_ahead(const Plan *plan)
{
    const Loop *loop = plan->loop;
    Block *plain = split_off_plain_copy(plan, plan->least_iterations);
    Arrival start = open_preheader(plan);
    VectorExits exits = emit_loop_behind(plan, &start, 0, (Guard){0});
    Builder builder = builder_in(plan, exits.bypass.block);
    emit_jump(&builder, plain);
    enter_scalar_loop(plan, &exits.done);
    loop->header->is_cold = plan->work->context->is_late; /* if-convert may still help it */
}
