/* The range tests and overlap tests of a plan, as code. */
#include "opt/vector/guard.h"

/* ---- Ranges ---- */

static GroupBound bound_of(const VectorPlan *plan, const RangeTest *range, int iterations)
{
    if (range->is_tested_once)
        return (GroupBound){range->counter, 0, range->relation, range->bound};
    return group_bound(&plan->work->inductions, range->counter, range->relation, range->bound,
                       iterations);
}

static Condition stays_in_range(Iteration *iteration, Builder *outside, const RangeTest *range,
                                int iterations)
{
    GroupBound bound = bound_of(iteration->plan, range, iterations);
    return group_fits(outside, &bound, scalar_after(iteration, bound.counter, 0));
}

static Condition bound_cannot_wrap(const Iteration *first, const RangeTest *range, int iterations)
{
    GroupBound bound = bound_of(first->plan, range, iterations);
    return group_bound_is_exact(first->builder, &bound);
}

/* Ranges of one counter become one test, against the nearest of their bounds. */
void expect_iterations(Iteration *iteration, int iterations, Builder *outside, Block *otherwise)
{
    const VectorPlan *plan = iteration->plan;
    VEC(Condition) tests = {0};
    for (int i = 0; i < plan->range_tests.count; i++) {
        if (plan->range_tests.items[i].is_tested_once)
            continue;
        Condition test =
            stays_in_range(iteration, outside, &plan->range_tests.items[i], iterations);
        Condition *like = tests.items, *end = like + tests.count;
        while (like < end && (like->x != test.x || like->relation != test.relation))
            like++;
        if (like == end)
            VEC_PUSH(plan_arena(plan), &tests, test);
        else
            like->y = emit_select(outside, test.y, like->y,
                                  emit_compare(outside, test.relation, test.y, like->y));
    }
    for (int i = 0; i < tests.count; i++)
        go_on_if(iteration->builder, tests.items[i], otherwise);
}

static void expect_sound_ranges(Iteration *first, int iterations, Block *otherwise)
{
    const RangeTest *range_tests = first->plan->range_tests.items,
                    *end = range_tests + first->plan->range_tests.count;
    for (const RangeTest *range = range_tests; range < end; range++)
        if (range->is_tested_once)
            go_on_if(first->builder, stays_in_range(first, first->builder, range, 1), otherwise);
    for (const RangeTest *range = range_tests; range < end; range++)
        if (!range->is_tested_once && !range->is_length)
            go_on_if(first->builder, bound_cannot_wrap(first, range, iterations), otherwise);
}

/* ---- Memory ---- */

/* One shift tests both ends of the range. */
static Condition lie_apart(Iteration *iteration, const OverlapTest *overlap)
{
    const VectorPlan *plan = iteration->plan;
    Builder *builder = iteration->builder;
    Value *stored = lowest_address(iteration, overlap->stored, 0);
    Value *other = lowest_address(iteration, overlap->other, 0);
    Value *distance = overlap->sign > 0 ? emit_binary(builder, OP_DISTANCE, stored, other)
                                        : emit_binary(builder, OP_DISTANCE, other, stored);
    Value *beyond = emit_binary(builder, OP_SHIFT_RIGHT_UNSIGNED,
                                emit_moved(builder, distance, -overlap->least),
                                plan_number(plan, overlap->bits));
    return (Condition){REL_NE, beyond, plan_number(plan, 0)};
}

void expect_apart(Iteration *iteration, bool changing, Block *otherwise)
{
    const VectorPlan *plan = iteration->plan;
    for (int i = 0; i < plan->overlaps.count; i++)
        if (plan->overlaps.items[i].changes == changing)
            go_on_if(iteration->builder, lie_apart(iteration, &plan->overlaps.items[i]), otherwise);
}

/* No group stores into the element, so if loading it again changes nothing now, it never will. Of
 * reals, the two zeros are equal but not the same. */
static void expect_reloaded(Iteration *first, const Recurrence *recurrence, Block *otherwise)
{
    Value *element =
        emit_load(first->builder, recurrence->reload->type, arg(recurrence->reload, 0));
    Value *known = scalar_after(first, recurrence->phi->result, 0);
    go_on_if(first->builder, (Condition){REL_EQ, element, known}, otherwise);
    if (element->type == TYPE_REAL)
        go_on_if(first->builder,
                 (Condition){REL_NE, element, constant_real(builder_program(first->builder), 0)},
                 otherwise);
}

static void expect_independence(Iteration *first, Block *otherwise)
{
    const VectorPlan *plan = first->plan;
    Value *nil = constant_zero(builder_program(first->builder), TYPE_POINTER);
    for (int i = 0; i < plan->not_nil.count; i++)
        go_on_if(first->builder, (Condition){REL_NE, plan->not_nil.items[i], nil}, otherwise);
    expect_apart(first, false, otherwise);
    for (int i = 0; i < plan->recurrences.count; i++)
        if (plan->recurrences.items[i].reload)
            expect_reloaded(first, &plan->recurrences.items[i], otherwise);
}

/* ---- Before the loop ---- */

/* The test that is likeliest to fail comes first, and most processors lack long vectors. */
void emit_guard_tests(Iteration *first, unsigned tests, int iterations, Block *otherwise)
{
    const VectorPlan *plan = first->plan;
    Builder *builder = first->builder;
    if (tests & TEST_SUPPORT && has_long_vectors(plan))
        go_on_if(builder, vectors_are_supported(builder, plan->attempt.lanes), otherwise);
    if (tests & TEST_COUNT)
        expect_iterations(first, iterations, builder, otherwise);
    if (tests & TEST_SUPPORT && !has_long_vectors(plan))
        go_on_if(builder, vectors_are_supported(builder, plan->attempt.lanes), otherwise);
    if (tests & TEST_RANGES)
        expect_sound_ranges(first, iterations, otherwise);
    if (tests & TEST_MEMORY)
        expect_independence(first, otherwise);
}

Guard guard_for_vectors(Iteration *first, int iterations)
{
    const VectorPlan *plan = first->plan;
    Guard guard = {.arena = plan_arena(plan)};
    for (int i = 0; i < plan->range_tests.count; i++) {
        if (plan->range_tests.items[i].is_tested_once)
            continue;
        Condition far =
            stays_in_range(first, first->builder, &plan->range_tests.items[i], iterations);
        guard_require(&guard, far.relation, far.x, far.y);
    }
    Condition supported = vectors_are_supported(first->builder, plan->attempt.lanes);
    guard_require(&guard, supported.relation, supported.x, supported.y);
    return guard;
}
