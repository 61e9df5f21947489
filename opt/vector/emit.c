/* The vector body of an innermost loop: its counters, loads, `if`s, recurrences and stores.
 *
 * Control flow becomes data flow. Each block and edge gets a mask of the lanes that would pass it,
 * and a phi becomes a blend by the masks of its edges. */
#include "opt/vector/emit.h"

#include "opt/analysis/match.h"
#include "opt/vector/carry.h"
#include "opt/vector/prefix.h"
#include "opt/vector/sums.h"

/* ---- Scalars ---- */

Iteration iteration_with(const VectorPlan *plan, Builder *builder, Value *const *values)
{
    Iteration iteration = {.plan = plan, .builder = builder};
    for (int i = 0; i < plan->recurrences.count; i++)
        map_put(plan_arena(plan), &iteration.copies,
                pointer_key(plan->recurrences.items[i].phi->result), values[i]);
    return iteration;
}

static Value *scalar_in(Iteration *iteration, Value *value)
{
    value = copied_value(value);
    if (is_invariant(iteration->plan->loop, value))
        return value;
    Value *known = map_get(&iteration->copies, pointer_key(value));
    if (known)
        return known;
    const Quad *def = value->def;
    Quad *copy = quad_new_like(def->block->function, def, input_count(def));
    for (int i = 0; i < copy->arg_count; i++)
        quad_set_arg(copy, i, scalar_in(iteration, arg(def, i)));
    emit(iteration->builder, copy);
    map_put(plan_arena(iteration->plan), &iteration->copies, pointer_key(value), copy->result);
    return copy->result;
}

Value *scalar_after(Iteration *iteration, Value *value, int later)
{
    const Affine *form = form_of(iteration->plan, value);
    Builder *builder = iteration->builder;
    Value *scalar = scalar_in(iteration, value);
    if (!form || later == 0)
        return scalar;
    return emit_advanced(builder, scalar, &form->step,
                         constant_integer(builder_program(builder), later));
}

Value *lowest_address(Iteration *iteration, const MemoryReference *reference, int later)
{
    int last = lane_count(iteration->plan->attempt.lanes) - 1;
    return scalar_after(iteration, reference->address,
                        later + (reference->stride == STRIDE_DOWN ? last : 0));
}

/* ---- Masks ---- */

static Mask edge_mask(Part *part, const Edge *edge);

static Mask remember_mask(Part *part, const void *thing, Mask mask)
{
    Mask *kept = NEW(part->widener.arena, Mask);
    *kept = mask;
    map_put(part->widener.arena, &part->masks, pointer_key(thing), kept);
    return mask;
}

static Mask block_mask(Part *part, const Block *block)
{
    const Mask *known = map_get(&part->masks, pointer_key(block));
    if (known || runs_every_iteration(part->plan->loop, block))
        return known ? *known : ALL_LANES;
    if (if_that_ends_at(part->plan, block))
        return block_mask(part, if_that_ends_at(part->plan, block));
    Mask mask = NO_LANES;
    for (int i = 0; i < block->preds.count; i++)
        if (in_region(part->plan, predecessor(block, i)))
            mask = mask_or(&part->widener, mask, edge_mask(part, block->preds.items[i]));
    return remember_mask(part, block, mask);
}

static Mask branch_mask(Part *part, const Quad *branch)
{
    const Mask *known = map_get(&part->masks, pointer_key(branch));
    if (known)
        return *known;
    return remember_mask(
        part, branch, mask_where(&part->widener, branch->relation, arg(branch, 0), arg(branch, 1)));
}

static Mask edge_mask(Part *part, const Edge *edge)
{
    Mask reaching = block_mask(part, edge->from);
    if (!needs_mask(part->plan, edge))
        return reaching;
    Mask holds = branch_mask(part, edge->from->last);
    return mask_and(&part->widener, reaching,
                    edge == edge->from->succs.items[0] ? holds : mask_not(holds));
}

/* The lanes that take one of the alternatives of a select or a phi. */
static Mask choice_mask(Part *part, const Quad *choice, int alternative)
{
    if (choice->op == OP_SELECT) {
        Mask mask = mask_of(&part->widener, arg(choice, 2));
        return alternative == 0 ? mask : mask_not(mask);
    }
    Edge **edge = choice->block->preds.items;
    while (!in_region(part->plan, (*edge)->from) || alternative-- > 0)
        edge++;
    return edge_mask(part, *edge);
}

