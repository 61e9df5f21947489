/* The rules for calls and their arguments. */
#include "sema/checker.h"

static void report_value_for_var(Checker *checker, const Expr *argument, const char *what)
{
    const char *advice = argument->kind == EXPR_ADDRESS
                             ? "leave out the '@'"
                             : "store the value in a variable and pass that";
    diagnose(checker->diagnostics, ERROR_NOT_A_PLACE, argument->span,
             "%s is a 'var' parameter, so it needs a variable, not a value; %s", what, advice);
}

/* Pascal's writeString('a'). The escapes are the same in both kinds of quotes. */
static void report_char_for_string(Checker *checker, const Expr *argument, const char *what)
{
    Span span = argument->span;
    diagnose(checker->diagnostics, ERROR_NOT_A_PLACE, span,
             "%s must be a string, but single quotes make a char; write double quotes", what);
    if (argument->is_parenthesized)
        return;
    diagnostic_edit(checker->diagnostics, span_at(span.begin, 1), "\"");
    diagnostic_edit(checker->diagnostics, span_at((Pos){span.end.line, span.end.column - 1}, 1),
                    "\"");
}

static void report_var_mismatch(Checker *checker, const Expr *argument, const DataType *type,
                                const char *what)
{
    const DataType *given = argument->type;
    bool lacks_caret = given->kind == KIND_POINTER && is_referable(given->element, type);
    diagnose(checker->diagnostics, ERROR_TYPE_MISMATCH, argument->span,
             "%s must be of type '%s', not '%s'%s", what, spell(checker, type),
             spell(checker, given),
             lacks_caret                  ? "; follow the pointer with '^'"
             : is_assignable(given, type) ? "; a 'var' argument is never converted"
                                          : "");
    if (lacks_caret)
        diagnostic_edit(checker->diagnostics, span_at(argument->span.end, 0), "^");
}

/* Pascal's abs takes reals too, and converting the argument would change the result. */
static void report_abs_of_real(Checker *checker, const Expr *call)
{
    Span span = name_span(call->name, call->pos);
    diagnose(checker->diagnostics, ERROR_TYPE_MISMATCH, span,
             "argument 1 of 'abs' must be of type 'integer', not 'real'; for a real write 'fabs'");
    diagnostic_edit(checker->diagnostics, span, "fabs");
}

static bool argument_fits(const Expr *argument, const Symbol *parameter)
{
    if (!parameter->by_reference || is_unknown(argument->type))
        return is_assignable(argument->type, parameter->type);
    return expr_is_place(argument) && is_referable(argument->type, parameter->type);
}

static void report_argument(Checker *checker, const Expr *call, const Expr *argument, int index)
{
    const Routine *callee = call->symbol->routine;
    const Symbol *parameter = callee->parameters.items[index];
    const char *what = arena_printf(checker->arena, "argument %d of '%s'", index + 1, callee->name);
    if (callee->is_library && strcmp(callee->name, "abs") == 0 && argument->type == &real_type)
        report_abs_of_real(checker, call);
    else if (!parameter->by_reference)
        report_mismatch(checker, argument, parameter->type, what);
    else if (argument->kind == EXPR_CHAR && is_array(parameter->type) &&
             parameter->type->element->kind == KIND_CHAR)
        report_char_for_string(checker, argument, what);
    else if (!expr_is_place(argument))
        report_value_for_var(checker, argument, what);
    else
        report_var_mismatch(checker, argument, parameter->type, what);
    note_declaration(checker, callee->is_library ? call->symbol : parameter);
}

/* Only the first wrong argument is reported: often the others are wrong for the same reason. */
static void match_arguments(Checker *checker, const Expr *call, int count)
{
    const Routine *callee = call->symbol->routine;
    int wanted = callee->parameters.count, index = 0;
    if (count != wanted) {
        diagnose(checker->diagnostics, ERROR_ARGUMENT_COUNT, name_span(call->name, call->pos),
                 "'%s' takes %d argument%s, not %d", callee->name, wanted, wanted == 1 ? "" : "s",
                 count);
        note_declaration(checker, call->symbol);
        return;
    }
    for (const Operand *argument = call->arguments; argument; argument = argument->next, index++) {
        const Symbol *parameter = callee->parameters.items[index];
        if (!argument_fits(argument->expr, parameter)) {
            report_argument(checker, call, argument->expr, index);
            return;
        }
        if (!parameter->by_reference)
            continue;
        take_address(argument->expr);
        if (callee->is_library && strcmp(callee->name, "readString") == 0)
            warn_of_string_write(checker, argument->expr);
    }
}

static bool check_callee(Checker *checker, const Expr *call, bool is_statement)
{
    const Symbol *symbol = call->symbol;
    const char *name = call->name->text;
    Span span = name_span(call->name, call->pos);
    if (symbol->kind == SYMBOL_UNDECLARED)
        return false;
    if (symbol->kind != SYMBOL_ROUTINE)
        diagnose(checker->diagnostics, ERROR_WRONG_KIND_OF_NAME, span,
                 "'%s' is %s, so it cannot be called%s", name, describe_symbol(symbol),
                 is_array(symbol->type) ? "; an index stands in square brackets" : "");
    else if (is_statement && symbol->routine->result)
        diagnose(checker->diagnostics, ERROR_KIND_OF_CALL, span,
                 "'%s' is a function, so its call is not a statement; use its result, as in "
                 "'x := %s(...)'",
                 name, name);
    else if (!is_statement && !symbol->routine->result)
        diagnose(checker->diagnostics, ERROR_KIND_OF_CALL, span,
                 "'%s' is a procedure, so it has no value; call it as a statement", name);
    else
        return true;
    note_declaration(checker, symbol);
    return false;
}

static void record_call(Checker *checker, Symbol *symbol)
{
    Routine *caller = checker->routine, *callee = symbol->routine;
    if (callee == caller || callee->is_library)
        return;
    symbol->is_used = true;
    if (callee->callers.count == 0 || VEC_LAST(&callee->callers) != caller)
        VEC_PUSH(checker->arena, &callee->callers, caller);
}

const DataType *check_call(Checker *checker, Expr *call, bool is_statement)
{
    call->symbol = look_up(checker, call->name, call->pos, SYMBOL_ROUTINE);
    int count = 0;
    for (const Operand *argument = call->arguments; argument; argument = argument->next, count++)
        check_expr(checker, argument->expr);
    if (!check_callee(checker, call, is_statement))
        return &unknown_type;
    record_call(checker, call->symbol);
    match_arguments(checker, call, count);
    return is_statement ? &unknown_type : call->symbol->routine->result->type;
}
