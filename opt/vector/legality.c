/* Whether a loop can be vectorised. A group must test its early exits, store, and compute the next
 * values of its recurrences. Starting from those, this file follows the operands back and asks that
 * each has a vector form. emit.c later takes the same walk to make them.
 *
 * When an attempt fails, the quadruple to blame may show a way out: wider lanes, one more block to
 * exclude, or a reduction to treat as a conditional update. */
#include "opt/vector/plan.h"
#include "opt/vector/prefix.h"
#include "opt/vector/widen.h"

#include "opt/analysis/match.h"

enum {
    MAX_ATTEMPTS = 10,
    MAX_DEPTH = 4,
    UNBOUNDED = 256
};

static bool can_widen(VectorPlan *plan, Value *value, const Quad *reader);

/* ---- Lanes of one byte ----
 * An integer in such a lane is right modulo 256. That will do for `chr`, but not for a test. */

/* The greatest that the value can be if it surely is from 0 to 255, else UNBOUNDED or more. With a
 * `sum`, that phi counts as 0. */
static int64_t greatest(const VectorPlan *plan, Value *value, const Quad *sum, int depth)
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

static bool can_test(VectorPlan *plan, Value *value, const Quad *reader)
{
    if (has_byte_lanes(plan) && greatest(plan, value, NULL, 0) >= UNBOUNDED)
        return refuse(plan, reader, "a value does not fit in a byte");
    return can_widen(plan, value, reader);
}

/* ---- Masks ---- */

/* Returns whether this is the first time that the thing is met. */
static bool is_new(VectorPlan *plan, const void *thing)
{
    bool is_known = map_get(&plan->examined, pointer_key(thing));
    map_put(plan_arena(plan), &plan->examined, pointer_key(thing), plan);
    return !is_known;
}

static bool can_mask_edge(VectorPlan *plan, const Edge *edge);

/* The block is noted only at the end. So a mask that depends on itself is followed round to a phi
 * of the header, where the cycle shows. */
static bool can_mask_block(VectorPlan *plan, const Block *block)
{
    if (runs_every_iteration(plan->loop, block) || map_get(&plan->examined, pointer_key(block)))
        return true;
    if (if_that_ends_at(plan, block))
        return can_mask_block(plan, if_that_ends_at(plan, block));
    for (int i = 0; i < block->preds.count; i++)
        if (in_region(plan, predecessor(block, i)) && !can_mask_edge(plan, block->preds.items[i]))
            return false;
    is_new(plan, block);
    return true;
}

static bool can_mask_edge(VectorPlan *plan, const Edge *edge)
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
static bool can_choose(VectorPlan *plan, const Quad *choice)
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

static bool can_store(VectorPlan *plan, const Quad *store)
{
    return can_mask_block(plan, store->block) && can_widen(plan, arg(store, 1), store);
}

/* A load sees what the iteration has stored before it. */
static bool can_load(VectorPlan *plan, const Quad *load)
{
    MemoryReference *reference = reference_of(plan, load);
    if (!reference)
        return refuse(plan, load, "an index does not move by a fixed step, or its array changes");
    if (reference->stride == STRIDE_OTHER && type_size(reference->type) == 1)
        return refuse(plan, load, "it reads chars or booleans that are not neighbours");
    reference->is_read = true;
    for (Quad **access = reference->accesses.items; *access != load; access++)
        if ((*access)->op == OP_STORE && !can_store(plan, *access))
            return false;
    return reference->is_safe_in_all_lanes || can_mask_block(plan, load->block);
}

static bool can_solve_prefix(VectorPlan *plan, const Recurrence *recurrence)
{
    const Prefix *prefix = recurrence->prefix;
    for (int i = 0; i < prefix->operands.count; i++)
        if (!can_widen(plan, prefix->operands.items[i], recurrence->phi))
            return false;
    for (int i = 0; i < prefix->choices.count; i++)
        if (!can_choose(plan, prefix->choices.items[i]))
            return false;
    return true;
}

/* A first-order recurrence is its next value, one lane later, so that value must not depend on it.
 * Nor may the operands of a prefix. While they are being followed the phi maps to itself, and to
 * meet it again is a cycle. */
