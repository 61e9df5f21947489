/* Recognising reductions and other recurrences: what one iteration hands to the next.
 *
 * Lanes run side by side, so none can wait for its neighbour's result. A recurrence can be
 * vectorised only if its operator lets the work be regrouped (a sum, a minimum), if the new value
 * does not depend on the old one, or if it seldom changes. This file goes by shape alone.
 * legality.c finds out if the partial results of a reduction are also read, which lanes cannot
 * supply. */
#include "opt/vector/plan.h"

#include "opt/analysis/speculation.h"
#include "opt/vector/carry.h"
#include "opt/vector/prefix.h"

enum {
    MAX_CHOICE_DEPTH = 3,
    MODULUS_BITS = 58 /* so that the remainders of all lanes can be added */
};

const Recurrence *recurrence_of(const VectorPlan *plan, const Value *value)
{
    for (int i = 0; i < plan->recurrences.count; i++)
        if (plan->recurrences.items[i].phi->result == value)
            return &plan->recurrences.items[i];
    return NULL;
}

int count_recurrences(const VectorPlan *plan, RecurrenceKind kind)
{
    int count = 0;
    for (int i = 0; i < plan->recurrences.count; i++)
        count += plan->recurrences.items[i].kind == kind;
    return count;
}

/* The quadruple that computes the value within an iteration, if there is one. */
static const Quad *computation_of(const VectorPlan *plan, const Value *value)
{
    const Quad *def = value->def;
    if (!def || !in_region(plan, def->block))
        return NULL;
    return def->op == OP_PHI && def->block == plan->loop->header ? NULL : def;
}

typedef struct {
    const VectorPlan *plan;
    const Quad *phi;
    bool follows_tests; /* a merge then depends on the branches before it, which make its mask */
    Map seen;
} Search;

static bool leads_to_phi(Search *search, Value *value)
{
    const Quad *def = computation_of(search->plan, value);
    if (!def || map_get(&search->seen, pointer_key(value)))
        return value == search->phi->result;
    map_put(plan_arena(search->plan), &search->seen, pointer_key(value), value);
    for (int i = 0; i < def->arg_count; i++)
        if (leads_to_phi(search, arg(def, i)))
            return true;
    if (!search->follows_tests || def->op != OP_PHI)
        return false;
    for (Block *const *block = search->plan->loop->blocks; *block != def->block; block++)
        for (int i = 0; i < (*block)->last->arg_count; i++)
            if (leads_to_phi(search, arg((*block)->last, i)))
                return true;
    return false;
}

bool depends_on_phi(const VectorPlan *plan, Value *value, const Quad *phi)
{
    return leads_to_phi(&(Search){plan, phi, .follows_tests = false}, value);
}

/* Whether the value is computed from the phi, or chosen by an `if` that is. */
static bool is_decided_by(const VectorPlan *plan, Value *value, const Quad *phi)
{
    return leads_to_phi(&(Search){plan, phi, .follows_tests = true}, value);
}

int sum_side(const VectorPlan *plan, const Quad *quad, const Quad *phi)
{
    return quad->op == OP_ADD && !depends_on_phi(plan, arg(quad, 0), phi);
}

const Recurrence *plan_counter(const VectorPlan *plan)
{
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        const Affine *form = form_of(plan, recurrence->phi->result);
        int64_t step = form && recurrence->phi->type == TYPE_INTEGER ? constant_step(form) : 0;
        if (step != 0 && step > -MAX_STEP && step < MAX_STEP)
            return recurrence;
    }
    return NULL;
}

static bool is_uniform_within(const VectorPlan *plan, Value *value, int depth)
{
    if (is_invariant(plan->loop, value))
        return true;
    const Recurrence *recurrence = recurrence_of(plan, value);
    if (recurrence)
        return recurrence->kind == CONDITIONAL_UPDATE;
    for (int i = 0; i < input_count(value->def); i++)
        if (depth == 0 || !is_uniform_within(plan, arg(value->def, i), depth - 1))
            return false;
    return quad_is_pure(value->def);
}

bool is_uniform(const VectorPlan *plan, Value *value)
{
    enum {
        MAX_DEPTH = 5
    };
    return is_uniform_within(plan, value, MAX_DEPTH);
}

