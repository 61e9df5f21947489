/* The rules for prefix and binary operators. */
#include "sema/checker.h"

bool is_integer_constant(const Expr *expr, int64_t *value)
{
    if (expr->kind == EXPR_INTEGER) {
        *value = expr->literal.integer;
        return true;
    }
    if ((expr->kind != EXPR_PREFIX && expr->kind != EXPR_CHAIN) || expr->type != &integer_type ||
        !is_integer_constant(expr->operand, value))
        return false;
    if (expr->kind == EXPR_PREFIX)
        return expr->op == TOKEN_PLUS || !__builtin_sub_overflow(0, *value, value);
    for (const Operand *each = expr->rest; each; each = each->next) {
        int64_t right;
        if (each->op == TOKEN_DIV || each->op == TOKEN_MOD ||
            !is_integer_constant(each->expr, &right))
            return false;
        if (each->op == TOKEN_PLUS    ? __builtin_add_overflow(*value, right, value)
            : each->op == TOKEN_MINUS ? __builtin_sub_overflow(*value, right, value)
                                      : __builtin_mul_overflow(*value, right, value))
            return false;
    }
    return true;
}

static Span operator_span(TokenKind op, Pos pos)
{
    return span_at(pos, (int)strlen(token_spelling(op)));
}

const DataType *check_prefix(Checker *checker, Expr *expr)
{
    const DataType *type = check_expr(checker, expr->operand);
    bool is_not = expr->op == TOKEN_NOT;
    if (is_unknown(type) || (is_not ? type == &boolean_type : is_number(type)))
        return type;
    diagnose(checker->diagnostics, ERROR_OPERAND, operator_span(expr->op, expr->pos),
             "'%s' needs %s, not '%s'%s", token_spelling(expr->op),
             is_not ? "a boolean" : "a number", spell(checker, type),
             is_not ? "; put a comparison after 'not' in parentheses" : "");
    return &unknown_type;
}

static bool can_be_equal(const DataType *left, const DataType *right)
{
    if (left->kind == KIND_NIL || right->kind == KIND_NIL)
        return left == right || left->kind == KIND_POINTER || right->kind == KIND_POINTER;
    return left == right ? !is_array(left) : is_number(left) && is_number(right);
}

/* The type of `left op right`, or NULL if the operator does not take such operands. */
static const DataType *binary_type(TokenKind op, const DataType *left, const DataType *right)
{
    bool are_numbers = is_number(left) && is_number(right);
    bool are_integers = left == &integer_type && right == &integer_type;
    switch (op) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_STAR:
        return are_integers ? &integer_type : are_numbers ? &real_type : NULL;
    case TOKEN_SLASH:
        return are_numbers ? &real_type : NULL;
    case TOKEN_DIV:
    case TOKEN_MOD:
        return are_integers ? &integer_type : NULL;
    case TOKEN_AND:
    case TOKEN_OR:
        return left == &boolean_type && right == &boolean_type ? &boolean_type : NULL;
    case TOKEN_EQUAL:
    case TOKEN_UNEQUAL:
        return can_be_equal(left, right) ? &boolean_type : NULL;
    default:
        return are_numbers ? &boolean_type : NULL;
    }
}

/* What the operator asks for, and a hint that fits the operands. */
static const char *requirement(TokenKind op, const DataType *left, const DataType *right,
                               const char **advice)
{
    bool has_char = left == &char_type || right == &char_type;
    *advice = has_char ? "; 'ord' turns a char into its code" : "";
    switch (op) {
    case TOKEN_AND:
    case TOKEN_OR:
        *advice = "; put each comparison beside it in parentheses";
        return "two booleans";
    case TOKEN_DIV:
    case TOKEN_MOD:
        if (is_number(left) && is_number(right))
            *advice = op == TOKEN_DIV ? "; '/' divides reals" : "; 'trunc' makes an integer";
        return "two integers";
    case TOKEN_EQUAL:
    case TOKEN_UNEQUAL:
        if (is_array(left) || is_array(right))
            *advice = has_char ? "; a character stands in single quotes"
                               : "; compare arrays element by element";
        return "two numbers, or two values of one type that is not an array";
    default:
        return "two numbers";
    }
}

static void report_operands(Checker *checker, const Expr *chain, const DataType *left,
                            const Operand *operand)
{
    const DataType *right = operand->expr->type;
    TokenKind op = operand->op;
    Span span = operator_span(op, operand->pos);
    if (token_is_comparison(op) && left == &char_type && right == &char_type) {
        diagnose(checker->diagnostics, ERROR_CHAR_ORDER, span,
                 "'%s' compares numbers only; compare the chars' codes, as in 'ord(a) %s ord(b)'",
                 token_spelling(op), token_spelling(op));
        suggest_call(checker, chain->operand->span, "ord");
        suggest_call(checker, operand->expr->span, "ord");
    } else if ((op == TOKEN_PLUS || op == TOKEN_MINUS) &&
               (left->kind == KIND_POINTER || right->kind == KIND_POINTER)) {
        diagnose(checker->diagnostics, ERROR_POINTER_ARITHMETIC, span,
                 "PCL has no pointer arithmetic; write 'p^' for the value, or point to an array "
                 "and index it: 'p^[i]'");
    } else {
        const char *advice, *needs = requirement(op, left, right, &advice);
        diagnose(checker->diagnostics, ERROR_OPERAND, span, "'%s' needs %s, not '%s' and '%s'%s",
                 token_spelling(op), needs, spell(checker, left), spell(checker, right), advice);
    }
}

/* A real zero is taken for a wish to get an infinity. */
static void warn_of_zero_divisor(Checker *checker, const Operand *operand)
{
    int64_t divisor;
    TokenKind op = operand->op;
    if ((op == TOKEN_DIV || op == TOKEN_MOD || op == TOKEN_SLASH) &&
        is_integer_constant(operand->expr, &divisor) && divisor == 0)
        diagnose(checker->diagnostics, WARNING_DIVISION_BY_ZERO, operator_span(op, operand->pos),
                 "division by zero; this %s",
                 op == TOKEN_SLASH ? "gives an infinity or NaN" : "will stop the program");
}

const DataType *check_chain(Checker *checker, Expr *expr)
{
    const DataType *left = check_expr(checker, expr->operand);
    for (const Operand *operand = expr->rest; operand; operand = operand->next) {
        const DataType *right = check_expr(checker, operand->expr);
        const DataType *type = binary_type(operand->op, left, right);
        if (type)
            warn_of_zero_divisor(checker, operand);
        else if (!is_unknown(left) && !is_unknown(right))
            report_operands(checker, expr, left, operand);
        left = type ? type : &unknown_type;
    }
    return left;
}