/* Starts from the first vector, and blends in each one that differs from it. */
Value *choose(Part *part, const Quad *choice, ValueVec vectors)
{
    Value *chosen = vectors.items[0];
    for (int i = 1; i < vectors.count; i++)
        if (vectors.items[i] != vectors.items[0])
            chosen = blend(&part->widener, choice_mask(part, choice, i), vectors.items[i], chosen);
    return chosen;
}

/* ---- Memory ---- */

static int lanes_in(const Part *part)
{
    return lane_count(part->widener.lanes);
}

/* Reverses the vector if its elements lie in memory in the opposite order to the lanes. */
static Value *oriented(Part *part, const MemoryReference *reference, Value *vector)
{
    bool agrees = (reference->stride == STRIDE_DOWN) == part->plan->is_downward;
    return agrees ? vector : emit_unary(part->widener.body, OP_REVERSE, vector);
}

static Value *gather(Part *part, const MemoryReference *reference)
{
    Builder *body = part->widener.body;
    Value *vector = NULL;
    for (int i = 0; i < lanes_in(part); i++) {
        Value *address = scalar_after(part->first, reference->address, part->offset + i);
        vector = with_lane(&part->widener, body, vector,
                           part->plan->is_downward ? lanes_in(part) - 1 - i : i,
                           emit_load(body, reference->type, address));
    }
    return vector;
}

/* What the elements hold before the group. If some may not exist, only the lanes that reach `block`
 * are loaded. */
static Value *old_contents(Part *part, const MemoryReference *reference, const Block *block)
{
    Widener *widener = &part->widener;
    Value *vector = map_get(&widener->vectors, pointer_key(reference));
    if (vector)
        return vector;
    Value *address = lowest_address(part->first, reference, part->offset);
    if (!reference->is_safe_in_all_lanes) {
        Value *mask = oriented(part, reference, mask_vector(widener, block_mask(part, block)));
        return oriented(
            part, reference,
            emit_typed(widener->body, OP_LOAD_MASKED, reference->type, address, mask, NULL));
    }
    if (reference->stride == STRIDE_ZERO)
        vector =
            broadcast(widener, widener->body, emit_load(widener->body, reference->type, address));
    else if (reference->stride == STRIDE_OTHER)
        vector = gather(part, reference);
    else
        vector = oriented(part, reference, load_lanes(widener, reference->type, address));
    map_put(widener->arena, &widener->vectors, pointer_key(reference), vector);
    return vector;
}

/* Blends the stores before `end` over `vector`, which is NULL if lanes without a store do not
 * matter. */
static Value *after_stores(Part *part, const MemoryReference *reference, Value *vector,
                           const Quad *end)
{
    for (int i = 0; i < reference->accesses.count && reference->accesses.items[i] != end; i++) {
        const Quad *store = reference->accesses.items[i];
        if (store->op != OP_STORE)
            continue;
        Value *stored = widen(&part->widener, arg(store, 1));
        vector =
            vector ? blend(&part->widener, block_mask(part, store->block), stored, vector) : stored;
    }
    return vector;
}

/* AVX2's masked store is slow on some processors, so it is skipped if no lane wants it. */
static void store_masked(Part *part, const MemoryReference *reference, Value *address,
                         Value *vector, Mask mask)
{
    Builder *body = part->widener.body;
    Value *lanes = oriented(part, reference, mask_vector(&part->widener, mask));
    if (has_long_vectors(part->plan)) {
        emit_typed(body, OP_STORE_MASKED, reference->type, address, vector, lanes);
        return;
    }
    Block *store = block_new(body->block->function, body->block);
    Block *next = block_new(body->block->function, store);
    emit_branch(body, REL_NE, emit_unary(body, OP_MASK_BITS, lanes), plan_number(part->plan, 0),
                store, next);
    body->block = store;
    emit_typed(body, OP_STORE_MASKED, reference->type, address, vector, lanes);
    emit_jump(body, next);
    body->block = next;
}

static Mask storing_lanes(Part *part, const MemoryReference *reference)
{
    Mask mask = NO_LANES;
    for (int i = 0; i < reference->accesses.count; i++)
        if (reference->accesses.items[i]->op == OP_STORE)
            mask = mask_or(&part->widener, mask,
                           block_mask(part, reference->accesses.items[i]->block));
    return mask;
}

