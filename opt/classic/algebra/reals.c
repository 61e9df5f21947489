/* The few identities that hold for every real, NaN, infinities and -0.0 included. `x + 0.0` is not
 * among them, since -0.0 + 0.0 is 0.0; nor are `x * 0.0` and `x - x`. */
#include "opt/classic/algebra/rules.h"

#include <math.h>

/* Constants exist once for each pattern of bits, so this tells the two zeros apart. */
static bool is_real(const Site *site, const Value *value, double real)
{
    return value == constant_real(site->context->program, real);
}

static bool simplify_sum_or_difference(Site *site)
{
    bool adds = site->quad->op == OP_ADD;
    if (is_real(site, site->y, adds ? -0.0 : 0.0))
        return becomes(site, site->x, "x - 0.0 = x");
    if (site->context->level == LEVEL_FAST && is_real(site, site->y, 0.0))
        return becomes(site, site->x, "x + 0.0 = x, but for the sign of zero");
    return defined_by(site->y, OP_NEG) &&
           becomes_binary(site, adds ? OP_SUB : OP_ADD, site->x, operand(site->y->def, 0),
                          adds ? "x + -y = x - y" : "x - -y = x + y");
}

static bool simplify_product(Site *site)
{
    if (is_real(site, site->y, 1.0))
        return becomes(site, site->x, "x * 1.0 = x");
    if (is_real(site, site->y, -1.0))
        return becomes_unary(site, OP_NEG, site->x, "x * -1.0 = -x");
    return is_real(site, site->y, 2.0) &&
           becomes_binary(site, OP_ADD, site->x, site->x, "x * 2.0 = x + x");
}

/* The reciprocal of a power of two is exact, so the product rounds as the quotient would. */
static bool multiply_by_reciprocal(Site *site)
{
    if (!is_constant(site->y))
        return false;
    double divisor = site->y->constant.real;
    int exponent;
    bool is_exact = fabs(frexp(divisor, &exponent)) == 0.5;
    if (!isnormal(divisor) || !isnormal(1 / divisor) ||
        (!is_exact && site->context->level != LEVEL_FAST))
        return false;
    return becomes_binary(site, OP_MUL, site->x, constant_real(site->context->program, 1 / divisor),
                          "x / a = x * (1 / a)");
}

bool simplify_real(Site *site)
{
    switch (site->quad->op) {
    case OP_ADD:
    case OP_SUB:
        return simplify_sum_or_difference(site);
    case OP_MUL:
        return simplify_product(site);
    case OP_DIVIDE:
        return multiply_by_reciprocal(site);
    default:
        return false;
    }
}
