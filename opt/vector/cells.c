/* The memory that a group touches: whether it exists, and whether the order of accesses matters.
 *
 * A group makes all of its loads before any of its stores. That is wrong if a store reaches an
 * element that a later iteration of the same group loads, as in a[i + 1] := a[i], or stores too.
 * Where the distance between two cells is not a constant, it is tested as the program runs. */
#include "opt/vector/plan.h"

/* A load that overlaps part of a recent store waits for it, longer than scalar code would take.
 * So a store must not run less than 2^NEAR_BITS vectors ahead of a load, even where that is legal.
 */
enum {
    NEAR_BITS = 2,
    MAX_DEPTH = 4
};

/* ---- Finding cells ---- */

static bool is_same_element(const Plan *plan, const Cell *cell, const Quad *access)
{
    const Affine *x = form_of(plan, cell->address), *y = form_of(plan, arg(access, 0));
    int64_t distance;
    return cell->type == access->type &&
           (cell->address == arg(access, 0) ||
            (x && y && affine_distance(x, y, &distance) && distance == 0));
}

Cell *cell_of(const Plan *plan, const Quad *access)
{
    for (int i = 0; i < plan->cells.count; i++)
        if (is_same_element(plan, plan->cells.items[i], access))
            return plan->cells.items[i];
    return NULL;
}

static Walk walk_of(const Affine *form, Type type)
{
    if (!form || affine_is_invariant(form))
        return WALK_STILL;
    if (constant_step(form) == type_size(type))
        return WALK_UP;
    return constant_step(form) == -type_size(type) ? WALK_DOWN : WALK_STRIDED;
}

static bool moves_by_one(const Cell *cell)
{
    return cell->walk == WALK_UP || cell->walk == WALK_DOWN;
}

/* A load without a cell is refused only if a lane needs its value. */
static bool take_access(Plan *plan, Quad *access)
{
    const Affine *form = form_of(plan, arg(access, 0));
    Cell *cell = cell_of(plan, access);
    if (!cell && (form || is_steady(plan, arg(access, 0))) && plan->cells.count < MAX_CELLS) {
        cell = NEW(plan_arena(plan), Cell);
        *cell = (Cell){arg(access, 0), access->type, .walk = walk_of(form, access->type)};
        VEC_PUSH(plan_arena(plan), &plan->cells, cell);
    }
    if (access->size != type_size(access->type))
        return refuse(plan, access, "it handles several chars as one integer already");
    if (cell)
        VEC_PUSH(plan_arena(plan), &cell->accesses, access);
    if (access->op == OP_LOAD)
        return true;
    if (!cell || !moves_by_one(cell))
        return refuse(plan, access, "successive iterations do not store to neighbouring elements");
    cell->is_stored = true;
    return true;
}

static bool take_quad(Plan *plan, Quad *quad)
{
    if (quad->op == OP_LOAD || quad->op == OP_STORE)
        return take_access(plan, quad);
    if (quad->op == OP_CALL)
        return refuse(plan, quad, "it calls a subprogram");
    return !op_is(quad->op, OP_WRITES | OP_ALLOCATES) ||
           refuse(plan, quad, "it makes, copies or disposes of a whole object");
}

static SmallSet blocks_of(const Plan *plan, const Cell *cell, unsigned flags)
{
    SmallSet blocks = 0;
    for (int i = 0; i < cell->accesses.count; i++)
        if (op_is(cell->accesses.items[i]->op, flags))
            blocks |= block_bit(plan->loop, cell->accesses.items[i]->block);
    return blocks;
}

bool find_cells(Plan *plan)
{
    for (int i = 0; i < plan->loop->block_count; i++) {
        const Block *block = plan->loop->blocks[i];
        for (Quad *quad = block->first; in_region(plan, block) && quad; quad = quad->next)
            if (!take_quad(plan, quad))
                return false;
    }
    int downward = 0;
    for (int i = 0; i < plan->cells.count; i++) {
        Cell *cell = plan->cells.items[i];
        cell->is_always_stored = always_meets(plan, blocks_of(plan, cell, OP_WRITES), plan->region);
        cell->exists = always_meets(plan, blocks_of(plan, cell, OP_TRANSFERS), ~(SmallSet)0);
        downward += (cell->walk == WALK_DOWN) - (cell->walk == WALK_UP);
    }
    plan->is_downward = downward > 0;
    return true;
}

/* ---- Elements that the program might not have touched ---- */

bool is_fresh(const Quad *load, const Block *block)
{
    const Quad *quad = load->block == block ? load : NULL;
    while (quad && quad != block->last && !op_is(quad->op, OP_WRITES | OP_CALLS))
        quad = quad->next;
    return quad == block->last;
}

static bool is_alive_in_loop(const Plan *plan, Value *array, Type type)
{
    const Aliases *aliases = work_aliases(plan->work);
    Location whole = location_at(aliases, array, type, UNKNOWN_SIZE);
    return object_is_alive(aliases, &whole, plan->loop->header, plan_arena(plan));
}

