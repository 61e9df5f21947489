/* Whether a loop can be vectorised. Starting from what a group must do, namely test its escapes,
 * store, and hand values on, this follows the operands back and asks that each has a vector form.
 * group.c later takes the same walk to make them.
 *
 * When an attempt fails, its culprit may show a way out: wider lanes, or one more block to set
 * aside, or a carried value to leave to the scalar loop. */
#include "opt/vector/plan.h"
#include "opt/vector/widen.h"

#include "opt/analysis/match.h"

enum {
    MAX_ATTEMPTS = 10,
    MAX_LOOP_SIZE = 160,
    MAX_DEPTH = 4,
    UNBOUNDED = 256
};

static bool can_widen(Plan *plan, Value *value, const Quad *reader);

/* ---- Lanes of one byte ----
 * An integer in such a lane is right modulo 256. That will do for `chr`, but not for a test. */

/* The greatest that the value can be if it surely is from 0 to 255, else UNBOUNDED or more. With a
 * `sum`, that phi counts as 0. */
static int64_t greatest(const Plan *plan, Value *value, const Quad *sum, int depth)
{
    value = resolved(plan, value);
    if (type_size(value->type) == 1)
        return value->type == TYPE_BOOLEAN ? 1 : UNBOUNDED - 1;
    if (is_constant(value))
        return (int64_t)MIN((uint64_t)value->constant.integer, UNBOUNDED);
    if (sum && value == sum->result)
        return 0;
    if (is_invariant(plan->loop, value) || depth == MAX_DEPTH)
        return UNBOUNDED;
    const Quad *def = value->def;
    if (def->op == OP_ORD)
        return greatest(plan, arg(def, 0), sum, depth);
    if (def->op == OP_ADD)
        return greatest(plan, arg(def, 0), sum, depth + 1) +
               greatest(plan, arg(def, 1), sum, depth + 1);
    ValueVec alternatives = alternatives_of(plan, value);
    int64_t most = alternatives.count > 0 ? 0 : UNBOUNDED;
    for (int i = 0; i < alternatives.count; i++) {
        int64_t own = greatest(plan, alternatives.items[i], sum, depth + 1);
        most = MAX(most, own);
    }
    return most;
}

static bool can_test(Plan *plan, Value *value, const Quad *reader)
{
    if (has_byte_lanes(plan) && greatest(plan, value, NULL, 0) >= UNBOUNDED)
        return refuse(plan, reader, "a value does not fit in a byte");
    return can_widen(plan, value, reader);
}

/* ---- Masks ---- */

/* Returns whether this is the first time that the thing is met. */
static bool is_new(Plan *plan, const void *thing)
{
    bool is_known = map_get(&plan->verdicts, pointer_key(thing));
    map_put(plan_arena(plan), &plan->verdicts, pointer_key(thing), plan);
    return !is_known;
}

static bool can_mask_edge(Plan *plan, const Edge *edge);

/* The block is noted only at the end. So a mask that depends on itself is followed round to a phi
 * of the header, where the cycle shows. */
static bool can_mask_block(Plan *plan, const Block *block)
{
    if (runs_every_iteration(plan->loop, block) || map_get(&plan->verdicts, pointer_key(block)))
        return true;
    for (int i = 0; i < block->preds.count; i++)
        if (in_region(plan, predecessor(block, i)) && !can_mask_edge(plan, block->preds.items[i]))
            return false;
    is_new(plan, block);
    return true;
}

static bool can_mask_edge(Plan *plan, const Edge *edge)
{
    Quad *branch = edge->from->last;
    if (!can_mask_block(plan, edge->from))
        return false;
    if (!needs_mask(plan, edge))
        return true;
    if (is_new(plan, branch))
        VEC_PUSH(plan_arena(plan), &plan->widened, branch);
    return can_test(plan, arg(branch, 0), branch) && can_test(plan, arg(branch, 1), branch);
}

/* What picks one of the alternatives of a select or a phi. */
static bool can_choose(Plan *plan, const Quad *choice)
{
    if (choice->op == OP_SELECT)
        return can_widen(plan, arg(choice, 2), choice);
    for (int i = 0; i < choice->arg_count; i++)
        if (in_region(plan, predecessor(choice->block, i)) &&
            !can_mask_edge(plan, choice->block->preds.items[i]))
            return false;
    return true;
}

/* ---- Values ---- */

static bool can_store(Plan *plan, const Quad *store)
{
    return can_mask_block(plan, store->block) && can_widen(plan, arg(store, 1), store);
}