static bool can_read_recurrence(VectorPlan *plan, const Recurrence *recurrence)
{
    Quad *phi = recurrence->phi;
    if (recurrence->kind == CONDITIONAL_UPDATE)
        return true;
    if (recurrence->kind == CARRY || recurrence->kind == FLIP_FLOP ||
        recurrence->kind == REAL_COUNTER)
        return !has_byte_lanes(plan) || refuse(plan, phi, "a value does not fit in a byte");
    if ((recurrence->kind != FIRST_ORDER_RECURRENCE && !recurrence->prefix) ||
        map_get(&plan->examined, pointer_key(phi)) == phi)
        return refuse(plan, phi, "each iteration needs a result of the one before");
    /* The phi's value passes from the scalar loop into a lane and back, so a lane must hold all of
     * it, and not just its value modulo 256. */
    if (has_byte_lanes(plan) && type_size(phi->type) > 1)
        return refuse(plan, phi, "a value does not fit in a byte");
    map_put(plan_arena(plan), &plan->examined, pointer_key(phi), phi);
    if (!(recurrence->prefix ? can_solve_prefix(plan, recurrence)
                             : can_widen(plan, next_value(plan->loop, phi), phi)))
        return false;
    map_put(plan_arena(plan), &plan->examined, pointer_key(phi), plan);
    return true;
}

/* One test of the operands serves both `x div y` and `x mod y`. */
static bool has_twin(const VectorPlan *plan, const Quad *division)
{
    for (int i = 0; i < plan->divisions.count; i++) {
        const Quad *other = plan->divisions.items[i];
        if (other->block == division->block && arg(other, 0) == arg(division, 0) &&
            arg(other, 1) == arg(division, 1))
            return true;
    }
    return false;
}

static bool can_divide(VectorPlan *plan, Quad *division)
{
    if (has_byte_lanes(plan))
        return refuse(plan, division, "a value does not fit in a byte");
    if (!has_twin(plan, division))
        VEC_PUSH(plan_arena(plan), &plan->divisions, division);
    plan->can_exit_early = true;
    return can_mask_block(plan, division->block) && can_widen(plan, arg(division, 0), division) &&
           can_widen(plan, arg(division, 1), division);
}

bool is_trial_division(const VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++)
        if (plan->references.items[i]->is_read || plan->references.items[i]->is_stored)
            return false;
    for (int i = 0; i < plan->divisions.count; i++)
        if (divides_by_variable(plan->divisions.items[i]))
            return true;
    return false;
}

static bool can_convert(VectorPlan *plan, Quad *conversion)
{
    VEC_PUSH(plan_arena(plan), &plan->lane_checks, conversion);
    plan->can_exit_early = true;
    return can_mask_block(plan, conversion->block) &&
           can_widen(plan, arg(conversion, 0), conversion);
}