ValueVec alternatives_of(const VectorPlan *plan, const Value *value)
{
    ValueVec alternatives = {0};
    const Quad *def = computation_of(plan, value);
    for (int i = 0; def && i < def->arg_count; i++)
        if (def->op == OP_PHI ? in_region(plan, predecessor(def->block, i))
                              : def->op == OP_SELECT && i < 2)
            VEC_PUSH(plan_arena(plan), &alternatives, resolved(plan, arg(def, i)));
    return alternatives;
}

/* ---- Shapes ---- */

/* Whether the value is the phi plus something, along every alternative, with no modulus taken. */
static bool adds_to(const VectorPlan *plan, Value *value, const Quad *phi, Map *proved)
{
    const Quad *def = computation_of(plan, value);
    if (!def || map_get(proved, pointer_key(value)))
        return def || value == phi->result;
    map_put(plan_arena(plan), proved, pointer_key(value), value);
    if (remainder_of(plan, value).dividend)
        return false;
    if (def->op == OP_ADD || def->op == OP_SUB)
        return adds_to(plan, resolved(plan, arg(def, sum_side(plan, def, phi))), phi, proved);
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (!adds_to(plan, alternatives.items[i], phi, proved))
            return false;
    return alternatives.count > 0;
}

/* Whether no way from the phi to the value, which adds to it, makes more than one addition. */
static bool adds_once(const VectorPlan *plan, Value *value, const Quad *phi, int depth)
{
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (depth == MAX_CHOICE_DEPTH || !adds_once(plan, alternatives.items[i], phi, depth + 1))
            return false;
    return alternatives.count > 0 || value == phi->result ||
           resolved(plan, arg(value->def, sum_side(plan, value->def, phi))) == phi->result;
}

static bool is_real_counter(const VectorPlan *plan, const Value *next, const Quad *phi)
{
    const Quad *def = computation_of(plan, next);
    if (phi->type != TYPE_REAL || !def || (def->op != OP_ADD && def->op != OP_SUB))
        return false;
    int side = sum_side(plan, def, phi);
    return operand(def, side) == phi->result && is_invariant(plan->loop, arg(def, 1 - side));
}

/* -x, x * -1, k - x and `not x` undo themselves. */
static bool is_flip_flop(const VectorPlan *plan, const Value *next, const Quad *phi)
{
    const Quad *def = computation_of(plan, next);
    if (def && def->op == OP_SUB)
        return phi->type == TYPE_INTEGER && is_invariant(plan->loop, arg(def, 0)) &&
               operand(def, 1) == phi->result;
    if (!def || operand(def, 0) != phi->result)
        return false;
    if (def->op != OP_MUL)
        return def->op == OP_NEG || def->op == OP_NOT;
    const Value *factor = operand(def, 1);
    return is_constant(factor) &&
           (phi->type == TYPE_REAL ? factor->constant.real == -1 : is_integer(factor, -1));
}

/* `taken` if the test holds, and else `other`. */
typedef struct {
    const Quad *test;
    Value *taken, *other;
} Choice;

/* A select, or the phi after a plain `if`. */
static bool is_choice(const VectorPlan *plan, const Value *value, Choice *choice)
{
    const Quad *def = computation_of(plan, value);
    ValueVec alternatives = alternatives_of(plan, value);
    if (alternatives.count != 2)
        return false;
    if (def->op == OP_SELECT) {
        *choice = (Choice){defined_by(resolved(plan, arg(def, 2)), OP_COMPARE),
                           alternatives.items[0], alternatives.items[1]};
        return choice->test;
    }
    const Block *head = if_that_ends_at(plan, def->block);
    if (!head)
        return false;
    const Quad *branch = head->last;
    const Edge *first = side_of(branch, def->block->preds.items[0]);
    bool first_if_true = first == branch->block->succs.items[0];
    *choice =
        (Choice){branch, alternatives.items[!first_if_true], alternatives.items[first_if_true]};
    return true;
}

Remainder remainder_of(const VectorPlan *plan, Value *value)
{
    const Quad *def = computation_of(plan, value);
    if (def && def->op == OP_MOD && is_constant(operand(def, 1)))
        return (Remainder){resolved(plan, arg(def, 0)), operand(def, 1)->constant.integer, false};
    Choice choice;
    if (!is_choice(plan, value, &choice) ||
        (choice.test->relation != REL_LT && choice.test->relation != REL_GE))
        return (Remainder){0};
    bool is_less = choice.test->relation == REL_LT;
    Value *dividend = is_less ? choice.taken : choice.other;
    Offset lowered = offset_of(is_less ? choice.other : choice.taken);
    if (lowered.base != dividend || resolved(plan, arg(choice.test, 0)) != dividend ||
        lowered.amount == INT64_MIN || !is_integer(operand(choice.test, 1), -lowered.amount))
        return (Remainder){0};
    return (Remainder){dividend, -lowered.amount, true};
}