/* What a group stores into a reference, and in which lanes. */
typedef struct {
    const MemoryReference *reference;
    Value *vector;
    Mask mask;
} GroupStore;

/* Where the elements exist, a lane without a store puts back what was there. */
static GroupStore prepare_store(Part *part, const MemoryReference *reference)
{
    bool puts_back = !reference->is_always_stored && reference->is_safe_in_all_lanes;
    Value *old = puts_back ? old_contents(part, reference, part->plan->loop->header) : NULL;
    Value *vector = oriented(part, reference, after_stores(part, reference, old, NULL));
    return (GroupStore){reference, vector,
                        reference->is_always_stored || puts_back ? ALL_LANES
                                                                 : storing_lanes(part, reference)};
}

void emit_stores(Part *part)
{
    const VectorPlan *plan = part->plan;
    VEC(GroupStore) stores = {0};
    for (int i = 0; i < plan->references.count; i++)
        if (plan->references.items[i]->is_stored && plan->references.items[i] != plan->trailing)
            VEC_PUSH(plan_arena(plan), &stores, prepare_store(part, plan->references.items[i]));
    if (plan->trailing)
        VEC_PUSH(plan_arena(plan), &stores, prepare_store(part, plan->trailing));
    for (int i = 0; i < stores.count; i++) {
        GroupStore store = stores.items[i];
        Value *address = lowest_address(part->first, store.reference, part->offset);
        if (store.mask.bits)
            store_masked(part, store.reference, address, store.vector, store.mask);
        else if (!store.mask.is_negated)
            store_lanes(&part->widener, store.reference->type, address, store.vector);
    }
}

/* ---- Values ---- */

/* first + (0, 1, 2, ...) * step */
static Value *counter_lanes(Part *part, Value *counter)
{
    Widener *widener = &part->widener;
    int64_t numbers = 0; /* a byte for each lane */
    for (int i = 0; i < lanes_in(part); i++)
        numbers |= (int64_t)i << 8 * (part->plan->is_downward ? lanes_in(part) - 1 - i : i);
    Value *steps = emit_typed(widener->setup, OP_WIDEN, widener->lanes,
                              plan_number(part->plan, numbers), NULL, NULL);
    Value *step = emit_linear(widener->setup, &form_of(part->plan, counter)->step);
    if (!is_integer(step, 1))
        steps =
            emit_binary(widener->setup, OP_MUL, steps, broadcast(widener, widener->setup, step));
    Value *first = scalar_after(part->first, counter, part->offset);
    return emit_binary(widener->body, OP_ADD, broadcast(widener, widener->body, first), steps);
}

Value *lanes_before(Part *part, Value *earlier, Value *now, int distance)
{
    if (part->plan->is_downward)
        return emit_typed(part->widener.body, OP_SLIDE, now->type, now, earlier,
                          plan_number(part->plan, distance));
    return emit_typed(part->widener.body, OP_SLIDE, now->type, earlier, now,
                      plan_number(part->plan, lanes_in(part) - distance));
}

/* Each lane takes its neighbour's next value, and the first takes the last of the group before. */
static Value *previous_lanes(Part *part, const Recurrence *recurrence)
{
    Value *now = widen(&part->widener, next_value(part->plan->loop, recurrence->phi));
    return lanes_before(part, kept_for(part, recurrence), now, 1);
}

/* Every second lane has the phi's first value, and the others its second. */
static Value *flip_flop_lanes(Part *part, Quad *phi)
{
    Value *values[] = {
        scalar_in(part->before, phi->result),
        scalar_in(part->before, resolved(part->plan, next_value(part->plan->loop, phi)))};
    bool is_downward = part->plan->is_downward;
    Value *vector = broadcast(&part->widener, part->widener.setup, values[is_downward]);
    for (int i = 1; i < lanes_in(part); i += 2)
        vector = with_lane(&part->widener, part->widener.setup, vector, i, values[!is_downward]);
    return vector;
}