static bool can_compute(VectorPlan *plan, Quad *quad)
{
    if (quad->op == OP_TRUNC || quad->op == OP_ROUND)
        return can_convert(plan, quad);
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

static bool can_widen(VectorPlan *plan, Value *value, const Quad *reader)
{
    value = resolved(plan, value);
    if (value->type == TYPE_POINTER || (has_byte_lanes(plan) && value->type == TYPE_REAL))
        return refuse(plan, reader, "it works on pointers");
    if (is_uniform(plan, value) || map_get(&plan->examined, pointer_key(value)))
        return true;
    const Recurrence *recurrence = recurrence_of(plan, value);
    if (form_of(plan, value)) {
        if (has_byte_lanes(plan))
            return refuse(plan, reader, "a counter does not fit in a byte");
    } else if (!(recurrence ? can_read_recurrence(plan, recurrence)
                            : can_compute(plan, value->def))) {
        return false;
    }
    is_new(plan, value);
    VEC_PUSH(plan_arena(plan), &plan->widened, value->def);
    return true;
}

/* ---- Recurrences ---- */

/* Follows a sum or a conditional update from its next value back to the phi. */
static bool can_trace(VectorPlan *plan, Value *value, const Recurrence *recurrence, Map *seen)
{
    Quad *def = value->def;
    if (value == recurrence->phi->result || map_get(seen, pointer_key(value)))
        return true;
    map_put(plan_arena(plan), seen, pointer_key(value), value);
    ValueVec alternatives = alternatives_of(plan, value);
    if (alternatives.count == 0 && recurrence->kind == CONDITIONAL_UPDATE)
        return true;
    Value *unreduced = sum_before_reducing(plan, recurrence, value);
    if (unreduced)
        return can_trace(plan, unreduced, recurrence, seen);
    VEC_PUSH(plan_arena(plan), &plan->widened, def);
    if (alternatives.count == 0) {
        int side = sum_side(plan, def, recurrence->phi);
        return can_widen(plan, arg(def, 1 - side), def) &&
               can_trace(plan, resolved(plan, arg(def, side)), recurrence, seen);
    }
    for (int i = 0; i < alternatives.count; i++)
        if (!can_trace(plan, alternatives.items[i], recurrence, seen))
            return false;
    return can_choose(plan, def);
}

static bool may_be_negative_zero(const VectorPlan *plan, Value *value, int depth)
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

static bool can_keep_min_max(VectorPlan *plan, Value *value, const Quad *phi)
{
    if (has_byte_lanes(plan))
        return refuse(plan, phi, "a value does not fit in a byte");
    for (MinMaxStep step; is_min_max_step(plan, value, phi, &step); value = step.kept) {
        VEC_PUSH(plan_arena(plan), &plan->widened, value->def);
        if (phi->type == TYPE_REAL && may_be_negative_zero(plan, step.candidate, 0))
            plan->can_exit_early = plan->has_zero_hazard = true;
        if (!can_widen(plan, step.candidate, phi))
            return false;
    }
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (!can_keep_min_max(plan, alternatives.items[i], phi))
            return false;
    return alternatives.count == 0 || can_choose(plan, value->def);
}

/* A round of guessing one carry would need the rounds of another, or the steps of a prefix. A wrong
 * guess may lead a lane anywhere, so its loads count as speculative. */
static bool can_guess(VectorPlan *plan, Value *next, const Quad *phi)
{
    if (count_recurrences(plan, CARRY) + count_recurrences(plan, PREFIX_RECURRENCE) > 1)
        return refuse(plan, phi, "each iteration needs a result of the one before");
    plan->can_exit_early = true;
    return can_widen(plan, phi->result, phi) && can_widen(plan, next, phi);
}

static bool can_compute_next(VectorPlan *plan, const Recurrence *recurrence)
{
    const Quad *phi = recurrence->phi;
    Value *next = resolved(plan, next_value(plan->loop, phi));
    switch (recurrence->kind) {
    case SUM_REDUCTION:
        /* Bytes cannot hold a sum, but lanes that add 0 or 1 can be counted. */
        if (has_byte_lanes(plan) && greatest(plan, next, phi, 0) > 1)
            return refuse(plan, phi, "a value does not fit in a byte");
        return can_trace(plan, next, recurrence, &(Map){0});
    case ORDERED_SUM:
    case MODULAR_SUM:
        return !has_byte_lanes(plan) && can_trace(plan, next, recurrence, &(Map){0});
    case CARRY:
        return can_guess(plan, next, phi);
    case MIN_MAX_REDUCTION:
        return can_keep_min_max(plan, next, phi);
    case FIRST_ORDER_RECURRENCE:
        return can_widen(plan, phi->result, phi);
    case PREFIX_RECURRENCE:
        return can_widen(plan, phi->result, phi) &&
               (!recurrence->prefix->is_guess || can_widen(plan, next, phi));
    default:
        return true;
    }
}

/* ---- Early exits ---- */

static bool can_see_update(VectorPlan *plan, const Recurrence *recurrence)
{
    const Quad *phi = recurrence->phi;
    Value *next = resolved(plan, next_value(plan->loop, phi));
    if (recurrence->kind != CONDITIONAL_UPDATE || next == phi->result)
        return true;
    MemoryReference *element = recurrence->reload ? reference_of(plan, recurrence->reload) : NULL;
    if (element)
        element->is_read = element->is_safe_in_all_lanes = true;
    if (recurrence->reload)
        return element || refuse(plan, phi, "it reaches too many different elements");
    plan->can_exit_early = plan->has_rare_path = true;
    return phi->type == TYPE_BOOLEAN ? can_widen(plan, next, phi)
                                     : can_trace(plan, next, recurrence, &(Map){0});
}

/* In lanes of a byte, `chr(ord(c) - 32)` is checked on c. */
static bool can_check_lanes(VectorPlan *plan, const Quad *check)
{
    if (check->op != OP_CHECK_CHAR)
        return can_mask_block(plan, check->block) && can_test(plan, arg(check, 0), check);
    Offset code = offset_of(resolved(plan, arg(check, 0)));
    if (has_byte_lanes(plan) && (code.amount <= -UNBOUNDED || code.amount >= UNBOUNDED))
        return refuse(plan, check, "a value does not fit in a byte");
    return can_mask_block(plan, check->block) && can_test(plan, code.base, check);
}

static bool can_test_early_exits(VectorPlan *plan)
{
    plan->has_rare_path = plan->early_exits.count + plan->silent_stores.count > 0;
    plan->can_exit_early = plan->has_rare_path || plan->lane_checks.count > 0;
    for (int i = 0; i < plan->early_exits.count; i++)
        if (!can_mask_edge(plan, plan->early_exits.items[i]))
            return false;
    for (int i = 0; i < plan->silent_stores.count; i++) {
        reference_of(plan, plan->silent_stores.items[i])->is_read = true;
        if (!can_store(plan, plan->silent_stores.items[i]))
            return false;
    }
    for (int i = 0; i < plan->lane_checks.count; i++)
        if (!can_check_lanes(plan, plan->lane_checks.items[i]))
            return false;
    for (int i = 0; i < plan->recurrences.count; i++)
        if (!can_see_update(plan, &plan->recurrences.items[i]))
            return false;
    return true;
}

static bool reads_array(const VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++)
        if (plan->references.items[i]->is_read && plan->references.items[i]->stride != STRIDE_ZERO)
            return true;
    return false;
}

