/* Whether elements exist that the program might not have touched.
 *
 * A group touches a cell in all of its lanes: also in those that an `if` masks out, and in those
 * after a lane that escapes. There are two ways to know that these elements exist. The array may
 * have a known size, which limits can keep the lanes within. Or the element's check has been dealt
 * with on grounds that hold in all lanes. */
#include "opt/vector/plan.h"

#include "opt/analysis/match.h"

enum {
    MAX_DEPTH = 6
};

/* ---- Arrays of known size ---- */

static bool is_alive_in_loop(const Plan *plan, Value *array, Type type)
{
    const Aliases *aliases = work_aliases(plan->work);
    Location whole = location_at(aliases, array, type, UNKNOWN_SIZE);
    return object_is_alive(aliases, &whole, plan->loop->header, plan_arena(plan));
}

/* The bytes in a global, a slot or a living `new`, as `count` times `size`; else no count. */
typedef struct {
    Value *count;
    int64_t size;
} Extent;

static Extent extent_of(const Plan *plan, Value *array, Type type)
{
    if (array->kind == VALUE_ADDRESS)
        return (Extent){plan_number(plan, 1), array->object->size};
    const Quad *allocation = defined_by(array, OP_NEW);
    if (!allocation || !is_alive_in_loop(plan, array, type))
        return (Extent){0};
    return (Extent){arg(allocation, 0), allocation->size};
}

/* Adds the limits that keep an element, or a row, inside an array of known size. The array may be
 * a row itself. */
static bool confine(Plan *plan, const Quad *element, Type type)
{
    Value *array = copied_value(arg(element, 0));
    Extent extent = extent_of(plan, array, type);
    const Quad *row = defined_by(array, OP_ARRAY);
    if (row && row->size > element->size && confine(plan, row, type))
        extent = (Extent){plan_number(plan, 1), row->size};
    if (extent.count && is_integer(extent.count, 1))
        return limit_index(plan, arg(element, 1), plan_number(plan, extent.size / element->size));
    return extent.count && extent.size == element->size &&
           limit_index(plan, arg(element, 1), extent.count);
}

static bool confine_to_array(Plan *plan, const Cell *cell)
{
    const Quad *element = defined_by(copied_value(cell->address), OP_ARRAY);
    return element && element->size == type_size(cell->type) && confine(plan, element, cell->type);
}

/* ---- What a test may have told the passes that remove checks ---- */

/* Whether the value is made of more than elements and constants: of a counter, say. Nothing is
 * deduced from reals, or from a boolean that is not computed on the spot. */
static bool is_more_than_data(const Plan *plan, Value *value, bool invariants_count, int depth)
{
    value = copied_value(value);
    const Carried *carried = carried_as(plan, value);
    if (is_constant(value) || value->type == TYPE_REAL)
        return false;
    if (is_invariant(plan->loop, value))
        return invariants_count && value->type != TYPE_BOOLEAN;
    if (value->def->op == OP_LOAD || (carried && value->type == TYPE_BOOLEAN))
        return false;
    if (depth == MAX_DEPTH || (carried && carried->kind != CARRY_PREVIOUS))
        return true;
    for (int i = 0; i < value->def->arg_count; i++)
        if (is_more_than_data(plan, arg(value->def, i), invariants_count, depth + 1))
            return true;
    return false;
}

static bool tests_more_than_data(const Plan *plan, const Quad *branch, bool invariants_count)
{
    return is_more_than_data(plan, arg(branch, 0), invariants_count, 0) ||
           is_more_than_data(plan, arg(branch, 1), invariants_count, 0);
}

/* ---- Lanes after an escape ---- */

bool has_open_check(const Plan *plan, const Cell *cell)
{
    const Quad *element = defined_by(copied_value(cell->address), OP_ARRAY);
    if (!element || !is_invariant(plan->loop, copied_value(arg(element, 0))))
        return false;
    for (int i = 0; i < plan->checked.count; i++)
        if (plan->checked.items[i] == copied_value(arg(element, 1)))
            return true;
    return false;
}

static bool exit_tests_indexes(const Plan *plan)
{
    for (int i = 0; i < plan->escapes.count; i++) {
        const Edge *escape = plan->escapes.items[i];
        if (!loop_contains(plan->loop, escape->to) &&
            tests_more_than_data(plan, escape->from->last, false))
            return true;
    }
    return false;
}

