/* Instructions for comparisons, branches, selects and run-time checks.
 *
 * A comparison is made again wherever its outcome is needed, since the flags do not last:
 *
 *     $1 := x < y;  z := a if $1, else b    =>    cmp x, y;  mov z, b;  cmovl z, a
 *
 * Only copies, which leave the flags alone, may come between the two. */
#include "codegen/x86/select/selector.h"

#include "ir/cfg.h"
#include "opt/analysis/match.h"
#include "opt/analysis/range_arithmetic.h"

#define TWO_TO_THE_63 INT64_C(0x43e0000000000000) /* as the bits of a real */

typedef struct {
    Relation relation;
    const Value *x, *y;
    bool is_negated;
} Comparison;

static Comparison comparison_of(const Quad *quad)
{
    return (Comparison){quad->relation, arg(quad, 0), arg(quad, 1), false};
}

static Comparison swapped(Comparison test)
{
    return (Comparison){relation_swapped(test.relation), test.y, test.x, test.is_negated};
}

static bool is_equality(Comparison test)
{
    return test.relation == REL_EQ || test.relation == REL_NE;
}

static bool is_real_comparison(Comparison test)
{
    return test.x->type == TYPE_REAL;
}

/* The comparison that gave the boolean, if it is near; else `boolean <> false`. */
static Comparison truth_of(const Selector *selector, const Value *boolean)
{
    const Quad *negation = absorbable(selector, boolean, OP_NOT);
    if (negation)
        boolean = arg(negation, 0);
    const Quad *compare = absorbable(selector, boolean, OP_COMPARE);
    Comparison test = {REL_NE, boolean, constant_boolean(selector->source->program, false), false};
    if (compare && (compare->block == selector->at.block->source || has_one_use(boolean)))
        test = comparison_of(compare);
    test.is_negated = negation != NULL;
    return test;
}

/* ---- Setting the flags ---- */

/* NaN sets "below" and "equal", so only "above" tells an order. */
static Condition compare_reals(Selector *selector, Comparison test)
{
    static const Condition conditions[REL_COUNT] = {
        [REL_EQ] = CC_REAL_E, [REL_NE] = CC_REAL_NE, [REL_GT] = CC_A, [REL_GE] = CC_AE};
    if (test.relation == REL_LT || test.relation == REL_LE)
        test = swapped(test);
    Operand x = value_register(selector, test.x);
    put2(&selector->at, X_UCOMISD, x, value_operand(selector, test.y, MAY_BE_MEMORY));
    return conditions[test.relation];
}

static bool is_zero(const Value *value)
{
    return is_constant(value) && value->constant.integer == 0;
}

/* (x and y) = 0 */
static bool test_bits(Selector *selector, Comparison test)
{
    const Quad *both = absorbable(selector, test.x, OP_AND);
    if (!both || !has_one_use(test.x) || !is_zero(test.y) || !is_equality(test))
        return false;
    Operand x = value_register(selector, arg(both, 0));
    put2(&selector->at, X_TEST, x, value_operand(selector, arg(both, 1), MAY_BE_IMMEDIATE));
    return true;
}

static Condition compare_integers(Selector *selector, Comparison test)
{
    static const Condition of_signed[REL_COUNT] = {CC_E, CC_NE, CC_L, CC_LE, CC_G, CC_GE};
    static const Condition of_unsigned[REL_COUNT] = {CC_E, CC_NE, CC_B, CC_BE, CC_A, CC_AE};
    if (is_variable(test.y) && (!is_variable(test.x) || absorbable_load(selector, test.y)))
        test = swapped(test);
    if (test_bits(selector, test))
        return of_signed[test.relation];

    const Quad *load = absorbable_load(selector, test.x);
    if (load && load->size == 1) {
        Operand byte = pointed_memory(selector, arg(load, 0));
        Operand y = value_operand(selector, test.y, MAY_BE_IMMEDIATE);
        put2(&selector->at, X_CMP, byte, y)->size = 1;
        return of_unsigned[test.relation];
    }
    Operand x = value_operand(selector, test.x, MAY_BE_MEMORY);
    Instr *instr = put2(&selector->at, X_CMP, x, value_operand(selector, test.y, MAY_BE_IMMEDIATE));
    if (type_size(test.x->type) == 1)
        instr->size = 4;
    return of_signed[test.relation];
}

/* Returns the condition under which the comparison holds. */
static Condition set_flags(Selector *selector, Comparison test)
{
    Condition condition =
        is_real_comparison(test) ? compare_reals(selector, test) : compare_integers(selector, test);
    return test.is_negated ? condition_negated(condition) : condition;
}

/* All ones if the comparison of reals holds, else zero; `is_negated` is left to the caller. */
static Operand comparison_mask(Selector *selector, Comparison test)
{
    static const InstrOp instructions[REL_COUNT] = {
        [REL_EQ] = X_CMPEQSD, [REL_NE] = X_CMPNEQSD, [REL_LT] = X_CMPLTSD, [REL_LE] = X_CMPLESD};
    if (test.relation == REL_GT || test.relation == REL_GE)
        test = swapped(test);
    Operand mask = fresh_register(selector, KIND_REAL);
    select_binary(selector, instructions[test.relation], mask, test.x, test.y);
    return mask;
}

