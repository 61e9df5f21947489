/* The rules that wait for the end of the schedule: those that need value ranges, which are costly
 * to find, and those that would hide a division from the analyses of other passes. */
#include "opt/analysis/ranges.h"
#include "opt/classic/algebra/division.h"
#include "opt/classic/algebra/wrapped_sums.h"

/* How far apart, in quadruples, a `div` and a `mod` may be to share their work. */
enum {
    MAX_DIVISION_DISTANCE = 16
};

typedef struct {
    Quad *test;
    bool truth;
} Verdict;

typedef struct {
    Quad *remainder;
    Range dividend;
} WrappedSum;

typedef struct {
    PassContext *context;
    const Ranges *ranges; /* found when first needed */
    /* These change the branches, on which the ranges rest, and so are carried out last. */
    VEC(Verdict) verdicts;
    VEC(WrappedSum) sums;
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
    if (!is_wrapped_sum(site, dividend) ||
        !may_apply(site,
                   "such a sum is mostly below twice the divisor: a test spares the division"))
        return expand_division(site, dividend);
    VEC_PUSH(rules->context->arena, &rules->sums, ((WrappedSum){site->quad, dividend}));
    return true;
}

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

static void judge_comparison(LateRules *rules, const Site *site)
{
    Relation relation = site->quad->relation;
    if (site->quad->type != TYPE_INTEGER || rules->context->level < LEVEL_S)
        return;
    bool truth = proves(rules, site, site->x, relation, site->y);
    if (truth || proves(rules, site, site->x, relation_negated(relation), site->y))
        VEC_PUSH(rules->context->arena, &rules->verdicts, ((Verdict){site->quad, truth}));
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
        judge_comparison(rules, &site);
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
        WrappedSum sum = rules.sums.items[i];
        add_short_cut(sum.remainder, sum.dividend);
        Site site = site_at(context, sum.remainder);
        expand_division(&site, sum.dividend);
    }
    for (int i = 0; i < rules.verdicts.count; i++) {
        Site site = site_at(context, rules.verdicts.items[i].test);
        changed |= decide(&site, rules.verdicts.items[i].truth,
                          "the ranges of its operands decide this test");
    }
    return changed;
}
