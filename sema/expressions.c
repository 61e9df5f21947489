/* The types of literals and places, and what to say when a value has the wrong type. */
#include "sema/checker.h"

/* ---- Places ---- */

static void record_use(Checker *checker, Symbol *variable)
{
    Routine *user = checker->routine, *owner = variable->owner;
    variable->is_used = true;
    if (owner == user)
        return;
    variable->is_captured = true;
    if (owner->level > 0 && (!user->outermost_used || owner->level < user->outermost_used->level))
        user->outermost_used = owner;
}

static void report_not_a_variable(Checker *checker, const Expr *expr)
{
    const Symbol *symbol = expr->symbol;
    const char *name = expr->name->text;
    Span span = name_span(expr->name, expr->pos);
    if (symbol->kind != SYMBOL_ROUTINE || !symbol->routine->result) {
        diagnose(checker->diagnostics, ERROR_WRONG_KIND_OF_NAME, span, "'%s' is %s, not a variable",
                 name, describe_symbol(symbol));
    } else if (symbol->routine == checker->routine) {
        diagnose(checker->diagnostics, ERROR_RESULT, span,
                 "'%s' is a function, not a variable; write 'result' for its result, or '%s(...)' "
                 "to call it",
                 name, name);
    } else {
        bool has_parameters = symbol->routine->parameters.count > 0;
        diagnose(checker->diagnostics, ERROR_MISSING_PARENTHESES, span,
                 "'%s' is a function, not a variable; a call needs parentheses: '%s(%s)'", name,
                 name, has_parameters ? "..." : "");
        if (!has_parameters)
            diagnostic_edit(checker->diagnostics, span_at(span.end, 0), "()");
    }
    note_declaration(checker, symbol);
}

static const DataType *check_name(Checker *checker, Expr *expr)
{
    Symbol *symbol = expr->symbol = look_up(checker, expr->name, expr->pos, SYMBOL_VARIABLE);
    if (symbol->kind == SYMBOL_VARIABLE)
        record_use(checker, symbol);
    else if (symbol->kind != SYMBOL_UNDECLARED)
        report_not_a_variable(checker, expr);
    return symbol->type;
}

static const DataType *check_result(Checker *checker, Expr *expr)
{
    const Routine *routine = checker->routine;
    expr->symbol = routine->result;
    if (routine->result)
        return routine->result->type;
    diagnose(checker->diagnostics, ERROR_RESULT, expr->span,
             "'result' stands only in a function's own block, and '%s' is %s", routine->name,
             routine->parent ? "a procedure" : "the main program");
    return &unknown_type;
}

static void note_variable(Checker *checker, const Expr *expr)
{
    if (expr->kind == EXPR_NAME)
        note_declaration(checker, expr->symbol);
}

static void warn_of_bounds(Checker *checker, const Expr *index, const DataType *array)
{
    int64_t value;
    if (!is_integer_constant(index, &value))
        return;
    if (array->kind == KIND_ARRAY && (value < 0 || value >= array->length))
        diagnose(checker->diagnostics, WARNING_ARRAY_BOUNDS, index->span,
                 "the index %lld is out of bounds; '%s' has the indices 0 to %lld",
                 (long long)value, spell(checker, array), (long long)array->length - 1);
    else if (value < 0)
        diagnose(checker->diagnostics, WARNING_ARRAY_BOUNDS, index->span,
                 "the index %lld is out of bounds; indices start at 0", (long long)value);
}

static const DataType *check_index(Checker *checker, Expr *expr)
{
    const DataType *array = check_expr(checker, expr->operand);
    check_expr_of_type(checker, expr->index, &integer_type, "an index");
    if (is_array(array)) {
        warn_of_bounds(checker, expr->index, array);
        return array->element;
    }
    if (is_unknown(array))
        return array;
    bool lacks_caret = array->kind == KIND_POINTER && is_array(array->element);
    diagnose(checker->diagnostics, ERROR_OPERAND, span_at(expr->pos, 1),
             "only an array can be indexed, not '%s'%s", spell(checker, array),
             lacks_caret ? "; write '^' before the '['" : "");
    if (lacks_caret)
        diagnostic_edit(checker->diagnostics, span_at(expr->pos, 0), "^");
    note_variable(checker, expr->operand);
    return &unknown_type;
}

static const DataType *check_dereference(Checker *checker, Expr *expr)
{
    const DataType *pointer = check_expr(checker, expr->operand);
    if (pointer->kind == KIND_POINTER)
        return pointer->element;
    if (pointer->kind == KIND_NIL) {
        diagnose(checker->diagnostics, ERROR_OPERAND, expr->span,
                 "'nil' points to nothing, so '^' cannot follow it");
    } else if (!is_unknown(pointer)) {
        diagnose(checker->diagnostics, ERROR_OPERAND, span_at(expr->pos, 1),
                 "'^' needs a pointer, not '%s'", spell(checker, pointer));
        note_variable(checker, expr->operand);
    }
    return &unknown_type;
}

void take_address(Expr *place)
{
    if ((place->kind == EXPR_NAME || place->kind == EXPR_RESULT) && place->symbol)
        place->symbol->is_addressed = true;
}