static Operand bits_of_real(Selector *selector, Operand real)
{
    Operand bits = fresh_register(selector, KIND_INTEGER);
    put2(&selector->at, X_MOVQ_FROM_SSE, bits, real);
    return bits;
}

/* Like set_flags, for instructions that can ask only one question of the flags. */
static Condition set_simple_flags(Selector *selector, Comparison test)
{
    if (!is_real_comparison(test) || !is_equality(test))
        return set_flags(selector, test);
    Operand mask = bits_of_real(selector, comparison_mask(selector, test));
    put2(&selector->at, X_TEST, mask, mask);
    return test.is_negated ? CC_E : CC_NE;
}

void select_compare(Selector *selector, const Quad *quad, Operand result)
{
    Condition condition = set_simple_flags(selector, comparison_of(quad));
    put1(&selector->at, X_SET, result)->condition = condition;
}

/* ---- Range tests ----
 * `(x >= 1) and (x <= 8)` is two branches, but one comparison without sign decides it: x - 1 <= 7.
 * The first branch makes that comparison, and leaves the second nothing to decide. */

/* Exactly the values with which a branch on a small constant takes the edge, or FULL_RANGE. */
static Range range_along(const Edge *edge)
{
    const Quad *branch = edge->from->last;
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER || !is_constant(arg(branch, 1)) ||
        branch->relation == REL_EQ || branch->relation == REL_NE ||
        magnitude(arg(branch, 1)->constant.integer) > INT32_MAX / 4)
        return FULL_RANGE;
    int64_t bound = arg(branch, 1)->constant.integer;
    return range_where(FULL_RANGE, relation_along(edge), (Range){bound, bound});
}

static bool lead_to_the_same(const Edge *a, const Edge *b)
{
    for (const Quad *phi = a->to->first; a->to == b->to && phi->op == OP_PHI; phi = phi->next)
        if (arg(phi, a->index) != arg(phi, b->index))
            return false;
    return a->to == b->to;
}

typedef struct {
    Range range;
    int first_edge, second_edge; /* of each branch, the one that values in the range take */
} RangeTest;

/* Whether `second` is nothing but the other half of a range test that the block before begins. */
static bool ends_range_test(const Block *second, RangeTest *test)
{
    if (second->preds.count != 1 || second->first->op != OP_BRANCH)
        return false;
    const Edge *link = second->preds.items[0];
    const Block *first = link->from;
    if (first->last->op != OP_BRANCH || arg(first->last, 0) != arg(second->last, 0))
        return false;
    test->first_edge = link != first->succs.items[0];
    const Edge *out = first->succs.items[!test->first_edge];
    test->second_edge = successor(second, 0) == out->to;
    Range a = range_along(link), b = range_along(second->succs.items[test->second_edge]);
    test->range = range_intersection(a, b);
    return test->range.least != INT64_MIN && test->range.most != INT64_MAX &&
           !range_is_empty(test->range) &&
           lead_to_the_same(out, second->succs.items[!test->second_edge]);
}

/* No branch may belong to two range tests. */
static bool is_joined_to_previous(const Block *second, RangeTest *test)
{
    return ends_range_test(second, test) &&
           !ends_range_test(predecessor(second, 0), &(RangeTest){0});
}

static bool select_range_test(Selector *selector, const Quad *branch)
{
    RangeTest test;
    if (is_joined_to_previous(branch->block, &test)) {
        put1(&selector->at, X_DECIDED, immediate(test.second_edge));
        return true;
    }
    if (!is_joined_to_previous(successor(branch->block, 0), &test) &&
        !is_joined_to_previous(successor(branch->block, 1), &test))
        return false;
    Operand x = value_register(selector, arg(branch, 0));
    if (test.range.least != 0) {
        Operand moved = fresh_register(selector, KIND_INTEGER);
        put2(&selector->at, X_LEA, moved, at_sum(x.reg, NO_REGISTER, 1, -test.range.least));
        x = moved;
    }
    put2(&selector->at, X_CMP, x, immediate(test.range.most - test.range.least));
    put0(&selector->at, X_BRANCH)->condition = test.first_edge == 0 ? CC_BE : CC_A;
    return true;
}

/* ---- Branches ---- */

void select_branch(Selector *selector, const Quad *quad)
{
    if (selector->source->in_ssa && select_range_test(selector, quad))
        return;
    Comparison test = comparison_of(quad);
    if (test.x->type == TYPE_BOOLEAN && is_constant(test.y) && is_equality(test)) {
        bool wants_false = is_zero(test.y) == (test.relation == REL_EQ);
        test = truth_of(selector, test.x);
        test.is_negated ^= wants_false;
    }
    Condition condition = set_flags(selector, test);
    put0(&selector->at, X_BRANCH)->condition = condition;
}

/* ---- Selects ---- */

