/* Identities of integer arithmetic, and of addresses. Those of +, - and * are the laws of a ring,
 * which wraparound keeps. Laws of order, and most laws of `div`, it does not. */
#include "opt/analysis/implication.h"
#include "opt/classic/algebra/rules.h"

/* ---- Sums and differences ---- */

/* `x + c`, with `x - c` taken as `x + -c`. */
static bool simplify_offset(Site *site)
{
    int64_t written = site->y->constant.integer;
    int64_t amount = site->quad->op == OP_ADD ? written : wrapping_sub(0, written);
    if (amount == 0)
        return becomes(site, site->x, "x + 0 = x - 0 = x");
    Offset inner = offset_of(site->x);
    if (inner.base != site->x)
        return becomes_offset(site, inner.base, wrapping_add(inner.amount, amount),
                              "(x + a) + b = x + (a + b)");
    const Quad *difference = defined_by(site->x, OP_SUB);
    if (difference && is_constant(operand(difference, 0))) {
        int64_t sum = wrapping_add(operand(difference, 0)->constant.integer, amount);
        return becomes_binary(site, OP_SUB, integer(site, sum), operand(difference, 1),
                              "(a - x) + b = (a + b) - x");
    }
    return written < 0 && written != INT64_MIN &&
           becomes_offset(site, site->x, amount, "x + -a = x - a");
}

/* An integer seen as `base * factor`. */
typedef struct {
    Value *base;
    int64_t factor;
} Multiple;

/* A product that others read too is left whole, since taking it apart would save nothing. */
static Multiple multiple_of(Value *value)
{
    const Quad *product = defined_by(value, OP_MUL);
    if (product && has_one_use(value) && is_constant(operand(product, 1)))
        return (Multiple){operand(product, 0), operand(product, 1)->constant.integer};
    return (Multiple){value, 1};
}

static bool collect_multiples(Site *site)
{
    Multiple x = multiple_of(site->x), y = multiple_of(site->y);
    if (x.base != y.base || site->x == site->y)
        return false;
    int64_t factor = site->quad->op == OP_ADD ? wrapping_add(x.factor, y.factor)
                                              : wrapping_sub(x.factor, y.factor);
    return becomes_binary(site, OP_MUL, x.base, integer(site, factor), "x*a + x*b = x*(a + b)");
}

/* `x + y`, tried in both orders. */
static bool simplify_sum_with(Site *site, Value *x, Value *y)
{
    if (defined_by(y, OP_NEG))
        return becomes_binary(site, OP_SUB, x, operand(y->def, 0), "x + -y = x - y");
    if (defined_by(x, OP_SUB) && operand(x->def, 1) == y)
        return becomes(site, operand(x->def, 0), "(x - y) + y = x");
    return false;
}

static bool simplify_sum(Site *site)
{
    if (is_constant(site->y))
        return simplify_offset(site);
    return simplify_sum_with(site, site->x, site->y) || simplify_sum_with(site, site->y, site->x) ||
           collect_multiples(site);
}

/* The other operand if `sum` is an addition with `term` as an operand, else NULL. */
static Value *rest_of_sum(const Value *sum, const Value *term)
{
    if (defined_by(sum, OP_ADD))
        for (int i = 0; i < 2; i++)
            if (operand(sum->def, i) == term)
                return operand(sum->def, 1 - i);
    return NULL;
}

static bool cancel_in_difference(Site *site)
{
    Value *x = site->x, *y = site->y;
    Offset left = offset_of(x), right = offset_of(y);
    if (left.base == right.base)
        return becomes(site, integer(site, wrapping_sub(left.amount, right.amount)),
                       x == y ? "x - x = 0" : "(x + a) - (x + b) = a - b");
    if (rest_of_sum(x, y))
        return becomes(site, rest_of_sum(x, y), "(x + y) - y = x");
    if (rest_of_sum(y, x))
        return becomes_unary(site, OP_NEG, rest_of_sum(y, x), "x - (x + y) = -y");
    if (defined_by(y, OP_SUB) && operand(y->def, 0) == x)
        return becomes(site, operand(y->def, 1), "x - (x - y) = y");
    if (defined_by(x, OP_SUB) && operand(x->def, 0) == y)
        return becomes_unary(site, OP_NEG, operand(x->def, 1), "(x - y) - x = -y");
    return false;
}

static bool simplify_constant_minus(Site *site)
{
    int64_t minuend = site->x->constant.integer;
    if (minuend == 0)
        return becomes_unary(site, OP_NEG, site->y, "0 - x = -x");
    Offset inner = offset_of(site->y);
    if (inner.base != site->y)
        return becomes_binary(site, OP_SUB, integer(site, wrapping_sub(minuend, inner.amount)),
                              inner.base, "a - (x + b) = (a - b) - x");
    return false;
}

static bool simplify_difference(Site *site)
{
    if (is_constant(site->y))
        return simplify_offset(site);
    if (defined_by(site->y, OP_NEG))
        return becomes_binary(site, OP_ADD, site->x, operand(site->y->def, 0), "x - -y = x + y");
    return (is_constant(site->x) && simplify_constant_minus(site)) || cancel_in_difference(site) ||
           collect_multiples(site);
}

/* ---- Products, quotients and shifts ---- */

/* A product by a power of two stays a product: the loop passes understand it, and the back end
 * makes a shift or an address of it. */
