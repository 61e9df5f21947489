/* The rules that algebra:early leaves out: those that need value ranges, which are costly to find,
 * and those that would hide a division from the analyses of other passes. */
#include "opt/classic/algebra/fast_paths.h"

enum {
    MAX_DIVISION_DISTANCE = 16 /* in quadruples, between a `div` and a `mod` that share work */
};

typedef struct {
    Quad *test;
    bool truth;
} DecidedTest;

typedef struct {
    PassContext *context;
    const Ranges *ranges; /* found when first needed */
    /* These change the branches, on which the ranges rest, and so are carried out last. */
    VEC(DecidedTest) tests;
    FastPaths fast_paths;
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

/* ---- Quotients and remainders ---- */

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
static bool share_division(Site *site, Quad *quotient)
{
    if (!may_apply(site, "x mod y = x - (x div y) * y, so one division serves both"))
        return false;
    if (!precedes(quotient, site->quad, MAX_DIVISION_DISTANCE)) {
        quad_set_arg(quotient, 0, site->x);
        quad_set_arg(quotient, 1, site->y);
        quad_insert(quotient, site->quad->block, site->quad);
    }
    Value *multiple = emit_binary(&site->builder, OP_MUL, quotient->result, site->y);
    return finish(site, emit_binary(&site->builder, OP_SUB, site->x, multiple));
}

/* By a constant, the two expansions will share their product anyway, unless a test parts them. */
static bool simplify_division(LateRules *rules, Site *site)
{
    bool is_remainder = site->quad->op == OP_MOD;
    if (is_remainder && !is_constant(site->y) && simplify_small_remainder(rules, site))
        return true;
    Range dividend = range_here(rules, site, site->x);
    Quad *quotient = is_remainder ? find_quotient_nearby(site) : NULL;
    if (quotient &&
        (!is_constant(site->y) || suits_fast_path(&rules->fast_paths, quotient, dividend)) &&
        share_division(site, quotient))
        return true;
    return plan_fast_path(&rules->fast_paths, site->quad, dividend) ||
           expand_division(site, dividend);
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

/* The test of a loop over digits then need not wait for the division, so the processor learns
 * sooner that it has guessed wrong. */
static bool test_dividend(LateRules *rules, Site *site)
{
    const Quad *division = defined_by(site->x, OP_DIV);
    if (!division || !is_integer(site->y, 0))
        return false;
    Value *x = operand(division, 0), *d = operand(division, 1);
    if (!is_constant(d) || d->constant.integer < 2 || exact_log2(d->constant.integer) > 0)
        return false;
    Relation relation = site->quad->relation;
    if (range_here(rules, site, x).least >= 0 && (relation == REL_EQ || relation == REL_NE))
        relation = relation == REL_NE ? REL_GT : REL_LE;
    if ((relation != REL_GT && relation != REL_LE) || !may_apply(site, "x div d > 0 when x >= d"))
        return false;
    site->quad->relation = relation == REL_GT ? REL_GE : REL_LT;
    quad_set_arg(site->quad, 0, x);
    quad_set_arg(site->quad, 1, d);
    return true;
}

/* A product with the inverse of an odd d takes each multiple k * d to k, and so, being one to one,
 * every other number beyond the largest k. The bias makes one comparison of -most <= k <= most. */
static bool test_divisibility(Site *site)
{
    const Quad *mod = defined_by(site->x, OP_MOD);
    Relation relation = site->quad->relation;
    if (!mod || mod->type != TYPE_INTEGER || !is_integer(site->y, 0) ||
        (relation != REL_EQ && relation != REL_NE) || !has_one_use(mod->result) ||
        !is_constant(operand(mod, 1)))
        return false;
    int64_t divisor = operand(mod, 1)->constant.integer;
    if (divisor < 3 || divisor % 2 == 0 || site->context->level == LEVEL_S ||
        !may_apply(site, "a product with the inverse of the divisor tells whether it divides"))
        return false;
    int64_t most = INT64_MAX / divisor;
    Value *product = emit_binary(&site->builder, OP_MUL, operand(mod, 0),
                                 integer(site, (int64_t)odd_inverse(divisor)));
    site->quad->relation = relation == REL_EQ ? REL_LE : REL_GT;
    quad_set_arg(site->quad, 0,
                 emit_binary(&site->builder, OP_ADD, product, integer(site, INT64_MIN + most)));
    quad_set_arg(site->quad, 1, integer(site, INT64_MIN + 2 * most));
    return true;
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
        return (quad->op == OP_BRANCH && test_dividend(rules, &site)) || test_divisibility(&site);
    default:
        return false;
    }
}

bool apply_late_rules(PassContext *context)
{
    LateRules rules = {context, .fast_paths = {.context = context}};
    bool changed = false;
    /* Backwards, so that a quadruple's operands are still as the ranges knew them. */
    for (Block *block = context->function->last_block; block; block = block->prev) {
        for (Quad *quad = block->last, *previous; quad; quad = previous) {
            previous = quad->prev;
            changed |= simplify_late(&rules, quad);
        }
    }
    add_fast_paths(&rules.fast_paths, rules.ranges);
    for (int i = 0; i < rules.tests.count; i++) {
        Site site = site_at(context, rules.tests.items[i].test);
        changed |= decide(&site, rules.tests.items[i].truth,
                          "the ranges of its operands decide this test");
    }
    return changed;
}
