/* Division by a constant d as a product, which takes a fraction of the time (Granlund and
 * Montgomery).
 *
 * Take m = ceil(2^p / d), and let e = m * d - 2^p be what the rounding added. Then
 * floor(x * m / 2^p) is x div d for every x >= 0 with x * e < 2^p. For a negative x it is one too
 * small, which adding x's sign bit mends. */
#include "opt/classic/algebra/rules.h"

typedef struct {
    Site *site;
    int64_t divisor; /* at least 2 */
    bool may_be_negative;
    uint64_t largest; /* of the dividend's magnitude */
} Division;

typedef struct {
    Int128 multiplier;
    int shift;
} Reciprocal;

/* The one with the least shift, from `shift` up, that is exact for the dividend. It has at most 64
 * bits, since a shift of 63 + ceil(log2 d) always serves. */
static Reciprocal find_reciprocal(const Division *division, int shift)
{
    for (;; shift++) {
        Int128 power = (Int128)1 << shift;
        Int128 multiplier = power / division->divisor + 1;
        if ((multiplier * division->divisor - power) * division->largest < power)
            return (Reciprocal){multiplier, shift};
    }
}

static Value *emit_with(const Division *division, Opcode op, Value *x, int64_t constant)
{
    return emit_binary(&division->site->builder, op, x, integer(division->site, constant));
}

static Value *emit_on(const Division *division, Opcode op, Value *x, Value *y)
{
    return emit_binary(&division->site->builder, op, x, y);
}

/* A shift rounds down but `div` toward zero, so a negative dividend first gains d - 1. */
static Value *emit_biased(const Division *division)
{
    Value *x = division->site->x;
    if (!division->may_be_negative)
        return x;
    int bits = exact_log2(division->divisor);
    Value *sign = bits == 1 ? x : emit_with(division, OP_SHIFT_RIGHT, x, 63);
    return emit_on(division, OP_ADD, x,
                   emit_with(division, OP_SHIFT_RIGHT_UNSIGNED, sign, 64 - bits));
}

/* floor(x * m / 2^p), with a plain product if that cannot overflow. */
static Value *emit_scaled(const Division *division)
{
    Value *x = division->site->x;
    Reciprocal small = find_reciprocal(division, 1);
    if (small.shift < 64 && small.multiplier * division->largest <= INT64_MAX)
        return emit_with(division, OP_SHIFT_RIGHT,
                         emit_with(division, OP_MUL, x, (int64_t)small.multiplier), small.shift);
    Reciprocal wide = find_reciprocal(division, 64);
    Value *high =
        emit_with(division, division->may_be_negative ? OP_MUL_HIGH : OP_MUL_HIGH_UNSIGNED, x,
                  (int64_t)wide.multiplier);
    /* As a signed number, such a multiplier is 2^64 too small. */
    if (division->may_be_negative && wide.multiplier > INT64_MAX)
        high = emit_on(division, OP_ADD, high, x);
    return emit_with(division, OP_SHIFT_RIGHT, high, wide.shift - 64);
}

static Value *emit_quotient(const Division *division)
{
    int bits = exact_log2(division->divisor);
    if (bits > 0)
        return emit_with(division, OP_SHIFT_RIGHT, emit_biased(division), bits);
    Value *quotient = emit_scaled(division);
    if (!division->may_be_negative)
        return quotient;
    return emit_on(division, OP_SUB, quotient,
                   emit_with(division, OP_SHIFT_RIGHT, division->site->x, 63));
}

static Value *emit_remainder(const Division *division)
{
    Site *site = division->site;
    Value *x = site->x;
    int64_t divisor = division->divisor;
    if (exact_log2(divisor) > 0) {
        if (!division->may_be_negative)
            return emit_with(division, OP_AND, x, divisor - 1);
        return emit_on(division, OP_SUB, x,
                       emit_with(division, OP_AND, emit_biased(division), -divisor));
    }
    /* As in (a + b) mod d for two remainders, one subtraction at most is needed. */
    if (!division->may_be_negative && division->largest / 2 < (uint64_t)divisor) {
        Value *reduced = emit_with(division, OP_SUB, x, divisor);
        Value *is_small = emit_compare(&site->builder, REL_LT, x, integer(site, divisor));
        return emit_select(&site->builder, x, reduced, is_small);
    }
    return emit_on(division, OP_SUB, x,
                   emit_with(division, OP_MUL, emit_quotient(division), divisor));
}

Value *emit_natural_quotient(Site *site, uint64_t largest)
{
    return emit_quotient(&(Division){site, site->y->constant.integer, false, largest});
}

bool expand_division(Site *site, Range dividend)
{
    if (!is_constant(site->y))
        return false;
    int64_t written = site->y->constant.integer;
    if (written == INT64_MIN || magnitude(written) < 2)
        return false;
    Division division = {site, (int64_t)magnitude(written), dividend.least < 0,
                         MAX(magnitude(dividend.least), magnitude(dividend.most))};
    bool is_remainder = site->quad->op == OP_MOD;
    if (division.largest < (uint64_t)division.divisor)
        return becomes(site, is_remainder ? site->x : integer(site, 0),
                       "the dividend is always smaller than the divisor");
    bool is_power = exact_log2(division.divisor) > 0;
    if (site->context->level == LEVEL_S && (!is_power || division.may_be_negative))
        return false;
    if (!may_change(site->context, site->quad, "%s the place of the division%s",
                    is_power ? "shifts and masks take" : "a product takes",
                    division.may_be_negative ? "" : "; the dividend is never negative"))
        return false;
    if (is_remainder)
        return finish(site, emit_remainder(&division));
    Value *quotient = emit_quotient(&division);
    return finish(site, written < 0 ? emit_unary(&site->builder, OP_NEG, quotient) : quotient);
}
