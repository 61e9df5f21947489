/* Arithmetic on ranges. Bounds are first worked out in 128 bits, where nothing wraps. */
#include "opt/analysis/range_arithmetic.h"

#include "ir/arithmetic.h"

typedef struct {
    Int128 least, most;
} WideRange;

static WideRange spanning(Int128 a, Int128 b, Int128 c, Int128 d)
{
    return (WideRange){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static Int128 magnitude(Range x)
{
    return MAX(-(Int128)x.least, (Int128)x.most);
}

static WideRange product(Range x, Int128 least, Int128 most)
{
    return spanning(x.least * least, x.least * most, x.most * least, x.most * most);
}

static WideRange absolute(Range x)
{
    return (WideRange){MAX(MAX((Int128)x.least, -(Int128)x.most), 0), magnitude(x)};
}

/* A divisor is never 0, so where it can have either sign, 1 and -1 give the extremes. */
static WideRange quotient(Range x, Range y)
{
    if (y.least < 0 && y.most > 0)
        return (WideRange){-magnitude(x), magnitude(x)};
    Int128 least = y.least == 0 ? 1 : y.least, most = y.most == 0 ? -1 : y.most;
    return spanning(x.least / least, x.least / most, x.most / least, x.most / most);
}

/* It has the dividend's sign, is no larger than the dividend, and is smaller than the divisor. */
static WideRange remainder_of(Range x, Range y)
{
    Int128 limit = MAX(magnitude(y) - 1, 0);
    return (WideRange){MAX(MIN((Int128)x.least, 0), -limit), MIN(MAX((Int128)x.most, 0), limit)};
}

static WideRange bitwise(Opcode op, Range x, Range y, WideRange any)
{
    if (op == OP_AND && (x.least >= 0 || y.least >= 0))
        return (WideRange){0,
                           MIN(x.least >= 0 ? x.most : any.most, y.least >= 0 ? y.most : any.most)};
    if (x.least < 0 || y.least < 0)
        return any;
    Int128 ones = 0;
    while (ones < MAX(x.most, y.most))
        ones = 2 * ones + 1;
    return (WideRange){0, ones};
}

static WideRange shifted(Opcode op, Range x, Range y, WideRange any)
{
    if (y.least != y.most || y.least < 0 || y.least > 63)
        return any;
    int count = (int)y.least;
    if (op == OP_SHIFT_LEFT)
        return product(x, (Int128)1 << count, (Int128)1 << count);
    if (op == OP_SHIFT_RIGHT || x.least >= 0)
        return (WideRange){x.least >> count, x.most >> count};
    return (WideRange){0, (any.most - any.least) >> count};
}

static inline WideRange true_result(Opcode op, Range x, Range y, WideRange any)
{
    switch (op) {
    case OP_COPY:
        return (WideRange){x.least, x.most};
    case OP_ADD:
        return (WideRange){(Int128)x.least + y.least, (Int128)x.most + y.most};
    case OP_SUB:
        return (WideRange){(Int128)x.least - y.most, (Int128)x.most - y.least};
    case OP_MUL:
        return product(x, y.least, y.most);
    case OP_NEG:
        return product(x, -1, -1);
    case OP_ABS:
        return absolute(x);
    case OP_DIV:
        return quotient(x, y);
    case OP_MOD:
        return remainder_of(x, y);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return bitwise(op, x, y, any);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return shifted(op, x, y, any);
    default:
        return any;
    }
}

static bool fits(WideRange range, Range all)
{
    return range.least >= all.least && range.most <= all.most;
}

Range range_apply(Opcode op, Range x, Range y, Range all)
{
    if (range_is_empty(x) || range_is_empty(y))
        return EMPTY_RANGE;
    WideRange result = true_result(op, x, y, (WideRange){all.least, all.most});
    return fits(result, all) ? (Range){(int64_t)result.least, (int64_t)result.most} : all;
}

bool range_never_wraps(Opcode op, Range x, Range y, Range all)
{
    return range_is_empty(x) || range_is_empty(y) ||
           fits(true_result(op, x, y, (WideRange){all.least, all.most}), all);
}

Range range_where(Range x, Relation relation, Range y)
{
    if (range_is_empty(x) || range_is_empty(y))
        return EMPTY_RANGE;
    switch (relation) {
    case REL_EQ:
        return range_intersection(x, y);
    case REL_NE:
        if (y.least == y.most && y.least == x.least)
            return range_where(x, REL_GT, y);
        return y.least == y.most && y.most == x.most ? range_where(x, REL_LT, y) : x;
    case REL_LT:
        return y.most <= x.least ? EMPTY_RANGE : (Range){x.least, MIN(x.most, y.most - 1)};
    case REL_GT:
        return y.least >= x.most ? EMPTY_RANGE : (Range){MAX(x.least, y.least + 1), x.most};
    case REL_LE:
        return range_intersection(x, (Range){INT64_MIN, y.most});
    default:
        return range_intersection(x, (Range){y.least, INT64_MAX});
    }
}