static bool simplify_product(Site *site)
{
    Value *x = site->x, *y = site->y;
    if (!is_constant(y))
        return defined_by(x, OP_NEG) && defined_by(y, OP_NEG) &&
               becomes_binary(site, OP_MUL, operand(x->def, 0), operand(y->def, 0),
                              "-x * -y = x * y");
    int64_t factor = y->constant.integer;
    if (factor == 0)
        return becomes(site, y, "x * 0 = 0");
    if (factor == 1)
        return becomes(site, x, "x * 1 = x");
    if (factor == -1)
        return becomes_unary(site, OP_NEG, x, "x * -1 = -x");
    if (defined_by(x, OP_NEG))
        return becomes_binary(site, OP_MUL, operand(x->def, 0),
                              integer(site, wrapping_sub(0, factor)), "-x * a = x * -a");
    Multiple inner = multiple_of(x);
    return inner.base != x && becomes_binary(site, OP_MUL, inner.base,
                                             integer(site, wrapping_mul(inner.factor, factor)),
                                             "(x * a) * b = x * (a * b)");
}

/* As in `if x mod 2 = 0 then x := x div 2`: whether y is a power of two, and the only way into the
 * site's block is a test that `x mod y = 0`. That test has become a mask by now. */
static bool divides_exactly(const Site *site)
{
    const Block *block = site->quad->block;
    if (!is_constant(site->y) || site->y->constant.integer < 2 ||
        exact_log2(site->y->constant.integer) < 0 || block->preds.count != 1)
        return false;
    const Edge *edge = block->preds.items[0];
    const Quad *test = edge->from->last;
    const Quad *mask = test->op == OP_BRANCH ? defined_by(operand(test, 0), OP_AND) : NULL;
    return mask && operand(mask, 0) == site->x &&
           is_integer(operand(mask, 1), site->y->constant.integer - 1) &&
           orders_after(edge, mask->result, integer(site, 0)) == ORDER_EQUAL;
}

/* The check for a zero divisor is a quadruple of its own, and stays. */
static bool simplify_quotient(Site *site)
{
    Value *x = site->x, *y = site->y;
    if (is_integer(y, 1) || is_integer(x, 0))
        return becomes(site, x, is_integer(x, 0) ? "0 div x = 0" : "x div 1 = x");
    if (is_integer(y, -1))
        return becomes_unary(site, OP_NEG, x, "x div -1 = -x");
    if (x == y)
        return becomes(site, integer(site, 1), "x div x = 1");
    if (divides_exactly(site))
        return becomes_binary(site, OP_SHIFT_RIGHT, x,
                              integer(site, exact_log2(y->constant.integer)),
                              "the test has shown that nothing is left over, so a shift will do");
    int64_t product;
    if (defined_by(x, OP_DIV) && is_constant(y) && is_constant(operand(x->def, 1)) &&
        y->constant.integer > 0 && operand(x->def, 1)->constant.integer > 0 &&
        !__builtin_mul_overflow(operand(x->def, 1)->constant.integer, y->constant.integer,
                                &product))
        return becomes_binary(site, OP_DIV, operand(x->def, 0), integer(site, product),
                              "(x div a) div b = x div (a * b)");
    return false;
}

static bool simplify_remainder(Site *site)
{
    Value *x = site->x, *y = site->y;
    if (is_integer(y, 1) || is_integer(y, -1) || is_integer(x, 0) || x == y)
        return becomes(site, integer(site, 0), "this division leaves no remainder");
    if (defined_by(x, OP_MOD) && operand(x->def, 1) == y)
        return becomes(site, x, "(x mod y) mod y = x mod y");
    return is_constant(y) && y->constant.integer < 0 && y->constant.integer != INT64_MIN &&
           becomes_binary(site, OP_MOD, x, integer(site, -y->constant.integer),
                          "x mod -a = x mod a");
}

bool simplify_integer(Site *site)
{
    switch (site->quad->op) {
    case OP_ADD:
        return simplify_sum(site);
    case OP_SUB:
        return simplify_difference(site);
    case OP_MUL:
        return simplify_product(site);
    case OP_DIV:
        return simplify_quotient(site);
    case OP_MOD:
        return simplify_remainder(site);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return is_integer(site->y, 0) && becomes(site, site->x, "a shift by 0 does nothing");
    default:
        return false;
    }
}

/* ---- The address of an element, `x + y * size` ---- */

/* `m[2][3]` is one constant offset from `m`, counted in the inner elements where that works. */
static bool combine_offsets(Site *site, const Quad *row)
{
    int64_t size = site->quad->size;
    int64_t bytes = wrapping_add(wrapping_mul(operand(row, 1)->constant.integer, row->size),
                                 wrapping_mul(site->y->constant.integer, size));
    if (!may_apply(site, "two constant offsets make one"))
        return false;
    if (size == 0 || bytes % size != 0)
        size = 1;
    return finish(site,
                  emit_array(&site->builder, operand(row, 0), integer(site, bytes / size), size));
}

bool simplify_address(Site *site)
{
    if (is_integer(site->y, 0))
        return becomes(site, site->x, "element 0 lies at the array's own address");
    const Quad *row = defined_by(site->x, OP_ARRAY);
    return row && is_constant(site->y) && is_constant(operand(row, 1)) &&
           combine_offsets(site, row);
}