/* The lanes after an escaping one load elements that the program might never have reached. They
 * exist if the passes that removed their checks relied only on the loop's counted exits. An early
 * exit that tests data may also have told them something about values that the loop does not
 * change, but that is true once one iteration has passed it: see ahead.c and resume.c. */
static bool removed_checks_hold_ahead(const Plan *plan)
{
    if (!plan->work->context->program->has_all_checks)
        return !plan->has_early_exit && !loop_has(plan->loop, OP_CHECKS | OP_CALLS | OP_ALLOCATES);
    return !exit_tests_indexes(plan);
}

/* ---- Lanes that are masked out ---- */

/* Such an element may be any integer, so to compare with it tells nothing of an invariant value. */
static bool is_unknown_element(const Plan *plan, const Value *value)
{
    return value->type == TYPE_INTEGER && defined_by(value, OP_LOAD) &&
           !is_invariant(plan->loop, value) && has_one_use(value);
}

/* Then the access's check is still a limit, or was removed for all iterations. */
static bool only_data_decides(const Plan *plan, const Quad *access)
{
    for (Block *const *block = plan->loop->blocks; *block != access->block; block++) {
        const Quad *test = (*block)->last;
        Edge *const *edges = (*block)->succs.items;
        if (test->op != OP_BRANCH || !needs_mask(plan, edges[0]) || !needs_mask(plan, edges[1]))
            continue;
        bool meets_unknown =
            is_unknown_element(plan, arg(test, 0)) || is_unknown_element(plan, arg(test, 1));
        if (tests_more_than_data(plan, test, !meets_unknown))
            return false;
    }
    return true;
}

static Value *array_of(const Plan *plan, const Cell *cell)
{
    return location_of(work_aliases(plan->work), cell->accesses.items[0]).base;
}

/* An `if` may also be what keeps the program from an array that has been disposed of. */
static bool is_in_living_array(const Plan *plan, const Cell *cell)
{
    const Aliases *aliases = work_aliases(plan->work);
    Value *array = array_of(plan, cell);
    for (int i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i]->exists && array_of(plan, plan->cells.items[i]) == array)
            return true;
    return extent_of(plan, array, cell->type).count ||
           (is_reference_param(aliases->function, array) &&
            !function_may_dispose(aliases->modref, aliases->function));
}

static bool exists_under_any_mask(const Plan *plan, const Cell *cell)
{
    return plan->work->context->program->has_all_checks && form_of(plan, cell->address) &&
           only_data_decides(plan, cell->accesses.items[0]) && is_in_living_array(plan, cell);
}

/* ---- The whole ---- */

static bool cell_is_safe(Plan *plan, Cell *cell, bool trusts_removed_checks)
{
    const Quad *access = cell->accesses.items[0];
    bool is_vouched_for =
        trusts_removed_checks || (has_open_check(plan, cell) && !exit_tests_indexes(plan));
    cell->exists |= trusts_removed_checks && exists_under_any_mask(plan, cell);
    if (cell->exists && (!cell->is_read || is_vouched_for))
        return true;
    if (!cell->is_read && cell->is_always_stored)
        return true;
    /* A masked load is cheap, and needs no limit that inactive lanes might fail. */
    bool can_mask = !cell->exists && type_size(cell->type) > 1 && moves_by_one(cell) &&
                    trusts_removed_checks && !plan->has_early_exit && plan->divisions.count == 0;
    if (can_mask && (!cell->is_stored || cell->is_always_stored))
        return true;
    cell->exists = confine_to_array(plan, cell);
    return cell->exists || can_mask ||
           refuse(plan, access,
                  "some lanes might reach outside the array, whose length is unknown");
}

bool cells_are_safe(Plan *plan)
{
    bool trusts_removed_checks = !plan->can_escape || removed_checks_hold_ahead(plan);
    for (int i = 0; i < plan->cells.count; i++) {
        Cell *cell = plan->cells.items[i];
        if ((cell->is_read || cell->is_stored) && !cell_is_safe(plan, cell, trusts_removed_checks))
            return false;
    }
    return true;
}
