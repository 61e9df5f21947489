/* The memory references of a loop, and the dependences between them.
 *
 * A group makes all of its loads before any of its stores. That is wrong if a store reaches an
 * element that a later iteration of the same group loads, as in a[i + 1] := a[i], or stores too.
 * Where the distance between two references is not a constant, it is tested as the program runs. */
#include "opt/vector/plan.h"

#include "opt/analysis/dependence.h"

/* A load that overlaps part of a recent store waits for it, longer than scalar code would take.
 * So a store must not run less than 2^NEAR_BITS vectors ahead of a load, even if that is legal. */
enum {
    NEAR_BITS = 2
};

/* ---- Finding references ---- */

static bool is_same_element(const VectorPlan *plan, const MemoryReference *reference,
                            const Quad *access)
{
    const Affine *x = form_of(plan, reference->address), *y = form_of(plan, arg(access, 0));
    int64_t distance;
    return reference->type == access->type &&
           (reference->address == arg(access, 0) ||
            (x && y && affine_distance(x, y, &distance) && distance == 0));
}

MemoryReference *reference_of(const VectorPlan *plan, const Quad *access)
{
    for (int i = 0; i < plan->references.count; i++)
        if (is_same_element(plan, plan->references.items[i], access))
            return plan->references.items[i];
    return NULL;
}

static Stride stride_of(const Affine *form, Type type)
{
    if (!form || affine_is_invariant(form))
        return STRIDE_ZERO;
    if (constant_step(form) == type_size(type))
        return STRIDE_UP;
    return constant_step(form) == -type_size(type) ? STRIDE_DOWN : STRIDE_OTHER;
}

/* Whether the fixed element gets each new value of a reduction. An excluded block might store
 * another. The vector loop makes the store even if it has run no group, so the element must also be
 * the one that the iteration before had: its index may not change even rarely. */
static bool try_to_sink(VectorPlan *plan, MemoryReference *reference, const Quad *store)
{
    const Value *value = resolved(plan, arg(store, 1));
    if (reference->is_sunk || plan->attempt.excluded || !form_of(plan, reference->address) ||
        !runs_every_iteration(plan->loop, store->block))
        return false;
    for (int i = 0; i < plan->recurrences.count; i++) {
        Recurrence *recurrence = &plan->recurrences.items[i];
        if (recurrence->sunk_store ||
            !(is_sum_kind(recurrence->kind) || recurrence->kind == MIN_MAX_REDUCTION))
            continue;
        if (value == resolved(plan, next_value(plan->loop, recurrence->phi))) {
            recurrence->sunk_store = store;
            return reference->is_sunk = true;
        }
    }
    return false;
}

/* A store into a fixed element is *silent* if it stores what is there already, as is mostly so in
 * `d[i] := max(d[i], d[j] + 1)` and in raising a flag. Reals may be equal and yet not the same. */
static bool expect_silence(VectorPlan *plan, Quad *store)
{
    Value *value = resolved(plan, arg(store, 1));
    if (store->type == TYPE_REAL ||
        !(is_uniform(plan, value) || alternatives_of(plan, value).count > 0))
        return false;
    VEC_PUSH(plan_arena(plan), &plan->silent_stores, store);
    return true;
}

/* A load whose address moves irregularly is refused only if a lane needs its value. */
static bool take_access(VectorPlan *plan, Quad *access)
{
    const Affine *form = form_of(plan, arg(access, 0));
    MemoryReference *reference = reference_of(plan, access);
    if (!reference && (form || is_uniform(plan, arg(access, 0))) &&
        plan->references.count < MAX_REFERENCES) {
        reference = NEW(plan_arena(plan), MemoryReference);
        *reference = (MemoryReference){arg(access, 0), access->type,
                                       .stride = stride_of(form, access->type)};
        VEC_PUSH(plan_arena(plan), &plan->references, reference);
    }
    if (access->size != type_size(access->type))
        return refuse(plan, access, "it handles several chars as one integer already");
    if (reference)
        VEC_PUSH(plan_arena(plan), &reference->accesses, access);
    if (access->op == OP_LOAD)
        return true;
    if (defined_by(arg(access, 0), OP_SELECT))
        return refuse(plan, access, "it stores under an `if`, into elements that may not exist");
    if (reference && reference->stride == STRIDE_ZERO &&
        (try_to_sink(plan, reference, access) || expect_silence(plan, access)))
        return true;
    if (!reference || !has_unit_stride(reference))
        return refuse(plan, access, "successive iterations do not store to neighbouring elements");
    reference->is_stored = true;
    return true;
}

static bool take_quad(VectorPlan *plan, Quad *quad)
{
    if (quad->op == OP_LOAD || quad->op == OP_STORE)
        return take_access(plan, quad);
    if (quad->op == OP_CALL)
        return refuse(plan, quad, "it calls a subprogram");
    return !op_is(quad->op, OP_WRITES | OP_ALLOCATES) ||
           refuse(plan, quad, "it makes, copies or disposes of a whole object");
}

static SmallSet blocks_of(const VectorPlan *plan, const MemoryReference *reference, unsigned flags)
{
    SmallSet blocks = 0;
    for (int i = 0; i < reference->accesses.count; i++)
        if (op_is(reference->accesses.items[i]->op, flags))
            blocks |= block_bit(plan->loop, reference->accesses.items[i]->block);
    return blocks;
}