Relation extreme_relation(Relation relation, const Value *x, const Value *y, const Value *chosen,
                          const Value *otherwise)
{
    if (relation != REL_LT && relation != REL_GT)
        return REL_COUNT;
    if (x == chosen && y == otherwise)
        return relation;
    return y == chosen && x == otherwise ? relation_swapped(relation) : REL_COUNT;
}

static void choose_real_by_reals(Selector *selector, const Quad *quad, Operand result,
                                 Comparison test)
{
    const Value *chosen = arg(quad, test.is_negated), *otherwise = arg(quad, !test.is_negated);
    Relation extreme = extreme_relation(test.relation, test.x, test.y, chosen, otherwise);
    if (extreme != REL_COUNT) {
        select_binary(selector, extreme == REL_LT ? X_MINSD : X_MAXSD, result, chosen, otherwise);
        return;
    }
    Operand mask = comparison_mask(selector, test);
    Operand one = fresh_register(selector, KIND_REAL), other = fresh_register(selector, KIND_REAL);
    put3(&selector->at, X_ANDPS, one, value_register(selector, chosen), mask);
    put3(&selector->at, X_ANDNPS, other, mask, value_register(selector, otherwise));
    put3(&selector->at, X_ORPS, result, one, other);
}

/* There is no `cmov` for reals, so their bits go through general registers. */
static void choose_real_by_flags(Selector *selector, const Quad *quad, Operand result,
                                 Comparison test)
{
    Operand chosen = bits_of_real(selector, value_register(selector, arg(quad, 0)));
    Operand otherwise = bits_of_real(selector, value_register(selector, arg(quad, 1)));
    Operand bits = fresh_register(selector, KIND_INTEGER);
    Condition condition = set_flags(selector, test);
    put3(&selector->at, X_CMOV, bits, otherwise, chosen)->condition = condition;
    put2(&selector->at, X_MOVQ_TO_SSE, result, bits);
}

static void move_if(Selector *selector, Condition condition, const Quad *quad, Operand result)
{
    Operand chosen = value_register(selector, arg(quad, 0));
    Operand otherwise = value_register(selector, arg(quad, 1));
    put3(&selector->at, X_CMOV, result, otherwise, chosen)->condition = condition;
}

/* The select before `quad` can use the same flags. Comparing once for both lets the first of them
 * overwrite an operand of the comparison, as in `if a > b then a := a - b else b := b - a`. */
static bool follows_its_like(const Selector *selector, const Quad *quad)
{
    const Quad *prev = quad->prev;
    return selector->source->in_ssa && prev && prev->op == OP_SELECT && prev->type != TYPE_REAL &&
           arg(prev, 2) == arg(quad, 2);
}

const Quad *select_choice(Selector *selector, const Quad *quad, Operand result)
{
    Comparison test = truth_of(selector, arg(quad, 2));
    if (quad->type == TYPE_REAL) {
        if (is_real_comparison(test))
            choose_real_by_reals(selector, quad, result, test);
        else
            choose_real_by_flags(selector, quad, result, test);
        return quad;
    }
    const Quad *first = quad;
    while (follows_its_like(selector, first))
        first = first->prev;
    Condition condition = set_simple_flags(selector, test);
    for (const Quad *other = first; other != quad; other = other->next)
        move_if(selector, condition, other, value_register(selector, other->result));
    move_if(selector, condition, quad, result);
    return first;
}

/* ---- Checks ---- */

static void fail_if(Selector *selector, Condition condition, const Value *x, Operand y)
{
    Operand checked = value_operand(selector, x, is_memory(y) ? 0 : MAY_BE_MEMORY);
    put2(&selector->at, X_CHECK, checked, y)->condition = condition;
}

static void fail_if_real(Selector *selector, Condition condition, Operand x, int64_t bits)
{
    Operand limit = at_symbol(constant_symbol(selector->module, bits));
    put2(&selector->at, X_CHECK_REAL, x, limit)->condition = condition;
}

/* Without a sign, a negative index is above every length. expand.c tells from CC_BE that the index
 * comes second. */
static void check_bounds(Selector *selector, const Value *index, const Value *length)
{
    if (is_constant(index) && !is_constant(length))
        fail_if(selector, CC_BE, length, value_operand(selector, index, MAY_BE_IMMEDIATE));
    else
        fail_if(selector, CC_AE, index,
                value_operand(selector, length, MAY_BE_IMMEDIATE | MAY_BE_MEMORY));
}

void select_check(Selector *selector, const Quad *quad)
{
    const Value *x = arg(quad, 0);
    if (quad->op == OP_CHECK_BOUNDS) {
        check_bounds(selector, x, arg(quad, 1));
    } else if (quad->op == OP_CHECK_INTEGER) {
        Operand real = value_register(selector, x);
        fail_if_real(selector, CC_B, real, TWO_TO_THE_63 | INT64_MIN);
        fail_if_real(selector, CC_AE, real, TWO_TO_THE_63);
    } else if (quad->op == OP_CHECK_CHAR) {
        fail_if(selector, CC_A, x, immediate(UINT8_MAX));
    } else {
        fail_if(selector, quad->op == OP_CHECK_SIZE ? CC_LE : CC_E, x, immediate(0));
    }
}
