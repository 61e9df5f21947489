/* The rules that algebra:early leaves out: those that need value ranges, which are costly to find,
 * and those that would hide a division from the analyses of other passes. */
#include "opt/analysis/ranges.h"
#include "opt/classic/algebra/rules.h"

enum {
    MAX_DIVISION_DISTANCE = 16, /* in quadruples, between a `div` and a `mod` that share work */
    MAX_SUM_DEPTH = 3
};

typedef struct {
    Quad *test;
    bool truth;
} DecidedTest;

typedef struct {
    Quad *remainder;
    Range dividend;
} ModularSum;

typedef struct {
    PassContext *context;
    const Ranges *ranges; /* found when first needed */
    /* These change the branches, on which the ranges rest, and so are carried out last. */
    VEC(DecidedTest) tests;
    VEC(ModularSum) sums;
} LateRules;

static const Ranges *ranges_of(LateRules *rules)
{
    if (!rules->ranges)
        rules->ranges = ranges_find(rules->context->function, rules->context->arena);
    return rules->ranges;
}

static Range range_here(LateRules *rules, const Site *site, Value *value)
{
    return range_at(ranges_of(rules), value, site->quad);
}

static bool proves(LateRules *rules, const Site *site, Value *x, Relation relation, Value *y)
{
    return ranges_prove(ranges_of(rules), x, relation, y, site->quad);
}

/* ---- Modular sums ----
 * A sum such as `(ways[i] + ways[j]) mod m` or `(i + n - 1) mod n` nearly always lies below twice
 * the divisor, though no analysis can prove it. A run-time test, which the processor predicts, then
 * leaves one subtraction in place of a division. */

/* The terms of a sum, small constants apart. */
typedef struct {
    const Value *divisor;
    int added, subtracted;
    bool adds_divisor, has_product;
} Terms;

static void count_terms(Terms *terms, const Value *value, bool is_added, int depth)
{
    const Quad *def = value->def;
    if (value == terms->divisor && is_added) {
        terms->adds_divisor = true;
    } else if (def && (def->op == OP_ADD || def->op == OP_SUB) && depth < MAX_SUM_DEPTH) {
        count_terms(terms, operand(def, 0), is_added, depth + 1);
        count_terms(terms, operand(def, 1), is_added == (def->op == OP_ADD), depth + 1);
    } else if (!is_constant(value)) {
        *(is_added ? &terms->added : &terms->subtracted) += 1;
        terms->has_product |= def && def->op == OP_MUL;
    }
}

/* A small constant more likely picks a digit or tests a factor. Where the range settles the
 * question, expand_division needs no test. */
static bool is_worth_a_test(const Site *site, Range dividend)
{
    int64_t divisor = site->y->constant.integer;
    return divisor >= threshold(site->context, PARAM_ALGEBRA_MIN_MODULUS) &&
           exact_log2(divisor) < 0 && dividend.least / 2 < divisor &&
           (dividend.least < 0 || dividend.most / 2 >= divisor);
}

static bool is_modular_sum(const Site *site, Range dividend)
{
    if (site->quad->op != OP_MOD || site->context->level < LEVEL_2 ||
        (!defined_by(site->x, OP_ADD) && !defined_by(site->x, OP_SUB)) ||
        (is_constant(site->y) && !is_worth_a_test(site, dividend)))
        return false;
    Terms terms = {.divisor = site->y};
    count_terms(&terms, site->x, true, 0);
    return !terms.has_product && terms.added <= 2 && terms.subtracted <= terms.adds_divisor;
}

/* Ends the builder's block with a branch, and goes on in a new one if the condition holds. */
static void go_on_if(Builder *builder, Relation relation, Value *x, Value *y, Block *otherwise)
{
    Block *next = block_new(builder->block->function, builder->block);
    emit_branch(builder, relation, x, y, next, otherwise);
    builder->block = next;
}

/* Moves the `mod` to a block that runs only if the test fails. This splits the block, so those of
 * one block are best taken last first. With x and y not negative, x - y does not wrap around. */
static void add_fast_path(Quad *remainder, Range dividend)
{
    Value *x = operand(remainder, 0), *y = operand(remainder, 1);
    Builder builder = {.block = remainder->block, .pos = remainder->pos};
    Block *join = block_split_before(remainder->next);
    Block *slow = block_split_before(remainder);
    slow->is_cold = true;
    block_remove_terminator(builder.block);

    if (dividend.least < 0 || !is_constant(y)) {
        Value *signs = is_constant(y) ? x : emit_binary(&builder, OP_OR, x, y);
        go_on_if(&builder, REL_GE, signs, constant_integer(builder_program(&builder), 0), slow);
    }
    Value *reduced = emit_binary(&builder, OP_SUB, x, y);
    go_on_if(&builder, REL_LT, reduced, y, slow);
    Value *quick = emit_select(&builder, x, reduced, emit_compare(&builder, REL_LT, x, y));

    Quad *phi = phi_new(join, NULL, TYPE_INTEGER);
    replace_uses(remainder->result, phi->result);
    quad_set_arg(phi, 0, remainder->result);
    quad_set_arg(phi, emit_jump(&builder, join)->index, quick);
}

/* ---- Other quotients and remainders ---- */