void warn_of_string_write(Checker *checker, const Expr *place)
{
    const Expr *whole = place->kind == EXPR_INDEX ? place->operand : place;
    if (whole->kind == EXPR_STRING)
        diagnose(checker->diagnostics, WARNING_STRING_WRITE, whole->span,
                 "this writes into a string literal; use a variable of type '%s'",
                 spell(checker, whole->type));
}

/* ---- Any expression ---- */

static const DataType *find_type(Checker *checker, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        return &integer_type;
    case EXPR_REAL:
        return &real_type;
    case EXPR_CHAR:
        return &char_type;
    case EXPR_BOOLEAN:
        return &boolean_type;
    case EXPR_NIL:
        return &nil_type;
    case EXPR_STRING:
        return array_of(&checker->types, expr->literal.string->size, &char_type);
    case EXPR_NAME:
        return check_name(checker, expr);
    case EXPR_RESULT:
        return check_result(checker, expr);
    case EXPR_INDEX:
        return check_index(checker, expr);
    case EXPR_DEREFERENCE:
        return check_dereference(checker, expr);
    case EXPR_ADDRESS:
        check_expr(checker, expr->operand);
        take_address(expr->operand);
        return pointer_type_of(&checker->types, expr->operand->type);
    case EXPR_PREFIX:
        return check_prefix(checker, expr);
    case EXPR_CHAIN:
        return check_chain(checker, expr);
    default:
        return check_call(checker, expr, false);
    }
}

const DataType *check_expr(Checker *checker, Expr *expr)
{
    return expr->type = find_type(checker, expr);
}

void check_expr_of_type(Checker *checker, Expr *expr, const DataType *type, const char *what)
{
    if (!is_assignable(check_expr(checker, expr), type))
        report_mismatch(checker, expr, type, what);
}

/* ---- Wrong types ---- */

void suggest_call(Checker *checker, Span span, const char *function)
{
    diagnostic_edit(checker->diagnostics, span_at(span.begin, 0),
                    arena_printf(checker->arena, "%s(", function));
    diagnostic_edit(checker->diagnostics, span_at(span.end, 0), ")");
}

typedef VEC(Pos) PosVec;

/* Whether the expression would be an integer with `div` for each `/`, which are collected. */
static bool is_integer_but_for_slashes(Arena *arena, const Expr *expr, PosVec *slashes)
{
    if (expr->type != &real_type || (expr->kind != EXPR_CHAIN && expr->kind != EXPR_PREFIX))
        return expr->type == &integer_type;
    if (!is_integer_but_for_slashes(arena, expr->operand, slashes))
        return false;
    for (const Operand *each = expr->rest; each; each = each->next) {
        if (each->op == TOKEN_SLASH)
            VEC_PUSH(arena, slashes, each->pos);
        if (!is_integer_but_for_slashes(arena, each->expr, slashes))
            return false;
    }
    return true;
}

static bool report_real_quotient(Checker *checker, const Expr *value, const char *what)
{
    PosVec slashes = {0};
    if (!is_integer_but_for_slashes(checker->arena, value, &slashes) || slashes.count == 0)
        return false;
    diagnose(checker->diagnostics, ERROR_REAL_QUOTIENT, span_at(slashes.items[0], 1),
             "'/' always gives a real, but %s must be an integer; write 'div'", what);
    for (int i = 0; i < slashes.count; i++)
        diagnostic_edit(checker->diagnostics, span_at(slashes.items[i], 1), " div ");
    return true;
}

/* The library function that makes the conversion, or NULL. */
static const char *conversion_function(const DataType *from, const DataType *to)
{
    if (to == &integer_type)
        return from == &real_type ? "trunc" : from == &char_type ? "ord" : NULL;
    return from == &integer_type && to == &char_type ? "chr" : NULL;
}

static const char *mismatch_advice(const Expr *value, const DataType *to)
{
    const DataType *from = value->type;
    if (from->kind == KIND_POINTER && is_assignable(from->element, to))
        return "; follow the pointer with '^'";
    if (to->kind == KIND_POINTER && expr_is_place(value) && is_referable(from, to->element))
        return "; take its address with '@'";
    if (value->kind == EXPR_STRING && to == &char_type)
        return "; a character stands in single quotes";
    if (is_number(from) && to == &boolean_type)
        return "; compare it, as in 'n <> 0'";
    if (is_array(from) && is_array(to) && from->element == to->element)
        return "; only arrays of the same size are assigned, so copy the elements in a loop";
    return "";
}

void report_mismatch(Checker *checker, const Expr *value, const DataType *type, const char *what)
{
    if (type == &integer_type && report_real_quotient(checker, value, what))
        return;
    const char *function = conversion_function(value->type, type);
    const char *advice = mismatch_advice(value, type);
    if (function)
        advice = arena_printf(checker->arena, "; convert it with '%s'%s", function,
                              value->type == &real_type ? " or 'round'" : "");
    diagnose(checker->diagnostics, ERROR_TYPE_MISMATCH, value->span,
             "%s must be of type '%s', not '%s'%s", what, spell(checker, type),
             spell(checker, value->type), advice);
    if (function)
        suggest_call(checker, value->span, function);
}