static const PrefixLanes *prefix_lanes(Part *part, const Recurrence *recurrence)
{
    PrefixLanes *lanes = map_get(&part->prefixes, pointer_key(recurrence));
    if (!lanes) {
        lanes = NEW(part->widener.arena, PrefixLanes);
        *lanes = emit_prefix(part, recurrence, kept_for(part, recurrence));
        map_put(part->widener.arena, &part->prefixes, pointer_key(recurrence), lanes);
    }
    return lanes;
}

/* What a real counter is one iteration after it was `value`. */
static Value *stepped(Part *part, const Quad *phi, Value *value)
{
    const Quad *step = resolved(part->plan, next_value(part->plan->loop, phi))->def;
    return emit_binary(part->widener.body, step->op, value,
                       arg(step, 1 - sum_side(part->plan, step, phi)));
}

static Value *real_counter_lanes(Part *part, const Recurrence *counter)
{
    Widener *widener = &part->widener;
    Value *value = kept_for(part, counter), *vector = broadcast(widener, widener->body, value);
    for (int i = 1; i < lanes_in(part); i++) {
        value = stepped(part, counter->phi, value);
        vector = with_lane(widener, widener->body, vector,
                           part->plan->is_downward ? lanes_in(part) - 1 - i : i, value);
    }
    return vector;
}

static Value *recurrence_lanes(Part *part, const Recurrence *recurrence)
{
    if (recurrence->kind == REAL_COUNTER)
        return real_counter_lanes(part, recurrence);
    if (recurrence->kind == FLIP_FLOP)
        return flip_flop_lanes(part, recurrence->phi);
    if (recurrence->prefix)
        return lanes_before(part, kept_for(part, recurrence),
                            prefix_lanes(part, recurrence)->values, 1);
    return (recurrence->kind == CARRY ? guess_carries : previous_lanes)(part, recurrence);
}

/* The prefix whose next value this is, or NULL. */
static const Recurrence *prefix_that_gives(const VectorPlan *plan, const Value *value)
{
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        if (recurrence->prefix && !recurrence->prefix->is_guess &&
            resolved(plan, next_value(plan->loop, recurrence->phi)) == value)
            return recurrence;
    }
    return NULL;
}

static Value *merged_lanes(Part *part, const Quad *phi)
{
    ValueVec vectors = alternatives_of(part->plan, phi->result);
    for (int i = 0; i < vectors.count; i++)
        vectors.items[i] = widen(&part->widener, vectors.items[i]);
    return choose(part, phi, vectors);
}

static bool is_supplied(Widener *widener, Value *value)
{
    const VectorPlan *plan = ((Part *)widener)->plan;
    return is_uniform(plan, value) || form_of(plan, value) || value->def->op == OP_PHI ||
           value->def->op == OP_LOAD || prefix_that_gives(plan, value);
}

static Value *supply(Widener *widener, Value *value)
{
    Part *part = (Part *)widener;
    const VectorPlan *plan = part->plan;
    if (is_uniform(plan, value))
        return broadcast(widener, widener->setup, scalar_in(part->before, value));
    if (form_of(plan, value))
        return counter_lanes(part, value);
    if (recurrence_of(plan, value))
        return recurrence_lanes(part, recurrence_of(plan, value));
    if (prefix_that_gives(plan, value))
        return prefix_lanes(part, prefix_that_gives(plan, value))->values;
    if (value->def->op == OP_PHI)
        return merged_lanes(part, value->def);
    const MemoryReference *reference = reference_of(plan, value->def);
    return after_stores(part, reference, old_contents(part, reference, value->def->block),
                        value->def);
}

Part part_new(Iteration *before, Iteration *first, Value *const *kept, int index)
{
    const VectorPlan *plan = first->plan;
    Type lanes = plan->attempt.lanes;
    Widener widener = {plan_arena(plan), lanes,       before->builder,
                       first->builder,   is_supplied, .supply = supply};
    return (Part){widener, plan, before, first, index * lane_count(lanes), .kept = kept};
}

Part part_with_same_loads(Part *part)
{
    const VectorPlan *plan = part->plan;
    Part other = part_new(part->before, part->first, part->kept, 0);
    for (int i = 0; i < plan->references.count; i++) {
        const MemoryReference *reference = plan->references.items[i];
        if (reference->is_read)
            map_put(plan_arena(plan), &other.widener.vectors, pointer_key(reference),
                    old_contents(part, reference, plan->loop->header));
    }
    return other;
}

/* ---- Recurrences ---- */