/* A load sees what the iteration has stored before it. */
static bool can_load(Plan *plan, const Quad *load)
{
    Cell *cell = cell_of(plan, load);
    if (!cell)
        return refuse(plan, load, "an index does not move by a fixed step, or its array changes");
    if (cell->walk == WALK_STRIDED && type_size(cell->type) == 1)
        return refuse(plan, load, "it reads chars or booleans that are not neighbours");
    cell->is_read = true;
    for (Quad **access = cell->accesses.items; *access != load; access++)
        if ((*access)->op == OP_STORE && !can_store(plan, *access))
            return false;
    return cell->exists || can_mask_block(plan, load->block);
}

/* While its next value is being followed, a phi maps to itself. To meet it again is a cycle. */
static bool can_read_carried(Plan *plan, const Carried *carried)
{
    Quad *phi = carried->phi;
    if (carried->kind == CARRY_SELDOM)
        return true;
    if (carried->kind != CARRY_PREVIOUS || map_get(&plan->verdicts, pointer_key(phi)) == phi)
        return refuse(plan, phi, "each iteration needs a result of the one before");
    /* The scalar loop hands its value to a lane and takes one back, whatever it has grown to. */
    if (has_byte_lanes(plan) && type_size(phi->type) > 1)
        return refuse(plan, phi, "a value does not fit in a byte");
    map_put(plan_arena(plan), &plan->verdicts, pointer_key(phi), phi);
    if (!can_widen(plan, next_value(plan->loop, phi), phi))
        return false;
    map_put(plan_arena(plan), &plan->verdicts, pointer_key(phi), plan);
    return true;
}

/* A product is seldom small, so its lanes would always escape. */
static bool can_divide(Plan *plan, Quad *division)
{
    const Quad *dividend = resolved(plan, arg(division, 0))->def;
    bool is_modular =
        division->op == OP_MOD && copied_value(arg(division, 1))->constant.integer > UINT16_MAX;
    if (has_byte_lanes(plan) || (is_modular && dividend && dividend->op == OP_MUL))
        return refuse(plan, division, "vectors cannot divide large integers");
    VEC_PUSH(plan_arena(plan), &plan->divisions, division);
    plan->can_escape = true;
    return can_mask_block(plan, division->block) && can_widen(plan, arg(division, 0), division);
}

static bool can_compute(Plan *plan, Quad *quad)
{
    if (is_small_division(quad))
        return can_divide(plan, quad);
    if (quad->op == OP_LOAD)
        return can_load(plan, quad);
    if (quad->op == OP_PHI || quad->op == OP_SELECT) {
        ValueVec alternatives = alternatives_of(plan, quad->result);
        for (int i = 0; i < alternatives.count; i++)
            if (!can_widen(plan, alternatives.items[i], quad))
                return false;
        return can_choose(plan, quad);
    }
    const char *obstacle = obstacle_to_widening(quad, plan->attempt.lanes);
    if (obstacle)
        return refuse(plan, quad, obstacle);
    for (int i = 0; i < quad->arg_count; i++)
        if (!(quad->op == OP_COMPARE ? can_test : can_widen)(plan, arg(quad, i), quad))
            return false;
    return true;
}

static bool can_widen(Plan *plan, Value *value, const Quad *reader)
{
    value = resolved(plan, value);
    if (value->type == TYPE_POINTER || (has_byte_lanes(plan) && value->type == TYPE_REAL))
        return refuse(plan, reader, "it works on pointers");
    if (is_steady(plan, value) || map_get(&plan->verdicts, pointer_key(value)))
        return true;
    const Carried *carried = carried_as(plan, value);
    if (form_of(plan, value)) {
        if (has_byte_lanes(plan))
            return refuse(plan, reader, "a counter does not fit in a byte");
    } else if (!(carried ? can_read_carried(plan, carried) : can_compute(plan, value->def))) {
        return false;
    }
    is_new(plan, value);
    VEC_PUSH(plan_arena(plan), &plan->widened, value->def);
    return true;
}

/* ---- Carried values ---- */

/* Follows a sum, or a value that seldom changes, from its next value back to the phi. */
static bool can_trace(Plan *plan, Value *value, const Carried *carried, Map *seen)
{
    Quad *def = value->def;
    if (value == carried->phi->result || map_get(seen, pointer_key(value)))
        return true;
    map_put(plan_arena(plan), seen, pointer_key(value), value);
    ValueVec alternatives = alternatives_of(plan, value);
    if (alternatives.count == 0 && carried->kind == CARRY_SELDOM)
        return true;
    VEC_PUSH(plan_arena(plan), &plan->widened, def);
    if (alternatives.count == 0) {
        int side = sum_side(plan, def, carried->phi);
        return can_widen(plan, arg(def, 1 - side), def) &&
               can_trace(plan, resolved(plan, arg(def, side)), carried, seen);
    }
    for (int i = 0; i < alternatives.count; i++)
        if (!can_trace(plan, alternatives.items[i], carried, seen))
            return false;
    return can_choose(plan, def);
}

