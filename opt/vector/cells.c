/* The memory that a group touches, and whether the order of its accesses matters.
 *
 * A group makes all of its loads before any of its stores. That is wrong if a store reaches an
 * element that a later iteration of the same group loads, as in a[i + 1] := a[i], or stores too.
 * Where the distance between two cells is not a constant, it is tested as the program runs. */
#include "opt/vector/plan.h"

/* A load that overlaps part of a recent store waits for it, longer than scalar code would take.
 * So a store must not run less than 2^NEAR_BITS vectors ahead of a load, even if that is legal. */
enum {
    NEAR_BITS = 2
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
    if (defined_by(arg(access, 0), OP_SELECT))
        return refuse(plan, access, "it stores under an `if`, into elements that may not exist");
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

bool is_fresh(const Quad *load, const Block *block)
{
    const Quad *quad = load->block == block ? load : NULL;
    while (quad && quad != block->last && !op_is(quad->op, OP_WRITES | OP_CALLS))
        quad = quad->next;
    return quad == block->last;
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
