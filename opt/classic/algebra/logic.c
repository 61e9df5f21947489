/* Identities of `and`, `or` and `xor`, on booleans and on the bits of integers, and of selects. */
#include "opt/classic/algebra/rules.h"

static bool simplify_with_constant(Site *site)
{
    Opcode op = site->quad->op;
    Type type = site->y->type;
    int64_t bits = site->y->constant.integer, all = type == TYPE_BOOLEAN ? 1 : -1;
    if (bits == (op == OP_AND ? all : 0))
        return becomes(site, site->x, "x and true = x or false = x");
    if (op != OP_XOR && bits == (op == OP_AND ? 0 : all))
        return becomes(site, site->y, op == OP_AND ? "x and false = false" : "x or true = true");
    if (type == TYPE_BOOLEAN)
        return becomes_unary(site, OP_NOT, site->x, "x xor true = not x");
    const Quad *inner = defined_by(site->x, op);
    if (!inner || !is_constant(operand(inner, 1)))
        return false;
    Scalar both = arithmetic_apply(op, type, operand(inner, 1)->constant, site->y->constant);
    return becomes_binary(site, op, operand(inner, 0), integer(site, both.integer),
                          "two masks make one");
}

static bool is_negation_of(const Value *negation, const Value *value)
{
    return defined_by(negation, OP_NOT) && operand(negation->def, 0) == value;
}

bool simplify_logic(Site *site)
{
    Program *program = site->context->program;
    Opcode op = site->quad->op;
    Value *x = site->x, *y = site->y;
    if (is_constant(y))
        return simplify_with_constant(site);
    if (x == y)
        return op == OP_XOR ? becomes(site, constant_zero(program, x->type), "x xor x = false")
                            : becomes(site, x, "x and x = x or x = x");
    if (is_negation_of(x, y) || is_negation_of(y, x))
        return becomes(site, constant_boolean(program, op != OP_AND),
                       "exactly one of x and not x is true");
    return false;
}

/* ---- Selects: x if the condition holds, else y ---- */

static bool becomes_select(Site *site, Value *x, Value *y, Value *condition, const char *law)
{
    return may_apply(site, law) && finish(site, emit_select(&site->builder, x, y, condition));
}

static bool select_of_booleans(Site *site, Value *condition)
{
    Value *x = site->x, *y = site->y;
    if ((!is_constant(x) && !is_constant(y)) ||
        !may_apply(site, "a choice with a boolean constant is an `and` or an `or`"))
        return false;
    Value *fixed = is_constant(x) ? x : y, *other = is_constant(x) ? y : x;
    bool truth = fixed->constant.integer;
    if ((fixed == x) != truth)
        condition = emit_unary(&site->builder, OP_NOT, condition);
    return finish(site, emit_binary(&site->builder, truth ? OP_OR : OP_AND, condition, other));
}

/* The choice between n + 1 and n, as in a conditional count, is n + ord(condition). */
static bool select_of_neighbours(Site *site, Value *condition)
{
    Value *x = site->x, *y = site->y;
    Offset from_x = offset_of(x), from_y = offset_of(y);
    Value *base = y;
    int64_t step = 0;
    if (is_constant(x) && is_constant(y)) {
        base = is_integer(x, 0) ? x : y;
        step = wrapping_sub((base == x ? y : x)->constant.integer, base->constant.integer);
    } else if (from_x.base == y) {
        step = from_x.amount;
    } else if (from_y.base == x) {
        base = x;
        step = from_y.amount;
    } else if (from_x.base == from_y.base) {
        step = wrapping_sub(from_x.amount, from_y.amount);
    }
    if (magnitude(step) != 1 || !may_apply(site, "the condition itself, as 0 or 1, is added"))
        return false;
    if (base == x)
        condition = emit_unary(&site->builder, OP_NOT, condition);
    Value *bit = emit_unary(&site->builder, OP_ORD, condition);
    return finish(site, emit_binary(&site->builder, step > 0 ? OP_ADD : OP_SUB, base, bit));
}

static bool is_minus(const Value *negative, const Value *value)
{
    return defined_by(negative, OP_NEG) && operand(negative->def, 0) == value;
}

/* Not for reals, whose two zeros are equal. */
static bool select_on_comparison(Site *site, const Quad *compare)
{
    Value *x = site->x, *y = site->y, *left = operand(compare, 0), *right = operand(compare, 1);
    Relation relation = compare->relation;
    if (relation == REL_EQ || relation == REL_NE)
        return ((left == x && right == y) || (left == y && right == x)) &&
               becomes(site, relation == REL_EQ ? y : x, "there is no choice between equals");
    bool if_negative = relation == REL_LT || relation == REL_LE;
    Value *kept = if_negative ? y : x, *negated = if_negative ? x : y;
    return is_integer(right, 0) && left == kept && is_minus(negated, kept) &&
           becomes_unary(site, OP_ABS, kept, "this choice is the absolute value");
}

static bool merge_nested_select(Site *site, Value *condition)
{
    const Quad *first = defined_by(site->x, OP_SELECT), *second = defined_by(site->y, OP_SELECT);
    const char *law = "the inner choice is on the same condition";
    if (first && operand(first, 2) == condition)
        return becomes_select(site, operand(first, 0), site->y, condition, law);
    if (second && operand(second, 2) == condition)
        return becomes_select(site, site->x, operand(second, 1), condition, law);
    return false;
}

bool simplify_select(Site *site)
{
    Value *x = site->x, *y = site->y, *condition = operand(site->quad, 2);
    if (is_constant(condition))
        return becomes(site, condition->constant.integer ? x : y, "the condition is a constant");
    if (x == y)
        return becomes(site, x, "both choices are the same");
    if (defined_by(condition, OP_NOT))
        return becomes_select(site, y, x, operand(condition->def, 0),
                              "the choices change places, and the `not` goes");
    if (x->type == TYPE_BOOLEAN && select_of_booleans(site, condition))
        return true;
    if (x->type == TYPE_INTEGER && select_of_neighbours(site, condition))
        return true;
    if (x->type != TYPE_REAL && defined_by(condition, OP_COMPARE) &&
        select_on_comparison(site, condition->def))
        return true;
    return merge_nested_select(site, condition);
}
