/* Places and expressions.
 *
 *     p^[i] + 1    =>    check-nil, p
 *                        check-bounds, i, p.length
 *                        array, p, i, $1
 *                        :=, [$1], -, $2
 *                        +, $2, 1, $3
 *
 * An IR variable is its own value, with no copy. That is safe in `x + f()` because nothing but an
 * assignment in its own block can change it: a variable that f could reach lives in memory. */
#include "ir/lower/lowering.h"

#include "ir/arithmetic.h"

/* ---- Places ---- */

static Value *array_length(Lowering *lowering, Pair address, const DataType *array)
{
    return array->kind == KIND_ARRAY ? constant_integer(lowering->program, array->length)
                                     : address.length;
}

static Value *string_address(Lowering *lowering, const StringLiteral *string)
{
    Program *program = lowering->program;
    const char *bytes = arena_string(program->arena, string->bytes, string->size - 1);
    return string_new(program, "string", bytes, string->size)->address;
}

static Value *element_address(Lowering *lowering, const Expr *expr)
{
    Pair array = lower_place(lowering, expr->operand).at;
    Value *index = lower_expr(lowering, expr->index).value;
    Builder *builder = at(lowering, expr->pos);
    Value *length = array_length(lowering, array, expr->operand->type);
    emit_check(builder, OP_CHECK_BOUNDS, index, length);
    if (lowering->keeps_lengths)
        return emit_element(builder, array.value, index, expr->type->size, length);
    return emit_array(builder, array.value, index, expr->type->size);
}

Place lower_place(Lowering *lowering, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_STRING:
        return (Place){{.value = string_address(lowering, expr->literal.string)}, true};
    case EXPR_INDEX:
        return (Place){{.value = element_address(lowering, expr)}, true};
    case EXPR_DEREFERENCE: {
        Pair pointer = lower_expr(lowering, expr->operand);
        emit_check(at(lowering, expr->pos), OP_CHECK_NIL, pointer.value, NULL);
        return (Place){pointer, true};
    }
    default:
        at(lowering, expr->pos);
        return variable_place(lowering, expr->symbol);
    }
}

Pair lower_reference(Lowering *lowering, const Expr *place, const DataType *type)
{
    Pair address = lower_place(lowering, place).at;
    if (type->kind == KIND_OPEN_ARRAY)
        address.length = array_length(lowering, address, place->type);
    return address;
}

/* ---- Conversions ---- */

static Value *to_real(Lowering *lowering, Value *number)
{
    if (number->type == TYPE_REAL)
        return number;
    if (is_constant(number))
        return constant_real(lowering->program, (double)number->constant.integer);
    return emit_unary(&lowering->builder, OP_TO_REAL, number);
}

/* The length that a pointer to a sized array takes along. That of nil is always 0. */
static Value *opened_length(Lowering *lowering, const Expr *expr, Value *pointer)
{
    Program *program = lowering->program;
    Value *length = constant_integer(program, expr->type->element->length);
    if (expr->kind == EXPR_ADDRESS)
        return length;
    Builder *builder = &lowering->builder;
    Value *is_set = emit_compare(builder, REL_NE, pointer, constant_zero(program, TYPE_POINTER));
    return emit_select(builder, length, constant_integer(program, 0), is_set);
}

Pair lower_converted(Lowering *lowering, const Expr *expr, const DataType *type)
{
    if (expr->kind == EXPR_NIL)
        return zero_value(lowering, type);
    Pair pair = lower_expr(lowering, expr);
    at(lowering, expr->pos);
    if (type->kind == KIND_REAL)
        pair.value = to_real(lowering, pair.value);
    else if (is_open_pointer(type) && !pair.length)
        pair.length = opened_length(lowering, expr, pair.value);
    return pair;
}

/* ---- Operators ---- */

