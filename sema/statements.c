/* The rules for statements. */
#include "sema/checker.h"

/* Pascal returns a value by assigning to the function's name. */
static bool report_assigned_function(Checker *checker, const Expr *place)
{
    const Symbol *symbol = place->kind == EXPR_NAME ? place->name->meaning : NULL;
    if (!symbol || symbol->routine != checker->routine || !checker->routine->result)
        return false;
    diagnose(checker->diagnostics, ERROR_RESULT, place->span,
             "a function's name cannot be assigned to; write 'result' to set what '%s' returns",
             place->name->text);
    diagnostic_edit(checker->diagnostics, place->span, "result");
    return true;
}

static void record_assignment(const Checker *checker, const Expr *place)
{
    Symbol *variable = place->kind == EXPR_NAME ? place->symbol : NULL;
    if (variable) {
        variable->is_assigned = true;
        variable->is_set_from_inside |= variable->owner != checker->routine;
    }
}

static void check_assignment(Checker *checker, Stmt *stmt)
{
    Expr *place = stmt->place;
    const DataType *type =
        report_assigned_function(checker, place) ? &unknown_type : check_expr(checker, place);
    record_assignment(checker, place);
    if (is_assignable(check_expr(checker, stmt->value), type)) {
        if (!is_unknown(type))
            warn_of_string_write(checker, place);
    } else if (type->kind == KIND_OPEN_ARRAY) {
        diagnose(
            checker->diagnostics, ERROR_TYPE_MISMATCH, place->span,
            "an array of unknown size ('%s') cannot be assigned to; copy its elements in a loop",
            spell(checker, type));
    } else {
        bool is_name = place->kind == EXPR_NAME;
        report_mismatch(checker, stmt->value, type,
                        is_name
                            ? arena_printf(checker->arena, "the value for '%s'", place->name->text)
                            : "the assigned value");
        if (is_name)
            note_declaration(checker, place->symbol);
    }
}

/* The label that a `goto` or a labelled statement names, or NULL after an error. */
static Symbol *resolve_label(Checker *checker, Identifier *label)
{
    Symbol *symbol = label->symbol = look_up(checker, label->name, label->pos, SYMBOL_LABEL);
    Span span = name_span(label->name, label->pos);
    if (symbol->kind == SYMBOL_UNDECLARED)
        return NULL;
    if (symbol->kind == SYMBOL_LABEL && symbol->owner == checker->routine)
        return symbol;
    if (symbol->kind == SYMBOL_LABEL)
        diagnose(checker->diagnostics, ERROR_LABEL, span,
                 "the label '%s' belongs to another block; a label serves only the block that "
                 "declares it",
                 label->name->text);
    else
        diagnose(checker->diagnostics, ERROR_WRONG_KIND_OF_NAME, span, "'%s' is %s, not a label",
                 label->name->text, describe_symbol(symbol));
    note_declaration(checker, symbol);
    return NULL;
}

static void place_label(Checker *checker, Identifier *label)
{
    Symbol *symbol = resolve_label(checker, label);
    if (!symbol)
        return;
    if (symbol->placed_at.line == 0) {
        symbol->placed_at = label->pos;
        return;
    }
    diagnose(checker->diagnostics, ERROR_LABEL, name_span(label->name, label->pos),
             "the label '%s' is placed twice; declare another for this place", label->name->text);
    diagnostic_note(checker->diagnostics, name_span(label->name, symbol->placed_at),
                    "it is first placed here");
}

static void check_goto(Checker *checker, Identifier *label)
{
    Symbol *symbol = resolve_label(checker, label);
    if (symbol && !symbol->is_used) {
        symbol->is_used = true;
        symbol->first_goto = label->pos;
    }
}

static void check_new_or_dispose(Checker *checker, Stmt *stmt)
{
    bool is_new = stmt->kind == STMT_NEW;
    const char *plain = is_new ? "new" : "dispose", *bracketed = is_new ? "new [n]" : "dispose []";
    if (stmt->value)
        check_expr_of_type(checker, stmt->value, &integer_type, "the number of elements");
    const DataType *type = check_expr(checker, stmt->place);
    if (is_new)
        record_assignment(checker, stmt->place);
    if (is_unknown(type) ||
        (type->kind == KIND_POINTER && is_open_pointer(type) == stmt->has_brackets))
        return;

    if (type->kind != KIND_POINTER)
        diagnose(checker->diagnostics, ERROR_NEW_OR_DISPOSE, stmt->place->span,
                 "'%s' needs a pointer, not '%s'", plain, spell(checker, type));
    else
        diagnose(checker->diagnostics, ERROR_NEW_OR_DISPOSE, stmt->place->span,
                 "a pointer of type '%s' needs '%s', %s brackets", spell(checker, type),
                 stmt->has_brackets ? plain : bracketed, stmt->has_brackets ? "without" : "with");
    if (stmt->place->kind == EXPR_NAME)
        note_declaration(checker, stmt->place->symbol);
}

void check_stmt(Checker *checker, Stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        check_assignment(checker, stmt);
        break;
    case STMT_CALL:
        check_call(checker, stmt->value, true);
        break;
    case STMT_BLOCK:
        for (Stmt *inner = stmt->body; inner; inner = inner->next)
            check_stmt(checker, inner);
        break;
    case STMT_IF:
    case STMT_WHILE:
        check_expr_of_type(checker, stmt->value, &boolean_type, "a condition");
        check_stmt(checker, stmt->body);
        check_stmt(checker, stmt->otherwise);
        break;
    case STMT_LABELED:
        place_label(checker, stmt->label);
        check_stmt(checker, stmt->body);
        break;
    case STMT_GOTO:
        check_goto(checker, stmt->label);
        break;
    case STMT_NEW:
    case STMT_DISPOSE:
        check_new_or_dispose(checker, stmt);
        break;
    case STMT_RETURN:
        break;
    }
}
