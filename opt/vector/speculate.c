/* Safe speculation for a vector loop.
 *
 *     while (i < n) and (a[i] <> x) do i := i + 1
 *
 * A group loads a[i..i+3], although the scalar loop may stop at a[i]. It also loads in the lanes
 * that an `if` masks out. Each such memory reference needs one of three proofs:
 *
 * - the scalar loop would make the same accesses, since no lane leaves and no `if` is in the way;
 * - its address is fixed, and opt/analysis/speculation.h vouches for it;
 * - its array exists, and a run-time test keeps every lane's index below the array's length.
 *
 * Failing these, a masked load or store touches only the elements that the scalar loop would. */
#include "opt/vector/plan.h"

#include "opt/analysis/speculation.h"

enum {
    MAX_DEPTH = 4
};

static const Quad *before_loop(const VectorPlan *plan)
{
    return loop_preheader(plan->loop)->last;
}

/* Whether an array that every iteration accesses is known to exist in the vector loop. It is if the
 * first lane is sure to get to the access, or if the skeleton runs a scalar iteration first. */
static bool can_trust_each_iteration(const VectorPlan *plan)
{
    return !plan->can_exit_early || skeleton_of(plan) != SKELETON_COUNTED;
}

static bool each_iteration_uses(const VectorPlan *plan, const Value *array)
{
    SmallSet users = 0;
    for (int i = 0; i < plan->references.count; i++) {
        QuadVec accesses = plan->references.items[i]->accesses;
        for (int j = 0; j < accesses.count; j++)
            if (proves_array_exists(accesses.items[j], array))
                users |= block_bit(plan->loop, accesses.items[j]->block);
    }
    return always_meets(plan, users, ~(SmallSet)0);
}

static bool keep_inside_array(VectorPlan *plan, const Quad *element);

/* The array may be a row, which exists if it lies inside its matrix. */
static bool make_sure_of_array(VectorPlan *plan, Value *array)
{
    const Aliases *aliases = work_aliases(plan->work);
    const Quad *row = defined_by(array, OP_ARRAY);
    if (is_invariant(plan->loop, array)) {
        if ((can_trust_each_iteration(plan) && each_iteration_uses(plan, array)) ||
            array_exists(aliases, array, before_loop(plan)))
            return true;
        if (array_exists_unless_nil(aliases, array, before_loop(plan))) {
            VEC_PUSH(plan_arena(plan), &plan->not_nil, array);
            return true;
        }
    }
    return row && keep_inside_array(plan, row);
}

static bool keep_inside_array(VectorPlan *plan, const Quad *element)
{
    Value *length = known_length(element);
    return length && make_sure_of_array(plan, operand(element, 0)) &&
           require_in_range(plan, arg(element, 1), length);
}

/* Whether all lanes can be accessed, perhaps thanks to run-time tests that this adds. */
static bool speculate(VectorPlan *plan, const MemoryReference *reference)
{
    const Aliases *aliases = work_aliases(plan->work);
    Location location = location_of(aliases, reference->accesses.items[0]);
    if (loop_may_dispose(aliases, plan->loop, &location))
        return false;
    if (location_is_invariant(plan->loop, &location) &&
        ((reference->is_safe_in_all_lanes && can_trust_each_iteration(plan)) ||
         can_speculate(aliases, &location, before_loop(plan))))
        return true;
    const Quad *element = defined_by(copied_value(reference->address), OP_ARRAY);
    int ranges_before = plan->range_tests.count, tests_before = plan->not_nil.count;
    if (element && element->size >= type_size(reference->type) && keep_inside_array(plan, element))
        return true;
    plan->range_tests.count = ranges_before;
    plan->not_nil.count = tests_before;
    return false;
}

/* ---- Masks or tests? ---- */

static bool comes_from_counter(const VectorPlan *plan, Value *value, int depth)
{
    value = copied_value(value);
    if (is_invariant(plan->loop, value) || value->def->op == OP_LOAD)
        return false;
    if (form_of(plan, value))
        return true;
    for (int i = 0; depth < MAX_DEPTH && i < value->def->arg_count; i++)
        if (comes_from_counter(plan, arg(value->def, i), depth + 1))
            return true;
    return false;
}

/* In `if j >= w then ... t[j - w]` the `if` is there to keep the index in range. A run-time test
 * would fail for the lanes that it masks out, and so leave the work to the scalar loop. */
static bool index_is_guarded(const VectorPlan *plan, const MemoryReference *reference)
{
    const Quad *element = defined_by(copied_value(reference->address), OP_ARRAY);
    if (element && reference->is_stored && recurrence_of(plan, operand(element, 1)))
        return false;
    const Block *own = reference->accesses.items[0]->block;
    for (Block *const *block = plan->loop->blocks; *block != own; block++) {
        const Quad *test = (*block)->last;
        Edge *const *edges = (*block)->succs.items;
        if (test->op == OP_BRANCH && needs_mask(plan, edges[0]) && needs_mask(plan, edges[1]) &&
            (comes_from_counter(plan, arg(test, 0), 0) ||
             comes_from_counter(plan, arg(test, 1), 0)))
            return true;
    }
    return false;
}

/* Stores come after the test for early exits, so only a load can run ahead of the scalar loop. */
static bool reference_is_safe(VectorPlan *plan, MemoryReference *reference)
{
    bool runs_ahead = reference->is_read && plan->can_exit_early;
    if (!runs_ahead &&
        (reference->is_safe_in_all_lanes || (reference->is_always_stored && !reference->is_read)))
        return true;
    bool can_mask = !runs_ahead && type_size(reference->type) > 1 && has_unit_stride(reference);
    reference->is_safe_in_all_lanes =
        !(can_mask && index_is_guarded(plan, reference)) && speculate(plan, reference);
    return reference->is_safe_in_all_lanes || can_mask ||
           refuse(plan, reference->accesses.items[0],
                  "some lanes might reach outside the array, whose length is unknown");
}

bool references_are_safe(VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++) {
        MemoryReference *reference = plan->references.items[i];
        if ((reference->is_read || reference->is_stored) && !reference_is_safe(plan, reference))
            return false;
    }
    return true;
}