Comparison lower_comparison(Lowering *lowering, const Expr *chain)
{
    static const Relation relations[TOKEN_COUNT] = {
        [TOKEN_EQUAL] = REL_EQ,      [TOKEN_UNEQUAL] = REL_NE, [TOKEN_LESS] = REL_LT,
        [TOKEN_LESS_EQUAL] = REL_LE, [TOKEN_GREATER] = REL_GT, [TOKEN_GREATER_EQUAL] = REL_GE};
    Value *left = lower_expr(lowering, chain->operand).value;
    Value *right = lower_expr(lowering, chain->rest->expr).value;
    at(lowering, chain->pos);
    if (left->type != right->type) {
        left = to_real(lowering, left);
        right = to_real(lowering, right);
    }
    return (Comparison){relations[chain->op], left, right};
}

static Value *lower_arithmetic(Lowering *lowering, Value *left, const Operand *operand)
{
    static const Opcode opcodes[TOKEN_COUNT] = {
        [TOKEN_PLUS] = OP_ADD,     [TOKEN_MINUS] = OP_SUB, [TOKEN_STAR] = OP_MUL,
        [TOKEN_SLASH] = OP_DIVIDE, [TOKEN_DIV] = OP_DIV,   [TOKEN_MOD] = OP_MOD};
    Opcode op = opcodes[operand->op];
    Value *right = lower_expr(lowering, operand->expr).value;
    Builder *builder = at(lowering, operand->pos);
    if (op == OP_DIVIDE || left->type != right->type) {
        left = to_real(lowering, left);
        right = to_real(lowering, right);
    }
    if ((op == OP_DIV || op == OP_MOD) && (!is_constant(right) || is_integer(right, 0)))
        emit_check(builder, OP_CHECK_DIVISOR, right, NULL);
    return emit_binary(builder, op, left, right);
}

/* The value of an `and` or an `or`, from its jumping code. */
static Value *lower_truth(Lowering *lowering, const Expr *expr)
{
    Value *truth = variable_new(lowering->frame->function, NULL, TYPE_BOOLEAN);
    Target outcomes[2] = {0}, done = {0};
    lower_condition(lowering, expr, &outcomes[true], &outcomes[false]);
    for (int outcome = true; outcome >= false; outcome--) {
        if (!outcomes[outcome].block)
            continue;
        continue_at(lowering, &outcomes[outcome]);
        emit_copy(at(lowering, expr->pos), truth, constant_boolean(lowering->program, outcome));
        jump_to(lowering, &done);
    }
    continue_at(lowering, &done);
    return truth;
}

static Value *lower_chain(Lowering *lowering, const Expr *chain)
{
    if (chain->op == TOKEN_AND || chain->op == TOKEN_OR)
        return lower_truth(lowering, chain);
    if (token_is_comparison(chain->op)) {
        Comparison comparison = lower_comparison(lowering, chain);
        return emit_compare(&lowering->builder, comparison.relation, comparison.left,
                            comparison.right);
    }
    Value *value = lower_expr(lowering, chain->operand).value;
    for (const Operand *operand = chain->rest; operand; operand = operand->next)
        value = lower_arithmetic(lowering, value, operand);
    return value;
}

static Value *lower_prefix(Lowering *lowering, const Expr *expr)
{
    Value *value = lower_expr(lowering, expr->operand).value;
    if (expr->op == TOKEN_PLUS)
        return value;
    if (expr->op == TOKEN_MINUS && is_constant(value))
        return constant_of(lowering->program, value->type,
                           arithmetic_apply(OP_NEG, value->type, value->constant, (Scalar){0}));
    return emit_unary(at(lowering, expr->pos), expr->op == TOKEN_NOT ? OP_NOT : OP_NEG, value);
}

Pair lower_expr(Lowering *lowering, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_CHAR:
    case EXPR_BOOLEAN:
    case EXPR_NIL:
        return (Pair){.value = constant_of(lowering->program, scalar_type(expr->type),
                                           (Scalar){.integer = expr->literal.integer})};
    case EXPR_REAL:
        return (Pair){.value = constant_real(lowering->program, expr->literal.real)};
    case EXPR_CALL:
        return lower_call(lowering, expr);
    case EXPR_ADDRESS:
        return lower_place(lowering, expr->operand).at;
    case EXPR_PREFIX:
        return (Pair){.value = lower_prefix(lowering, expr)};
    case EXPR_CHAIN:
        return (Pair){.value = lower_chain(lowering, expr)};
    default:
        return load_place(lowering, lower_place(lowering, expr), expr->type);
    }
}