/* Whether the value is the phi, or `(phi + something) mod modulus`, along every alternative. The
 * first such constant sets the modulus. */
static bool adds_modulo(const VectorPlan *plan, Value *value, Recurrence *sum, int depth)
{
    Remainder remainder = remainder_of(plan, value);
    if (remainder.dividend) {
        if (sum->modulus && sum->modulus != remainder.modulus)
            return false;
        sum->modulus = remainder.modulus;
        sum->subtracts_once |= remainder.subtracts_once;
        return sum->modulus > 0 && sum->modulus < INT64_C(1) << MODULUS_BITS &&
               adds_to(plan, remainder.dividend, sum->phi, &(Map){0});
    }
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (depth == MAX_CHOICE_DEPTH || !adds_modulo(plan, alternatives.items[i], sum, depth + 1))
            return false;
    return alternatives.count > 0 || value == sum->phi->result;
}

/* Of reals, only the plain form ignores a NaN, and keeps the first of two zeros. */
static bool picks_extreme(const VectorPlan *plan, Choice choice, const Quad *phi, MinMaxStep *step)
{
    Value *taken = choice.taken, *other = choice.other;
    Value *x = resolved(plan, arg(choice.test, 0)), *y = resolved(plan, arg(choice.test, 1));
    if (choice.test->relation == REL_EQ || choice.test->relation == REL_NE ||
        ((taken != x || other != y) && (taken != y || other != x)))
        return false;
    Relation wins = taken == x ? choice.test->relation : relation_swapped(choice.test->relation);
    bool takes_new = depends_on_phi(plan, other, phi);
    *step = (MinMaxStep){takes_new ? taken : other, takes_new ? other : taken,
                         wins == REL_LT || wins == REL_LE ? REL_LT : REL_GT};
    return phi->type == TYPE_INTEGER ||
           (phi->type == TYPE_REAL && takes_new && wins == step->relation);
}

bool is_min_max_step(const VectorPlan *plan, Value *value, const Quad *phi, MinMaxStep *step)
{
    Choice choice;
    return is_choice(plan, value, &choice) && picks_extreme(plan, choice, phi, step);
}

Value *added_to_min_max(const VectorPlan *plan, Value *value, const Quad *phi, MinMaxStep *step)
{
    Choice choice;
    if (!is_choice(plan, value, &choice))
        return NULL;
    const Quad *x = defined_by(choice.taken, OP_ADD), *y = defined_by(choice.other, OP_ADD);
    for (int i = 0; x && y && i < 4; i++) {
        Choice inner = {choice.test, resolved(plan, arg(x, i / 2)), resolved(plan, arg(y, i % 2))};
        Value *amount = resolved(plan, arg(x, 1 - i / 2));
        if (amount == resolved(plan, arg(y, 1 - i % 2)) && picks_extreme(plan, inner, phi, step))
            return amount;
    }
    return NULL;
}

/* Whether the value is the phi after steps that all go the same way. Those of integers may stand
 * under `if`s. */
static bool is_min_max(const VectorPlan *plan, Value *value, Recurrence *extreme, int depth)
{
    const Quad *phi = extreme->phi;
    for (MinMaxStep step; is_min_max_step(plan, value, phi, &step); value = step.kept) {
        if (extreme->wins != REL_EQ && extreme->wins != step.relation)
            return false;
        extreme->wins = step.relation;
    }
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (phi->type != TYPE_INTEGER || depth == MAX_CHOICE_DEPTH ||
            !is_min_max(plan, alternatives.items[i], extreme, depth + 1))
            return false;
    return alternatives.count > 0 || value == phi->result;
}

static bool can_stay(const VectorPlan *plan, Value *value, const Quad *phi, Map *seen)
{
    if (value == phi->result || map_get(seen, pointer_key(value)))
        return value == phi->result;
    map_put(plan_arena(plan), seen, pointer_key(value), value);
    ValueVec alternatives = alternatives_of(plan, value);
    for (int i = 0; i < alternatives.count; i++)
        if (can_stay(plan, alternatives.items[i], phi, seen))
            return true;
    return false;
}

