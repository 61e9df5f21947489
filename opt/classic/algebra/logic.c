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
    return false;
}

/* ---- Selects: x if the condition holds, else y ---- */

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

/* `if x < 0 then x := -x`. Not for reals, whose two zeros are equal. */
static bool select_of_signs(Site *site, const Quad *compare)
{
    Value *x = site->x, *y = site->y, *left = operand(compare, 0), *right = operand(compare, 1);
    Relation relation = compare->relation;
    if (relation == REL_EQ || relation == REL_NE)
        return false;
    bool if_negative = relation == REL_LT || relation == REL_LE;
    Value *kept = if_negative ? y : x, *negated = if_negative ? x : y;
    return is_integer(right, 0) && left == kept && is_minus(negated, kept) &&
           becomes_unary(site, OP_ABS, kept, "this choice is the absolute value");
}

bool simplify_select(Site *site)
{
    Value *x = site->x, *y = site->y, *condition = operand(site->quad, 2);
    if (is_constant(condition))
        return becomes(site, condition->constant.integer ? x : y, "the condition is a constant");
    if (x == y)
        return becomes(site, x, "both choices are the same");
    if (defined_by(condition, OP_NOT))
        return may_apply(site, "the choices change places, and the `not` goes") &&
               finish(site, emit_select(&site->builder, y, x, operand(condition->def, 0)));
    if (x->type == TYPE_BOOLEAN)
        return select_of_booleans(site, condition);
    return x->type == TYPE_INTEGER &&
           (select_of_neighbours(site, condition) ||
            (defined_by(condition, OP_COMPARE) && select_of_signs(site, condition->def)));
}
