/* Identities of conditions, in comparisons and in branches alike. A term may cross an equals sign,
 * but not a `<`: with wraparound, `x + 1 > x` can be false. */
#include "opt/classic/algebra/rules.h"

static bool compares_instead(Site *site, Relation relation, Value *x, Value *y, const char *law)
{
    if (!may_apply(site, law))
        return false;
    Quad *quad = site->quad;
    quad->relation = relation;
    quad->type = x->type;
    quad_set_arg(quad, 0, x);
    quad_set_arg(quad, 1, y);
    return true;
}

/* `b <> false` if `wanted`, else `b = false`. */
static bool tests_instead(Site *site, Value *boolean, bool wanted, const char *law)
{
    return compares_instead(site, wanted ? REL_NE : REL_EQ, boolean,
                            constant_boolean(site->context->program, false), law);
}

/* A branch on `x` being `wanted`. */
static bool simplify_boolean_branch(Site *site, bool wanted)
{
    Value *x = site->x;
    if (defined_by(x, OP_NOT))
        return tests_instead(site, operand(x->def, 0), !wanted, "the branch takes in the `not`");
    const Quad *compare = defined_by(x, OP_COMPARE);
    if (!compare)
        return site->y->constant.integer &&
               tests_instead(site, x, wanted, "a boolean is tested against false");
    if (!compares_instead(site, compare->relation, operand(compare, 0), operand(compare, 1),
                          "the branch makes the comparison itself"))
        return false;
    if (!wanted)
        branch_swap_edges(site->quad->block);
    return true;
}

static bool simplify_boolean_test(Site *site)
{
    bool wanted = (site->quad->relation == REL_EQ) == (site->y->constant.integer != 0);
    if (site->quad->op == OP_BRANCH)
        return simplify_boolean_branch(site, wanted);
    return wanted ? becomes(site, site->x, "(b = true) = b")
                  : becomes_unary(site, OP_NOT, site->x, "(b = false) = not b");
}

static bool simplify_ord_test(Site *site, Value *small)
{
    Relation relation = site->quad->relation;
    Scalar code = site->y->constant;
    if (code.integer < 0 || code.integer > (small->type == TYPE_CHAR ? UINT8_MAX : 1))
        return decide(site, relation == REL_NE, "`ord` never gives this number");
    return compares_instead(site, relation, small,
                            constant_of(site->context->program, small->type, code),
                            "the comparison needs no `ord`");
}

/* A remainder by 2^k is 0 when the low k bits are. It is some r > 0 when they are r and the sign
 * bit is clear. */
static bool test_remainder_by_mask(Site *site, const Quad *mod)
{
    Value *divisor = operand(mod, 1);
    int64_t remainder = site->y->constant.integer;
    if (!is_constant(divisor) || divisor->constant.integer < 2 || remainder < 0 ||
        exact_log2(divisor->constant.integer) < 0 ||
        !may_apply(site, "a mask tests the remainder by a power of two"))
        return false;
    int64_t mask = (divisor->constant.integer - 1) | (remainder > 0 ? INT64_MIN : 0);
    Value *bits = emit_binary(&site->builder, OP_AND, operand(mod, 0), integer(site, mask));
    quad_set_arg(site->quad, 0, bits);
    return true;
}

/* `x = c` or `x <> c` on integers. An x that others read is left alone: testing its operand would
 * only keep that alive longer. */
static bool simplify_equation(Site *site)
{
    Relation relation = site->quad->relation;
    Value *x = site->x;
    int64_t constant = site->y->constant.integer;
    if (defined_by(x, OP_ORD))
        return simplify_ord_test(site, operand(x->def, 0));
    if (!has_one_use(x))
        return false;
    if (defined_by(x, OP_MOD))
        return test_remainder_by_mask(site, x->def);
    Offset offset = offset_of(x);
    if (offset.base != x)
        return compares_instead(site, relation, offset.base,
                                integer(site, wrapping_sub(constant, offset.amount)),
                                "x + a = b when x = b - a");
    if (constant == 0 && (defined_by(x, OP_SUB) || defined_by(x, OP_XOR)))
        return compares_instead(site, relation, operand(x->def, 0), operand(x->def, 1),
                                "x - y = 0 when x = y");
    if (constant == 0 && (defined_by(x, OP_NEG) || defined_by(x, OP_ABS)))
        return compares_instead(site, relation, operand(x->def, 0), site->y,
                                "the sign does not matter beside 0");
    return false;
}

static bool is_never_nil(const Value *pointer)
{
    return pointer->kind == VALUE_ADDRESS || defined_by(pointer, OP_NEW);
}

static bool are_different(Value *x, Value *y)
{
    if (x->type == TYPE_POINTER)
        return (is_constant(y) && is_never_nil(x)) ||
               (x->kind == VALUE_ADDRESS && y->kind == VALUE_ADDRESS && x != y);
    Offset left = offset_of(x), right = offset_of(y);
    return left.base == right.base && left.amount != right.amount;
}

static bool are_ords_of_one_type(const Value *x, const Value *y)
{
    return defined_by(x, OP_ORD) && defined_by(y, OP_ORD) &&
           arg(x->def, 0)->type == arg(y->def, 0)->type;
}

static bool simplify_equality(Site *site)
{
    Value *x = site->x, *y = site->y;
    if (are_different(x, y))
        return decide(site, site->quad->relation == REL_NE, "these two are never equal");
    if (are_ords_of_one_type(x, y))
        return compares_instead(site, site->quad->relation, operand(x->def, 0), operand(y->def, 0),
                                "the comparison needs no `ord`");
    if (is_constant(y) && x->type == TYPE_BOOLEAN)
        return simplify_boolean_test(site);
    return is_constant(y) && x->type == TYPE_INTEGER && simplify_equation(site);
}

static bool holds_for(const Site *site, Scalar x, Scalar y)
{
    return relation_holds(site->quad->relation, site->x->type, x, y);
}

bool simplify_comparison(Site *site)
{
    Relation relation = site->quad->relation;
    Value *x = site->x, *y = site->y;
    if (is_constant(x) && is_constant(y))
        return decide(site, holds_for(site, x->constant, y->constant), "both sides are constants");
    if (is_constant(x))
        return compares_instead(site, relation_swapped(relation), y, x, "the constant moves right");
    if (x->type == TYPE_REAL) /* NaN is not even equal to itself */
        return false;
    if (x == y)
        return decide(site, holds_for(site, (Scalar){0}, (Scalar){0}), "both sides are the same");
    return (relation == REL_EQ || relation == REL_NE) && simplify_equality(site);
}