/* If the phi starts as an element, and only changes by loading that again, returns such a load. */
static const Quad *find_reload(const VectorPlan *plan, Value *next, const Quad *phi)
{
    const Quad *first = defined_by(entry_value(plan->loop, phi), OP_LOAD), *reload = NULL;
    if (!first)
        return NULL;
    const Aliases *aliases = work_aliases(plan->work);
    Location element = location_of(aliases, first);
    if (!can_speculate(aliases, &element, loop_preheader(plan->loop)->last))
        return NULL;
    ValueVec alternatives = alternatives_of(plan, next);
    for (int i = 0; i < alternatives.count; i++) {
        if (alternatives.items[i] == phi->result)
            continue;
        reload = computation_of(plan, alternatives.items[i]);
        if (!reload || !quad_same_operator(reload, first) || arg(reload, 0) != arg(first, 0))
            return NULL;
    }
    return reload;
}

/* ---- Classifying ---- */

static bool is_prefix(const VectorPlan *plan, Recurrence *recurrence)
{
    recurrence->prefix = find_prefix(plan, recurrence->phi);
    return recurrence->prefix != NULL;
}

static bool is_carry(const VectorPlan *plan, Recurrence *recurrence)
{
    recurrence->rounds = carry_rounds(plan, recurrence->phi);
    return recurrence->rounds > 0;
}

static bool classify(VectorPlan *plan, Recurrence *recurrence, bool is_demoted)
{
    const Quad *phi = recurrence->phi;
    Value *next = resolved(plan, next_value(plan->loop, phi));
    bool is_number = phi->type == TYPE_INTEGER || phi->type == TYPE_REAL;
    bool is_sum = is_number && next != phi->result && adds_to(plan, next, phi, &(Map){0});
    bool may_reorder = phi->type != TYPE_REAL || plan->work->context->level == LEVEL_FAST;
    if (form_of(plan, phi->result))
        recurrence->kind = INDUCTION_VARIABLE;
    else if (!is_decided_by(plan, next, phi))
        recurrence->kind = FIRST_ORDER_RECURRENCE;
    else if (is_real_counter(plan, next, phi))
        recurrence->kind = REAL_COUNTER;
    else if (!is_demoted && adds_modulo(plan, next, recurrence, 0) && recurrence->modulus)
        recurrence->kind = MODULAR_SUM;
    else if (is_sum && may_reorder && !is_demoted)
        recurrence->kind = SUM_REDUCTION;
    else if (is_sum && !is_demoted && adds_once(plan, next, phi, 0))
        recurrence->kind = ORDERED_SUM;
    else if (is_flip_flop(plan, next, phi))
        recurrence->kind = FLIP_FLOP;
    else if (is_min_max(plan, next, recurrence, 0) && recurrence->wins != REL_EQ && !is_demoted)
        recurrence->kind = MIN_MAX_REDUCTION;
    else if (is_prefix(plan, recurrence))
        recurrence->kind = PREFIX_RECURRENCE;
    else if (phi->type == TYPE_BOOLEAN || can_stay(plan, next, phi, &(Map){0}))
        recurrence->kind = CONDITIONAL_UPDATE;
    else if (is_carry(plan, recurrence))
        recurrence->kind = CARRY;
    else if (is_sum && !may_reorder)
        return refuse(plan, phi, "a sum of reals must be added in order; -Ofast would allow it");
    else
        return refuse(plan, phi, "each iteration needs a result of the one before");
    if (recurrence->kind == CONDITIONAL_UPDATE)
        recurrence->reload = find_reload(plan, next, phi);
    return true;
}

bool classify_recurrences(VectorPlan *plan)
{
    for (Quad *phi = plan->loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        if (plan->recurrences.count == MAX_RECURRENCES)
            return refuse(plan, phi, "it changes too many variables");
        Recurrence recurrence = {.phi = phi, .wins = REL_EQ};
        if (!classify(plan, &recurrence, plan->attempt.demoted >> plan->recurrences.count & 1))
            return false;
        VEC_PUSH(plan_arena(plan), &plan->recurrences, recurrence);
    }
    return true;
}
