/* The vectors of an innermost loop: its counters, loads, `if`s, carried values and stores. */
#include "opt/vector/group.h"

#include "opt/analysis/match.h"

/* ---- Scalars ---- */

Iteration iteration_with(const Plan *plan, Builder *builder, Value *const *values)
{
    Iteration iteration = {.plan = plan, .builder = builder};
    for (int i = 0; i < plan->carried.count; i++)
        map_put(plan_arena(plan), &iteration.copies,
                pointer_key(plan->carried.items[i].phi->result), values[i]);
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

Value *lowest_address(Iteration *iteration, const Cell *cell, int later)
{
    int last = lane_count(iteration->plan->attempt.lanes) - 1;
    return scalar_after(iteration, cell->address, later + (cell->walk == WALK_DOWN ? last : 0));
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

/* Blends a vector for each alternative. The first is the default, and so are those equal to it. */
static Value *choose(Part *part, const Quad *choice, ValueVec vectors)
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

/* Between the order of the lanes and that of the cell's elements, either way. */
static Value *oriented(Part *part, const Cell *cell, Value *vector)
{
    bool agrees = (cell->walk == WALK_DOWN) == part->plan->is_downward;
    return agrees ? vector : emit_unary(part->widener.body, OP_REVERSE, vector);
}

static Value *gather(Part *part, const Cell *cell)
{
    Builder *body = part->widener.body;
    Value *vector = NULL;
    for (int i = 0; i < lanes_in(part); i++) {
        Value *address = scalar_after(part->first, cell->address, part->offset + i);
        vector = with_lane(&part->widener, body, vector,
                           part->plan->is_downward ? lanes_in(part) - 1 - i : i,
                           emit_load(body, cell->type, address));
    }
    return vector;
}

/* What the cell holds before the group. A cell that may not exist is read only for `block`. */
static Value *old_contents(Part *part, const Cell *cell, const Block *block)
{
    Widener *widener = &part->widener;
    Value *vector = map_get(&widener->vectors, pointer_key(cell));
    if (vector)
        return vector;
    Value *address = lowest_address(part->first, cell, part->offset);
    if (!cell->exists) {
        Value *mask = oriented(part, cell, mask_vector(widener, block_mask(part, block)));
        return oriented(part, cell,
                        emit_typed(widener->body, OP_LOAD_MASKED, cell->type, address, mask, NULL));
    }
    if (cell->walk == WALK_STILL)
        vector = spread(widener, widener->body, emit_load(widener->body, cell->type, address));
    else if (cell->walk == WALK_STRIDED)
        vector = gather(part, cell);
    else
        vector = oriented(part, cell, load_lanes(widener, cell->type, address));
    map_put(widener->arena, &widener->vectors, pointer_key(cell), vector);
    return vector;
}

/* Lays the stores before `end` over `vector`, which is NULL if the lanes without one do not count.
 */
static Value *after_stores(Part *part, const Cell *cell, Value *vector, const Quad *end)
{
    for (int i = 0; i < cell->accesses.count && cell->accesses.items[i] != end; i++) {
        const Quad *store = cell->accesses.items[i];
        if (store->op != OP_STORE)
            continue;
        Value *stored = widen(&part->widener, arg(store, 1));
        vector =
            vector ? blend(&part->widener, block_mask(part, store->block), stored, vector) : stored;
    }
    return vector;
}

/* AVX2's masked store is slow on some processors, so it is skipped if no lane wants it. */
static void store_masked(Part *part, const Cell *cell, Value *address, Value *vector, Mask mask)
{
    Builder *body = part->widener.body;
    Value *lanes = oriented(part, cell, mask_vector(&part->widener, mask));
    if (has_long_vectors(part->plan)) {
        emit_typed(body, OP_STORE_MASKED, cell->type, address, vector, lanes);
        return;
    }
    Block *store = block_new(body->block->function, body->block);
    Block *next = block_new(body->block->function, store);
    emit_branch(body, REL_NE, emit_unary(body, OP_MASK_BITS, lanes), plan_number(part->plan, 0),
                store, next);
    body->block = store;
    emit_typed(body, OP_STORE_MASKED, cell->type, address, vector, lanes);
    emit_jump(body, next);
    body->block = next;
}

static Mask storing_lanes(Part *part, const Cell *cell)
{
    Mask mask = NO_LANES;
    for (int i = 0; i < cell->accesses.count; i++)
        if (cell->accesses.items[i]->op == OP_STORE)
            mask = mask_or(&part->widener, mask, block_mask(part, cell->accesses.items[i]->block));
    return mask;
}

/* Where the elements exist, a lane without a store puts back what was there. */
void store_cells(Part *part)
{
    const Plan *plan = part->plan;
    Value *vectors[MAX_CELLS] = {0};
    Mask masks[MAX_CELLS] = {0};
    for (int i = 0; i < plan->cells.count; i++) {
        const Cell *cell = plan->cells.items[i];
        if (!cell->is_stored)
            continue;
        bool puts_back = !cell->is_always_stored && cell->exists;
        Value *old = puts_back ? old_contents(part, cell, plan->loop->header) : NULL;
        vectors[i] = oriented(part, cell, after_stores(part, cell, old, NULL));
        masks[i] = cell->is_always_stored || puts_back ? ALL_LANES : storing_lanes(part, cell);
    }
    for (int i = 0; i < plan->cells.count; i++) {
        const Cell *cell = plan->cells.items[i];
        if (!vectors[i] || (!masks[i].bits && masks[i].is_negated))
            continue;
        Value *address = lowest_address(part->first, cell, part->offset);
        if (masks[i].bits)
            store_masked(part, cell, address, vectors[i], masks[i]);
        else
            store_lanes(&part->widener, cell->type, address, vectors[i]);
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
        steps = emit_binary(widener->setup, OP_MUL, steps, spread(widener, widener->setup, step));
    Value *first = scalar_after(part->first, counter, part->offset);
    return emit_binary(widener->body, OP_ADD, spread(widener, widener->body, first), steps);
}

static Value *kept_for(const Part *part, const Carried *carried)
{
    return part->kept[carried - part->plan->carried.items];
}

/* Each lane takes its neighbour's next value, and the first takes the last of the group before. */
static Value *previous_lanes(Part *part, const Carried *carried)
{
    Value *now = widen(&part->widener, next_value(part->plan->loop, carried->phi));
    Value *before = kept_for(part, carried);
    if (part->plan->is_downward)
        return emit_typed(part->widener.body, OP_SLIDE, now->type, now, before,
                          plan_number(part->plan, 1));
    return emit_typed(part->widener.body, OP_SLIDE, now->type, before, now,
                      plan_number(part->plan, lanes_in(part) - 1));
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
    const Plan *plan = ((Part *)widener)->plan;
    return is_steady(plan, value) || form_of(plan, value) || value->def->op == OP_PHI ||
           value->def->op == OP_LOAD;
}

static Value *supply(Widener *widener, Value *value)
{
    Part *part = (Part *)widener;
    const Plan *plan = part->plan;
    if (is_steady(plan, value))
        return spread(widener, widener->setup, scalar_in(part->before, value));
    if (form_of(plan, value))
        return counter_lanes(part, value);
    if (carried_as(plan, value))
        return previous_lanes(part, carried_as(plan, value));
    if (value->def->op == OP_PHI)
        return merged_lanes(part, value->def);
    const Cell *cell = cell_of(plan, value->def);
    return after_stores(part, cell, old_contents(part, cell, value->def->block), value->def);
}

Part part_new(Iteration *before, Iteration *first, Value *const *kept, int index)
{
    const Plan *plan = first->plan;
    Type lanes = plan->attempt.lanes;
    Widener widener = {plan_arena(plan), lanes,       before->builder,
                       first->builder,   is_supplied, .supply = supply};
    return (Part){widener, plan, before, first, index * lane_count(lanes), .kept = kept};
}

/* ---- Carried values ---- */

/* -0 is the real that adds nothing even to -0. */
Value *nothing_added(Part *part, Type type)
{
    Program *program = part->plan->work->context->program;
    return widen(&part->widener,
                 type == TYPE_REAL ? constant_real(program, -0.0) : plan_number(part->plan, 0));
}

/* What each lane has added to the sum by the time it computes `value`. */
static Value *addend_in(Part *part, Value *value, const Quad *phi, Map *known)
{
    Value *nothing = nothing_added(part, phi->type);
    Value *addend = value == phi->result ? nothing : map_get(known, pointer_key(value));
    if (addend)
        return addend;
    const Quad *def = value->def;
    ValueVec vectors = alternatives_of(part->plan, value);
    for (int i = 0; i < vectors.count; i++)
        vectors.items[i] = addend_in(part, vectors.items[i], phi, known);
    if (vectors.count > 0) {
        addend = choose(part, def, vectors);
    } else {
        int side = sum_side(part->plan, def, phi);
        Value *earlier = addend_in(part, resolved(part->plan, arg(def, side)), phi, known);
        addend = widen(&part->widener, arg(def, 1 - side));
        if (earlier != nothing || def->op == OP_SUB)
            addend = emit_binary(part->widener.body, def->op, earlier, addend);
    }
    map_put(part->widener.arena, known, pointer_key(value), addend);
    return addend;
}

/* Lanes of a byte add 0 or 1 each, and their sum stays a scalar. */
static Value *next_sum(Part *part, Value *sum, Value *addend)
{
    Widener *widener = &part->widener;
    if (is_byte_vector(widener->lanes)) {
        Mask ones = mask_of_vectors(widener, REL_EQ, addend, spread_integer(widener, 1));
        addend = emit_unary(widener->body, OP_COUNT_BITS, mask_bits(widener, ones));
    }
    return emit_binary(widener->body, OP_ADD, sum, addend);
}

Value *carry_on(Part *part, const Carried *carried)
{
    Widener *widener = &part->widener;
    const Quad *phi = carried->phi;
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    Value *kept = kept_for(part, carried);
    if (carried->kind == CARRY_PREVIOUS)
        return widen(widener, next);
    if (carried->kind == CARRY_SUM)
        return next_sum(part, kept, addend_in(part, next, phi, &(Map){0}));
    for (Contest contest; is_contest(part->plan, next, phi, &contest); next = contest.kept) {
        Value *candidate = widen(widener, contest.candidate);
        kept = blend(widener, mask_of_vectors(widener, contest.relation, candidate, kept),
                     candidate, kept);
    }
    return kept;
}

/* ---- Escapes ---- */

/* To set a variable to what it holds already, as a flag that is raised again, is no change. */
static Mask differing_lanes(Part *part, Value *value, const Quad *phi)
{
    if (value == phi->result)
        return NO_LANES;
    if (phi->type != TYPE_INTEGER || !is_steady(part->plan, value))
        return ALL_LANES;
    Widener *widener = &part->widener;
    Value *fresh = scalar_in(part->before, value), *held = scalar_in(part->before, phi->result);
    Value *differs =
        spread(widener, widener->setup, emit_compare(widener->setup, REL_NE, fresh, held));
    return (Mask){emit_compare(widener->setup, REL_GT, differs, spread_integer(widener, 0)), false};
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

static Mask seldom_lanes(Part *part, const Quad *phi)
{
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    if (phi->type == TYPE_BOOLEAN && next != phi->result)
        return mask_where(&part->widener, REL_NE, next, phi->result);
    return changing_lanes(part, next, phi, &(Map){0});
}

/* In lanes of a byte the code is a byte plus a constant, so it can be wrong at one end only. */
static Mask failing_lanes(Part *part, const Quad *check)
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
    return mask_and(widener, wrong, block_mask(part, check->block));
}

static Mask large_dividends(Part *part, const Quad *division)
{
    Widener *widener = &part->widener;
    Value *upper =
        emit_binary(widener->body, OP_SHIFT_RIGHT_UNSIGNED, widen(widener, arg(division, 0)),
                    plan_number(part->plan, SMALL_BITS));
    Mask large = mask_of_vectors(widener, REL_NE, upper, spread_integer(widener, 0));
    return mask_and(widener, large, block_mask(part, division->block));
}

static Mask lanes_won_by_zero(Part *part, const Carried *carried)
{
    Widener *widener = &part->widener;
    const Quad *phi = carried->phi;
    Value *next = resolved(part->plan, next_value(part->plan->loop, phi));
    Mask mask = NO_LANES;
    for (Contest contest; is_contest(part->plan, next, phi, &contest); next = contest.kept) {
        Value *candidate = widen(widener, contest.candidate);
        Mask wins = mask_of_vectors(widener, contest.relation, candidate, kept_for(part, carried));
        Mask is_zero = mask_of_vectors(widener, REL_EQ, candidate, nothing_added(part, TYPE_REAL));
        mask = mask_or(widener, mask, mask_and(widener, wins, is_zero));
    }
    return mask;
}

Mask escaping_lanes(Part *part)
{
    const Plan *plan = part->plan;
    Widener *widener = &part->widener;
    Mask mask = NO_LANES;
    for (int i = 0; i < plan->escapes.count; i++)
        mask = mask_or(widener, mask, edge_mask(part, plan->escapes.items[i]));
    for (int i = 0; i < plan->char_checks.count; i++)
        mask = mask_or(widener, mask, failing_lanes(part, plan->char_checks.items[i]));
    for (int i = 0; i < plan->divisions.count; i++)
        mask = mask_or(widener, mask, large_dividends(part, plan->divisions.items[i]));
    for (int i = 0; i < plan->carried.count; i++) {
        const Carried *carried = &plan->carried.items[i];
        if (carried->kind == CARRY_SELDOM && !carried->reload)
            mask = mask_or(widener, mask, seldom_lanes(part, carried->phi));
        else if (carried->kind == CARRY_EXTREME && carried->phi->type == TYPE_REAL &&
                 plan->fears_zero)
            mask = mask_or(widener, mask, lanes_won_by_zero(part, carried));
    }
    return mask;
}