/* Each lane's own minimum or maximum, by the time it computes `value`. */
static Value *best_so_far(Part *part, const Recurrence *extreme, Value *value)
{
    Widener *widener = &part->widener;
    MinMaxStep step;
    if (is_min_max_step(part->plan, value, extreme->phi, &step)) {
        Value *kept = best_so_far(part, extreme, step.kept);
        Value *candidate = widen(widener, step.candidate);
        return blend(widener, mask_of_vectors(widener, step.relation, candidate, kept), candidate,
                     kept);
    }
    ValueVec vectors = alternatives_of(part->plan, value);
    for (int i = 0; i < vectors.count; i++)
        vectors.items[i] = best_so_far(part, extreme, vectors.items[i]);
    return vectors.count > 0 ? choose(part, value->def, vectors) : kept_for(part, extreme);
}

Value *emit_next_value(Part *part, const Recurrence *recurrence)
{
    Widener *widener = &part->widener;
    const Quad *phi = recurrence->phi;
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    Value *kept = kept_for(part, recurrence);
    if (recurrence->kind == FIRST_ORDER_RECURRENCE || recurrence->kind == CARRY)
        return widen(widener, next);
    if (recurrence->kind == PREFIX_RECURRENCE)
        return prefix_lanes(part, recurrence)->next_start;
    if (is_sum_kind(recurrence->kind))
        return emit_next_sum(part, recurrence, kept);
    if (recurrence->kind == MIN_MAX_REDUCTION)
        return best_so_far(part, recurrence, next);
    for (int i = 0; i < lanes_in(part); i++)
        kept = stepped(part, phi, kept);
    return kept;
}

/* ---- Early exits ---- */

/* To set a variable to what it holds already, as a flag that is raised again, is no change. */
static Mask differing_lanes(Part *part, Value *value, const Quad *phi)
{
    if (value == phi->result)
        return NO_LANES;
    if (phi->type != TYPE_INTEGER || !is_uniform(part->plan, value))
        return ALL_LANES;
    Widener *widener = &part->widener;
    Value *fresh = scalar_in(part->before, value), *held = scalar_in(part->before, phi->result);
    Value *differs =
        broadcast(widener, widener->setup, emit_compare(widener->setup, REL_NE, fresh, held));
    return (Mask){emit_compare(widener->setup, REL_GT, differs, broadcast_integer(widener, 0)),
                  false};
}

/* The lanes in which `value` is something other than the phi. */
static Mask changing_lanes(Part *part, Value *value, const Quad *phi, Map *known)
{
    ValueVec alternatives = alternatives_of(part->plan, value);
    if (alternatives.count == 0)
        return differing_lanes(part, value, phi);
    Mask *mask = map_get(known, pointer_key(value));
    if (mask)
        return *mask;
    mask = NEW(part->widener.arena, Mask);
    *mask = NO_LANES;
    for (int i = 0; i < alternatives.count; i++) {
        if (alternatives.items[i] == phi->result)
            continue;
        Mask changed = changing_lanes(part, alternatives.items[i], phi, known);
        changed = mask_and(&part->widener, changed, choice_mask(part, value->def, i));
        *mask = mask_or(&part->widener, *mask, changed);
    }
    map_put(part->widener.arena, known, pointer_key(value), mask);
    return *mask;
}

static Mask updating_lanes(Part *part, const Quad *phi)
{
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    if (phi->type == TYPE_BOOLEAN && next != phi->result)
        return mask_where(&part->widener, REL_NE, next, phi->result);
    return changing_lanes(part, next, phi, &(Map){0});
}

/* The lanes in which the operand of `chr` is not from 0 to 255. In lanes of a byte it is a byte
 * plus a constant, so it can be out of range at one end only. */
static Mask lanes_without_char(Part *part, const Quad *check)
{
    Widener *widener = &part->widener;
    Value *value = resolved(part->plan, arg(check, 0));
    Offset code = is_byte_vector(widener->lanes) ? offset_of(value) : (Offset){value, 0};
    Mask wrong = NO_LANES;
    if (code.amount <= 0)
        wrong = mask_where(widener, REL_LT, code.base, plan_number(part->plan, -code.amount));
    if (code.amount >= 0)
        wrong = mask_or(widener, wrong,
                        mask_where(widener, REL_GT, code.base,
                                   plan_number(part->plan, UINT8_MAX - code.amount)));
    return wrong;
}