/* The bytes in a global, a slot or a living `new`, as `count` times `size`; else a count of NULL.
 */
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

/* Whether a test of this value may tell the range analysis something about an index. */
static bool speaks_of_indexes(const Plan *plan, Value *value, int depth)
{
    value = copied_value(value);
    if (is_invariant(plan->loop, value) || value->def->op == OP_LOAD)
        return false;
    if (value->type != TYPE_BOOLEAN)
        return value->type == TYPE_INTEGER && (form_of(plan, value) || is_steady(plan, value));
    for (int i = 0; value->def->op != OP_PHI && i < value->def->arg_count; i++)
        if (depth == MAX_DEPTH || speaks_of_indexes(plan, arg(value->def, i), depth + 1))
            return true;
    return false;
}

static bool exit_tests_indexes(const Plan *plan)
{
    for (int i = 0; i < plan->escapes.count; i++) {
        const Edge *escape = plan->escapes.items[i];
        const Quad *branch = escape->from->last;
        if (!loop_contains(plan->loop, escape->to) && (speaks_of_indexes(plan, arg(branch, 0), 0) ||
                                                       speaks_of_indexes(plan, arg(branch, 1), 0)))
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

static bool cell_is_safe(Plan *plan, Cell *cell, bool trusts_removed_checks)
{
    const Quad *access = cell->accesses.items[0];
    bool is_vouched_for =
        trusts_removed_checks || (has_open_check(plan, cell) && !exit_tests_indexes(plan));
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

/* ---- Dependences ---- */

static int vector_bits(const Plan *plan)
{
    return exact_log2((uint64_t)vector_size(plan));
}

static bool comes_before(const Plan *plan, const Quad *first, const Quad *second)
{
    if (first->block != second->block)
        return block_bit(plan->loop, first->block) < block_bit(plan->loop, second->block);
    return precedes(first, second, INT32_MAX);
}

static const Quad *first_store(const Cell *cell)
{
    Quad **access = cell->accesses.items;
    while ((*access)->op != OP_STORE)
        access++;
    return *access;
}

/* The distances at which two cells that move together must not lie. */
static Overlap overlap_in_step(const Plan *plan, const Cell *stored, const Cell *other)
{
    int near = vector_bits(plan) + NEAR_BITS;
    Overlap overlap = {stored, other, stored->walk == WALK_UP ? 1 : -1, 1, near, false};
    if (other->is_stored) {
        overlap.least = -(1 << near);
        overlap.bits++;
    } else if (comes_before(plan, first_store(stored), VEC_LAST(&other->accesses))) {
        overlap.least = 0;
    }
    return overlap;
}

static bool allows_distance(Plan *plan, const Overlap *overlap, int64_t distance)
{
    uint64_t ahead = (uint64_t)distance * (uint64_t)overlap->sign;
    /* A load of exactly what an earlier group stored does not wait. */
    if ((ahead - (uint64_t)overlap->least) >> overlap->bits || ahead % vector_size(plan) == 0)
        return true;
    return refuse(plan, first_store(overlap->stored),
                  "an iteration uses an element that one shortly before it stores");
}

static bool test_pair(Plan *plan, const Cell *stored, const Cell *other)
{
    const Aliases *aliases = work_aliases(plan->work);
    Location written = location_of(aliases, first_store(stored));
    Location touched = location_of(aliases, other->accesses.items[0]);
    if (!may_share_object(&written, &touched))
        return true;
    if (other->walk == WALK_STRIDED)
        return refuse(plan, first_store(stored), "it may store into a column that it reads");

    Overlap overlap = {stored,         other, 1, -vector_size(plan), vector_bits(plan) + 1,
                       .changes = true};
    int64_t distance;
    if (other->walk == WALK_STILL) {
        overlap = (Overlap){stored, other, -1, 0, vector_bits(plan), .changes = true};
    } else if (other->walk == stored->walk) {
        overlap = overlap_in_step(plan, stored, other);
        if (affine_distance(form_of(plan, stored->address), form_of(plan, other->address),
                            &distance))
            return allows_distance(plan, &overlap, distance);
    }
    VEC_PUSH(plan_arena(plan), &plan->overlaps, overlap);
    return true;
}

bool has_changing_overlap(const Plan *plan)
{
    for (int i = 0; i < plan->overlaps.count; i++)
        if (plan->overlaps.items[i].changes)
            return true;
    return false;
}

bool test_dependences(Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++) {
        const Cell *stored = plan->cells.items[i];
        for (int j = 0; stored->is_stored && j < plan->cells.count; j++) {
            const Cell *other = plan->cells.items[j];
            if ((other->is_stored ? j < i : other->is_read) && !test_pair(plan, stored, other))
                return false;
        }
    }
    return true;
}