static bool may_be_negative_zero(const Plan *plan, Value *value, int depth)
{
    const Quad *def = resolved(plan, value)->def;
    if (!def || depth == MAX_DEPTH)
        return true;
    if (def->op == OP_ADD)
        return may_be_negative_zero(plan, arg(def, 0), depth + 1) &&
               may_be_negative_zero(plan, arg(def, 1), depth + 1);
    if (def->op == OP_SQRT)
        return may_be_negative_zero(plan, arg(def, 0), depth + 1);
    return def->op != OP_ABS && def->op != OP_TO_REAL &&
           !(def->op == OP_MUL && arg(def, 0) == arg(def, 1));
}

static bool can_keep_extreme(Plan *plan, Value *value, const Quad *phi)
{
    if (has_byte_lanes(plan))
        return refuse(plan, phi, "a value does not fit in a byte");
    for (Contest contest; is_contest(plan, value, phi, &contest); value = contest.kept) {
        VEC_PUSH(plan_arena(plan), &plan->widened, value->def);
        if (phi->type == TYPE_REAL && may_be_negative_zero(plan, contest.candidate, 0))
            plan->can_escape = plan->fears_zero = true;
        if (!can_widen(plan, contest.candidate, phi))
            return false;
    }
    return true;
}

static bool can_hand_on(Plan *plan, const Carried *carried)
{
    const Quad *phi = carried->phi;
    Value *next = resolved(plan, next_value(plan->loop, phi));
    switch (carried->kind) {
    case CARRY_SUM:
        /* Lanes of a byte can only be counted. */
        if (has_byte_lanes(plan) && greatest(plan, next, phi, 0) > 1)
            return refuse(plan, phi, "a value does not fit in a byte");
        return can_trace(plan, next, carried, &(Map){0});
    case CARRY_EXTREME:
        return can_keep_extreme(plan, next, phi);
    case CARRY_PREVIOUS:
        return can_widen(plan, phi->result, phi);
    default:
        return true;
    }
}

/* ---- Escapes ---- */

static bool can_see_change(Plan *plan, const Carried *carried)
{
    const Quad *phi = carried->phi;
    Value *next = resolved(plan, next_value(plan->loop, phi));
    if (carried->kind != CARRY_SELDOM || next == phi->result)
        return true;
    Cell *element = carried->reload ? cell_of(plan, carried->reload) : NULL;
    if (element)
        element->is_read = element->exists = true;
    if (carried->reload)
        return element || refuse(plan, phi, "it reaches too many different elements");
    plan->can_escape = plan->has_rare_path = true;
    return phi->type == TYPE_BOOLEAN ? can_widen(plan, next, phi)
                                     : can_trace(plan, next, carried, &(Map){0});
}

/* In lanes of a byte, `chr(ord(c) - 32)` is checked on c. */
static bool can_check_char(Plan *plan, const Quad *check)
{
    Offset code = offset_of(resolved(plan, arg(check, 0)));
    if (has_byte_lanes(plan) && (code.amount <= -UNBOUNDED || code.amount >= UNBOUNDED))
        return refuse(plan, check, "a value does not fit in a byte");
    return can_mask_block(plan, check->block) && can_test(plan, code.base, check);
}

static bool can_test_escapes(Plan *plan)
{
    plan->has_rare_path = plan->escapes.count > 0;
    plan->can_escape = plan->has_rare_path || plan->char_checks.count > 0;
    for (int i = 0; i < plan->escapes.count; i++)
        if (!can_mask_edge(plan, plan->escapes.items[i]))
            return false;
    for (int i = 0; i < plan->char_checks.count; i++)
        if (!can_check_char(plan, plan->char_checks.items[i]))
            return false;
    for (int i = 0; i < plan->carried.count; i++)
        if (!can_see_change(plan, &plan->carried.items[i]))
            return false;
    for (int i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i]->is_read && plan->cells.items[i]->walk != WALK_STILL)
            return true;
    return !plan->has_rare_path || refuse(plan, plan->loop->header->last,
                                          "an `if` that cannot be vectorised tests no array");
}

/* ---- The whole ---- */

static bool can_have_effects(Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++) {
        QuadVec accesses = plan->cells.items[i]->accesses;
        for (int j = 0; j < accesses.count; j++)
            if (accesses.items[j]->op == OP_STORE && !can_store(plan, accesses.items[j]))
                return false;
    }
    for (int i = 0; i < plan->carried.count; i++)
        if (!can_hand_on(plan, &plan->carried.items[i]))
            return false;
    return true;
}