static Mask failing_lanes(Part *part, const Quad *check)
{
    Mask wrong;
    if (check->op == OP_CHECK_CHAR)
        wrong = lanes_without_char(part, check);
    else if (check->op == OP_CHECK_DIVISOR)
        wrong = mask_where(&part->widener, REL_EQ, arg(check, 0), plan_number(part->plan, 0));
    else
        wrong = lanes_beyond_conversion(&part->widener, arg(check, 0));
    return mask_and(&part->widener, wrong, block_mask(part, check->block));
}

static Mask noisy_lanes(Part *part, const Quad *store)
{
    Widener *widener = &part->widener;
    Value *old = old_contents(part, reference_of(part->plan, store), store->block);
    Mask differs = mask_of_vectors(widener, REL_NE, widen(widener, arg(store, 1)), old);
    return mask_and(widener, differs, block_mask(part, store->block));
}

static Mask large_operands(Part *part, const Quad *division)
{
    Mask large = lanes_too_large(&part->widener, division);
    return mask_and(&part->widener, large, block_mask(part, division->block));
}

static Mask lanes_won_by_zero(Part *part, const Recurrence *recurrence)
{
    Widener *widener = &part->widener;
    const Quad *phi = recurrence->phi;
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    Mask mask = NO_LANES;
    for (MinMaxStep step; is_min_max_step(part->plan, next, phi, &step); next = step.kept) {
        Value *candidate = widen(widener, step.candidate);
        Mask wins = mask_of_vectors(widener, step.relation, candidate, kept_for(part, recurrence));
        Mask is_zero = mask_of_vectors(widener, REL_EQ, candidate, nothing_added(part, TYPE_REAL));
        mask = mask_or(widener, mask, mask_and(widener, wins, is_zero));
    }
    return mask;
}

static Mask wrongly_guessed(Part *part, const Recurrence *carry)
{
    Value *guess = widen(&part->widener, carry->phi->result);
    return mask_of_vectors(&part->widener, REL_NE, guess, previous_lanes(part, carry));
}

static Mask against_prefix(Part *part, const Recurrence *recurrence)
{
    Value *guess = prefix_lanes(part, recurrence)->values;
    Value *result = widen(&part->widener, next_value(part->plan->loop, recurrence->phi));
    return mask_of_vectors(&part->widener, REL_NE, guess, result);
}

static Mask lanes_against(Part *part, const Recurrence *recurrence)
{
    switch (recurrence->kind) {
    case CONDITIONAL_UPDATE:
        return recurrence->reload ? NO_LANES : updating_lanes(part, recurrence->phi);
    case PREFIX_RECURRENCE:
        return recurrence->prefix->is_guess ? against_prefix(part, recurrence)
                                            : prefix_lanes(part, recurrence)->too_large;
    case MODULAR_SUM:
        return lanes_beyond_modular_sum(part, recurrence);
    case CARRY:
        return wrongly_guessed(part, recurrence);
    case MIN_MAX_REDUCTION:
        return recurrence->phi->type == TYPE_REAL && part->plan->has_zero_hazard
                   ? lanes_won_by_zero(part, recurrence)
                   : NO_LANES;
    default:
        return NO_LANES;
    }
}

Mask exiting_lanes(Part *part)
{
    const VectorPlan *plan = part->plan;
    Widener *widener = &part->widener;
    Mask mask = NO_LANES;
    for (int i = 0; i < plan->early_exits.count; i++)
        mask = mask_or(widener, mask, edge_mask(part, plan->early_exits.items[i]));
    for (int i = 0; i < plan->lane_checks.count; i++)
        mask = mask_or(widener, mask, failing_lanes(part, plan->lane_checks.items[i]));
    for (int i = 0; i < plan->silent_stores.count; i++)
        mask = mask_or(widener, mask, noisy_lanes(part, plan->silent_stores.items[i]));
    for (int i = 0; i < plan->divisions.count; i++)
        mask = mask_or(widener, mask, large_operands(part, plan->divisions.items[i]));
    for (int i = 0; i < plan->recurrences.count; i++)
        mask = mask_or(widener, mask, lanes_against(part, &plan->recurrences.items[i]));
    return mask;
}