bool find_references(VectorPlan *plan)
{
    for (int i = 0; i < plan->loop->block_count; i++) {
        const Block *block = plan->loop->blocks[i];
        for (Quad *quad = block->first; in_region(plan, block) && quad; quad = quad->next)
            if (!take_quad(plan, quad))
                return false;
    }
    int downward = 0;
    for (int i = 0; i < plan->references.count; i++) {
        MemoryReference *reference = plan->references.items[i];
        reference->is_always_stored =
            always_meets(plan, blocks_of(plan, reference, OP_WRITES), plan->region);
        reference->is_safe_in_all_lanes =
            always_meets(plan, blocks_of(plan, reference, OP_TRANSFERS), ~(SmallSet)0);
        downward += (reference->stride == STRIDE_DOWN) - (reference->stride == STRIDE_UP);
    }
    plan->is_downward = downward > 0;
    return true;
}

/* ---- Dependences ---- */

static int vector_bits(const VectorPlan *plan)
{
    return exact_log2((uint64_t)vector_size(plan));
}

static bool comes_before(const VectorPlan *plan, const Quad *first, const Quad *second)
{
    if (first->block != second->block)
        return block_bit(plan->loop, first->block) < block_bit(plan->loop, second->block);
    return precedes(first, second, INT32_MAX);
}

static const Quad *first_store(const MemoryReference *reference)
{
    Quad **access = reference->accesses.items;
    while ((*access)->op != OP_STORE)
        access++;
    return *access;
}

/* The distances at which two references with the same stride must not lie. */
static OverlapTest overlap_in_step(const VectorPlan *plan, const MemoryReference *stored,
                                   const MemoryReference *other)
{
    int near = vector_bits(plan) + NEAR_BITS;
    OverlapTest overlap = {stored, other, stored->stride == STRIDE_UP ? 1 : -1, 1, near, false};
    if (other->is_stored) {
        overlap.least = -(1 << near);
        overlap.bits++;
    } else if (comes_before(plan, first_store(stored), VEC_LAST(&other->accesses))) {
        overlap.least = 0;
    }
    return overlap;
}

static bool allows_distance(VectorPlan *plan, const OverlapTest *overlap, int64_t distance)
{
    uint64_t ahead = (uint64_t)distance * (uint64_t)overlap->sign;
    /* Whole vectors apart, a load gets exactly what an earlier group stored, and does not wait. */
    bool is_of_earlier_group = ahead != 0 && ahead % vector_size(plan) == 0;
    if ((ahead - (uint64_t)overlap->least) >> overlap->bits || is_of_earlier_group)
        return true;
    return refuse(plan, first_store(overlap->stored),
                  "an iteration uses an element that one shortly before it stores");
}

/* As in bubble sort, an iteration stores into a[j + 1], and the next one into a[j], which is the
 * same element. The later store wins, so a group makes that one last. It must then leave alone the
 * lanes that do not store, and nothing may load it. */
static bool can_trail(VectorPlan *plan, MemoryReference *trailing)
{
    if (plan->trailing || trailing->is_read || type_size(trailing->type) == 1)
        return false;
    trailing->is_safe_in_all_lanes = false;
    plan->trailing = trailing;
    return true;
}

static bool test_pair(VectorPlan *plan, MemoryReference *stored, MemoryReference *other)
{
    Dependences nest = {&plan->work->inductions, .aliases = work_aliases(plan->work)};
    const ReferencePair *pair =
        reference_pair(&nest, first_store(stored), other->accesses.items[0]);
    if (!may_depend(pair, (DirectionVector){0}))
        return true;
    if (other->is_sunk || (stored->is_sunk && other->is_stored))
        return refuse(plan, first_store(stored), "two of its stores may reach one element");
    if (other->stride == STRIDE_OTHER)
        return refuse(plan, first_store(stored), "it may store into a column that it reads");

    OverlapTest overlap = {stored,         other, 1, -vector_size(plan), vector_bits(plan) + 1,
                           .changes = true};
    int64_t distance;
    if (stored->is_sunk) {
        overlap = (OverlapTest){stored, other, 1, 0, vector_bits(plan), .changes = true};
    } else if (other->stride == STRIDE_ZERO) {
        overlap = (OverlapTest){stored, other, -1, 0, vector_bits(plan), .changes = true};
    } else if (other->stride == stored->stride) {
        overlap = overlap_in_step(plan, stored, other);
        if (dependence_distance(pair, 0, &distance))
            return (other->is_stored && magnitude(distance) == 1 &&
                    can_trail(plan, distance > 0 ? other : stored)) ||
                   allows_distance(plan, &overlap,
                                   distance * constant_step(form_of(plan, stored->address)));
    }
    VEC_PUSH(plan_arena(plan), &plan->overlaps, overlap);
    return true;
}

bool has_changing_overlap(const VectorPlan *plan)
{
    for (int i = 0; i < plan->overlaps.count; i++)
        if (plan->overlaps.items[i].changes)
            return true;
    return false;
}

bool test_dependences(VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++) {
        MemoryReference *stored = plan->references.items[i];
        if (stored->is_sunk && stored->is_read)
            return refuse(plan, first_store(stored),
                          "each iteration needs a result of the one before");
        for (int j = 0; (stored->is_stored || stored->is_sunk) && j < plan->references.count; j++) {
            MemoryReference *other = plan->references.items[j];
            bool is_due = other->is_stored || other->is_sunk ? j < i : other->is_read;
            if (is_due && !test_pair(plan, stored, other))
                return false;
        }
    }
    return true;
}