/* Lanes of a byte are for loops over bytes alone, all in one direction. */
static bool lanes_suit_cells(Plan *plan)
{
    bool has_bytes = false;
    for (int i = 0; has_byte_lanes(plan) && i < plan->cells.count; i++) {
        const Cell *cell = plan->cells.items[i];
        if (!cell->is_read && !cell->is_stored)
            continue;
        has_bytes = true;
        if (type_size(cell->type) > 1 || cell->walk == (plan->is_downward ? WALK_UP : WALK_DOWN))
            return false;
    }
    return has_bytes || !has_byte_lanes(plan);
}

static bool has_limit(Plan *plan)
{
    for (int i = 0; i < plan->limits.count; i++)
        if (!plan->limits.items[i].is_tested_once && plan_counter(plan))
            return true;
    return refuse(plan, plan->loop->header->last,
                  "it has no counter that moves by a constant step towards a fixed limit");
}

static bool try_attempt(Plan *plan, LoopWork *work, Attempt attempt)
{
    *plan = (Plan){.work = work, .loop = work->loop, .attempt = attempt};
    bool is_legal = find_region(plan) && classify_carried(plan) && find_cells(plan) &&
                    take_checks(plan) && has_limit(plan) && can_test_escapes(plan) &&
                    can_have_effects(plan) && lanes_suit_cells(plan) && cells_are_safe(plan) &&
                    test_dependences(plan);
    if (is_legal)
        set_pace(plan);
    return is_legal && plan_pays(plan);
}

/* The blocks under an `if` that do more than compute. */
static SmallSet conditional_effects(const Loop *loop)
{
    SmallSet blocks = 0;
    for (int i = 0; i < loop->block_count; i++) {
        const Block *block = loop->blocks[i];
        for (const Quad *quad = block->first; quad != block->last; quad = quad->next)
            if (op_is(quad->op, OP_WRITES | OP_CALLS) && !runs_every_iteration(loop, block))
                blocks |= block_bit(loop, block);
    }
    return blocks;
}

/* Changes the attempt so that it avoids the failed plan's culprit. Returns false if it cannot. */
static bool avoid_culprit(const Plan *plan, Attempt *attempt)
{
    const Quad *culprit = plan->culprit;
    const Carried *carried = culprit->result ? carried_as(plan, culprit->result) : NULL;
    SmallSet before = attempt->aside;
    if (carried && (carried->kind == CARRY_SUM || carried->kind == CARRY_EXTREME)) {
        attempt->demoted |= UINT64_C(1) << (carried - plan->carried.items);
        return true;
    }
    attempt->aside |= conditional_effects(plan->loop);
    if (!runs_every_iteration(plan->loop, culprit->block))
        attempt->aside |= block_bit(plan->loop, culprit->block);
    return attempt->aside != before;
}

static bool loop_touches_bytes(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (op_is(quad->op, OP_TRANSFERS) && quad->size == 1)
                return true;
    return false;
}

static SmallSet inner_loops(const Loop *loop)
{
    SmallSet blocks = 0;
    for (int i = 0; i < loop->block_count; i++)
        if (innermost_loop(loop->forest, loop->blocks[i]) != loop)
            blocks |= block_bit(loop, loop->blocks[i]);
    return blocks;
}

bool make_plan(Plan *plan, LoopWork *work)
{
    const Loop *loop = work->loop;
    if (loop->block_count > MAX_BLOCKS || loop_size(loop) > MAX_LOOP_SIZE)
        return refuse(plan, loop->header->last, "it is too long");
    if (loop->has_irregular_cycle)
        return refuse(plan, loop->header->last, "`goto` makes another cycle inside it");
    Attempt attempt = {.aside = inner_loops(loop)};
    Plan first = {0};
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        attempt.lanes = TYPE_BYTE32;
        if (loop_touches_bytes(loop) && try_attempt(plan, work, attempt))
            return true;
        attempt.lanes = TYPE_INTEGER4;
        if (try_attempt(plan, work, attempt))
            return true;
        if (i == 0)
            first = *plan;
        if (!avoid_culprit(plan, &attempt))
            break;
    }
    return refuse(plan, first.culprit, first.reason);
}

const Plan *plan_long_vectors(const Plan *plan)
{
    Plan *longer = NEW(plan_arena(plan), Plan);
    Attempt attempt = plan->attempt;
    attempt.lanes = has_byte_lanes(plan) ? TYPE_BYTE64 : TYPE_INTEGER8;
    return try_attempt(longer, plan->work, attempt) ? longer : NULL;
}