/* An index that goes round, as in `(i + 1) mod n`, is at most n. */
static bool simplify_small_remainder(LateRules *rules, Site *site)
{
    Value *x = site->x, *y = site->y;
    if (range_here(rules, site, x).least < 0 || !proves(rules, site, x, REL_LE, y) ||
        !may_apply(site, "the dividend lies between 0 and the divisor, so a comparison will do"))
        return false;
    Value *is_small = emit_compare(&site->builder, REL_LT, x, y);
    return finish(site, emit_select(&site->builder, x, integer(site, 0), is_small));
}

static Quad *find_quotient_nearby(const Site *site)
{
    Quad *quad = site->quad;
    for (int i = 0; i < MAX_DIVISION_DISTANCE && quad->prev; i++)
        quad = quad->prev;
    for (int i = 0; quad && i < 2 * MAX_DIVISION_DISTANCE; i++, quad = quad->next)
        if (quad->op == OP_DIV && operand(quad, 0) == site->x && operand(quad, 1) == site->y)
            return quad;
    return NULL;
}

/* The check that guards the `mod` guards the `div` too, so that may move up to it. */
static bool share_division(Site *site)
{
    Quad *quotient = find_quotient_nearby(site);
    if (!quotient || !may_apply(site, "x mod y = x - (x div y) * y, so one division serves both"))
        return false;
    if (!precedes(quotient, site->quad, MAX_DIVISION_DISTANCE)) {
        quad_set_arg(quotient, 0, site->x);
        quad_set_arg(quotient, 1, site->y);
        quad_insert(quotient, site->quad->block, site->quad);
    }
    Value *multiple = emit_binary(&site->builder, OP_MUL, quotient->result, site->y);
    return finish(site, emit_binary(&site->builder, OP_SUB, site->x, multiple));
}

static bool simplify_division(LateRules *rules, Site *site)
{
    if (!is_constant(site->y)) {
        if (site->quad->op == OP_DIV)
            return false;
        if (simplify_small_remainder(rules, site) || share_division(site))
            return true;
    }
    Range dividend = range_here(rules, site, site->x);
    if (!is_modular_sum(site, dividend) ||
        !may_apply(site,
                   "such a sum is mostly below twice the divisor: a test spares the division"))
        return expand_division(site, dividend);
    VEC_PUSH(rules->context->arena, &rules->sums, ((ModularSum){site->quad, dividend}));
    return true;
}

/* ---- What a range makes needless ---- */

/* `x mod 2 = 1` has become a mask that takes in the sign bit. */
static bool drop_sign_from_mask(LateRules *rules, Site *site)
{
    return site->quad->type == TYPE_INTEGER && is_constant(site->y) &&
           site->y->constant.integer < INT32_MIN && range_here(rules, site, site->x).least >= 0 &&
           becomes_binary(site, OP_AND, site->x,
                          integer(site, site->y->constant.integer & INT64_MAX),
                          "the sign bit is known to be clear");
}

static bool drop_absolute(LateRules *rules, Site *site)
{
    return site->quad->type == TYPE_INTEGER && range_here(rules, site, site->x).least >= 0 &&
           becomes(site, site->x, "the operand of `abs` is never negative");
}

static bool drop_round_trip(LateRules *rules, Site *site)
{
    const Quad *chr = defined_by(site->x, OP_CHR);
    return chr && range_within(range_here(rules, site, operand(chr, 0)), (Range){0, UINT8_MAX}) &&
           becomes(site, operand(chr, 0), "ord(chr(n)) = n, for n from 0 to 255");
}

static void try_to_decide(LateRules *rules, const Site *site)
{
    Relation relation = site->quad->relation;
    if (site->quad->type != TYPE_INTEGER || rules->context->level < LEVEL_S)
        return;
    bool truth = proves(rules, site, site->x, relation, site->y);
    if (truth || proves(rules, site, site->x, relation_negated(relation), site->y))
        VEC_PUSH(rules->context->arena, &rules->tests, ((DecidedTest){site->quad, truth}));
}

static bool simplify_late(LateRules *rules, Quad *quad)
{
    Site site = site_at(rules->context, quad);
    switch (quad->op) {
    case OP_DIV:
    case OP_MOD:
        return simplify_division(rules, &site);
    case OP_AND:
        return drop_sign_from_mask(rules, &site);
    case OP_ABS:
        return drop_absolute(rules, &site);
    case OP_ORD:
        return drop_round_trip(rules, &site);
    case OP_COMPARE:
    case OP_BRANCH:
        try_to_decide(rules, &site);
        return false;
    default:
        return false;
    }
}

bool apply_late_rules(PassContext *context)
{
    LateRules rules = {.context = context};
    bool changed = false;
    /* Backwards, so that a quadruple's operands are still as the ranges knew them. */
    for (Block *block = context->function->last_block; block; block = block->prev) {
        for (Quad *quad = block->last, *previous; quad; quad = previous) {
            previous = quad->prev;
            changed |= simplify_late(&rules, quad);
        }
    }
    for (int i = 0; i < rules.sums.count; i++) {
        ModularSum sum = rules.sums.items[i];
        add_fast_path(sum.remainder, sum.dividend);
        Site site = site_at(context, sum.remainder);
        expand_division(&site, sum.dividend);
    }
    for (int i = 0; i < rules.tests.count; i++) {
        Site site = site_at(context, rules.tests.items[i].test);
        changed |= decide(&site, rules.tests.items[i].truth,
                          "the ranges of its operands decide this test");
    }
    return changed;
}