/* A test of nothing but counters follows a pattern, which the processor predicts. */
static bool rare_path_tests_data(VectorPlan *plan, bool tests_array)
{
    return !plan->has_rare_path || tests_array || is_trial_division(plan) ||
           refuse(plan, plan->loop->header->last,
                  "an `if` that cannot be vectorised tests no array");
}

/* ---- The whole ---- */

static bool can_have_effects(VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++) {
        QuadVec accesses = plan->references.items[i]->accesses;
        for (int j = 0; plan->references.items[i]->is_stored && j < accesses.count; j++)
            if (accesses.items[j]->op == OP_STORE && !can_store(plan, accesses.items[j]))
                return false;
    }
    for (int i = 0; i < plan->recurrences.count; i++)
        if (!can_compute_next(plan, &plan->recurrences.items[i]))
            return false;
    return true;
}

/* Lanes of a byte are for loops over bytes alone, all in one direction. */
static bool lanes_suit_references(VectorPlan *plan)
{
    bool has_bytes = false;
    for (int i = 0; has_byte_lanes(plan) && i < plan->references.count; i++) {
        const MemoryReference *reference = plan->references.items[i];
        if (!reference->is_read && !reference->is_stored)
            continue;
        has_bytes = true;
        if (type_size(reference->type) > 1 ||
            reference->stride == (plan->is_downward ? STRIDE_UP : STRIDE_DOWN))
            return false;
    }
    return has_bytes || !has_byte_lanes(plan);
}

static bool has_counted_exit(VectorPlan *plan)
{
    for (int i = 0; i < plan->range_tests.count; i++)
        if (!plan->range_tests.items[i].is_tested_once && plan_counter(plan))
            return true;
    return false;
}

static bool has_variable_divisor(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (divides_by_variable(quad))
                return true;
    return false;
}

/* The skeletons need a limit for some counter. `while d * d <= n` is an early exit and gives none,
 * so trial division gets the one beyond which vectors could not divide anyway. */
static bool find_limit(VectorPlan *plan)
{
    if (has_counted_exit(plan))
        return true;
    const Recurrence *counter = plan_counter(plan);
    if (!counter || plan->references.count > 0 || !has_variable_divisor(plan->loop) ||
        constant_step(form_of(plan, counter->phi->result)) < 0)
        return refuse(plan, plan->loop->header->last,
                      "it has no counter that moves by a constant step towards a fixed limit");
    RangeTest limit = {counter->phi->result, REL_LT,
                       .bound = {.constant = INT64_C(1) << QUOTIENT_BITS}};
    VEC_PUSH(plan_arena(plan), &plan->range_tests, limit);
    return true;
}

/* Without its bounds check, a scan gets its limit from the proof that its loads are safe. */
static bool may_get_limit(const VectorPlan *plan)
{
    return plan_counter(plan) && plan->references.count > 0;
}

static bool may_be_wrong(const VectorPlan *plan)
{
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Prefix *prefix = plan->recurrences.items[i].prefix;
        if (prefix && may_be_inexact(prefix))
            return true;
    }
    return count_recurrences(plan, MODULAR_SUM) > 0;
}

static bool try_attempt(VectorPlan *plan, LoopWork *work, Attempt attempt)
{
    *plan = (VectorPlan){.work = work, .loop = work->loop, .attempt = attempt};
    bool is_legal = find_region(plan) && classify_recurrences(plan) && find_references(plan) &&
                    take_checks(plan) && (may_get_limit(plan) || find_limit(plan)) &&
                    can_test_early_exits(plan);
    bool tests_array = reads_array(plan);
    /* One prefix may load its operands under a mask from another, which is wrong in a lane that
     * will exit. */
    plan->can_exit_early |= count_recurrences(plan, PREFIX_RECURRENCE) > 1;
    is_legal = is_legal && can_have_effects(plan) && rare_path_tests_data(plan, tests_array) &&
               lanes_suit_references(plan) && references_are_safe(plan) && find_limit(plan) &&
               test_dependences(plan);
    /* A lane of a prefix or a modular sum exits early if it might be wrong. The scalar loop then
     * still runs the whole group, so that exit makes no load speculative. Hence it is noted only
     * now, after references_are_safe. */
    plan->can_exit_early |= may_be_wrong(plan);
    if (is_legal)
        choose_skeleton(plan);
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
static bool avoid_culprit(const VectorPlan *plan, Attempt *attempt)
{
    const Quad *culprit = plan->culprit;
    const Recurrence *recurrence = culprit->result ? recurrence_of(plan, culprit->result) : NULL;
    SmallSet before = attempt->excluded;
    if (recurrence && (is_sum_kind(recurrence->kind) || recurrence->kind == MIN_MAX_REDUCTION)) {
        attempt->demoted |= UINT64_C(1) << (recurrence - plan->recurrences.items);
        return true;
    }
    attempt->excluded |= conditional_effects(plan->loop);
    if (!runs_every_iteration(plan->loop, culprit->block))
        attempt->excluded |= block_bit(plan->loop, culprit->block);
    return attempt->excluded != before;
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

bool make_plan(VectorPlan *plan, LoopWork *work)
{
    const Loop *loop = work->loop;
    if (loop->block_count > MAX_BLOCKS ||
        loop_size(loop) > threshold(work->context, PARAM_VECTOR_MAX_SIZE))
        return refuse(plan, loop->header->last, "it is too long");
    if (loop->has_irregular_cycle)
        return refuse(plan, loop->header->last, "`goto` makes another cycle inside it");
    Attempt attempt = {.excluded = inner_loops(loop)};
    VectorPlan first = {0};
    bool is_last = false;
    Attempt slow = {.lanes = TYPE_INTEGER4}; /* until one is legal but too slow */
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        attempt.lanes = TYPE_BYTE32;
        if (loop_touches_bytes(loop) && try_attempt(plan, work, attempt))
            return true;
        attempt.lanes = TYPE_INTEGER4;
        if (try_attempt(plan, work, attempt))
            return true;
        if (i == 0)
            first = *plan;
        if (plan->is_too_slow && slow.lanes == TYPE_INTEGER4)
            slow = (Attempt){TYPE_INTEGER8, attempt.excluded, attempt.demoted};
        /* The next attempt would take each new minimum for rare, and those of a table are not. */
        is_last = plan->is_too_slow && count_recurrences(plan, PREFIX_RECURRENCE) > 0;
        if (is_last || !avoid_culprit(plan, &attempt))
            break;
    }
    const PassContext *context = work->context;
    if (slow.lanes == TYPE_INTEGER8 && (is_last || !context->is_early) &&
        longest_vector(context->march) == LONG_VECTOR && try_attempt(plan, work, slow))
        return true;
    return refuse(plan, first.culprit, first.reason);
}

const VectorPlan *plan_long_vectors(const VectorPlan *plan)
{
    VectorPlan *longer = NEW(plan_arena(plan), VectorPlan);
    Attempt attempt = plan->attempt;
    attempt.lanes = has_byte_lanes(plan) ? TYPE_BYTE64 : TYPE_INTEGER8;
    return try_attempt(longer, plan->work, attempt) ? longer : NULL;
}
