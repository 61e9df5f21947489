/* The warning about a value parameter that is set in vain, most often for want of a `var`.
 *
 *     procedure swap(a, b : integer); ... begin t := a; a := b; b := t end;
 *
 * It is given only where that is sure: no read of the parameter stands below the assignment, or
 * above it in a loop around both, and no `goto` could lead back. */
#include "sema/warnings.h"

typedef struct {
    Pos last_read;
    const Expr *unread; /* the place of an assignment that no read has followed */
} ParameterUse;

typedef struct {
    Map uses; /* by symbol, for the value parameters */
    bool has_label;
} ParameterSearch;

static ParameterUse *use_of(const ParameterSearch *search, const Expr *expr)
{
    return expr->kind == EXPR_NAME ? map_get(&search->uses, pointer_key(expr->symbol)) : NULL;
}

static void note_reads(const ParameterSearch *search, const Expr *expr)
{
    ParameterUse *use = use_of(search, expr);
    if (use)
        *use = (ParameterUse){.last_read = expr->pos};
    ExprKind kind = expr->kind;
    if (kind == EXPR_CHAIN || kind == EXPR_INDEX || kind == EXPR_ADDRESS || kind == EXPR_PREFIX ||
        kind == EXPR_DEREFERENCE)
        note_reads(search, expr->operand);
    if (kind == EXPR_INDEX)
        note_reads(search, expr->index);
    const Operand *list = kind == EXPR_CALL    ? expr->arguments
                          : kind == EXPR_CHAIN ? expr->rest
                                               : NULL;
    for (; list; list = list->next)
        note_reads(search, list->expr);
}

/* `loop` is the outermost one around the statement, or NULL. */
static void note_assignment(const ParameterSearch *search, const Stmt *stmt, const Stmt *loop)
{
    if (stmt->value)
        note_reads(search, stmt->value);
    ParameterUse *use = use_of(search, stmt->place);
    if (!use || stmt->kind == STMT_DISPOSE)
        note_reads(search, stmt->place);
    else if (!loop || pos_is_before(use->last_read, loop->pos))
        use->unread = stmt->place;
}

static void note_uses(ParameterSearch *search, const Stmt *stmt, const Stmt *loop)
{
    if (!stmt || stmt->kind == STMT_GOTO || stmt->kind == STMT_RETURN)
        return;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_NEW || stmt->kind == STMT_DISPOSE) {
        note_assignment(search, stmt, loop);
        return;
    }
    if (stmt->kind == STMT_LABELED)
        search->has_label = true;
    else if (stmt->value)
        note_reads(search, stmt->value);
    for (const Stmt *inner = stmt->body; inner; inner = inner->next)
        note_uses(search, inner, !loop && stmt->kind == STMT_WHILE ? stmt : loop);
    note_uses(search, stmt->otherwise, loop);
}

void warn_of_set_parameters(const Routine *routine, Arena *scratch, Diagnostics *diagnostics)
{
    SymbolVec parameters = routine->parameters;
    ParameterUse *uses = NEW_ARRAY(scratch, ParameterUse, parameters.count);
    ParameterSearch search = {0};
    for (int i = 0; i < parameters.count; i++) {
        const Symbol *parameter = parameters.items[i];
        if (!parameter->by_reference && !parameter->is_captured && !parameter->is_addressed)
            map_put(scratch, &search.uses, pointer_key(parameter), &uses[i]);
    }
    note_uses(&search, routine->definition->block, NULL);
    for (int i = 0; i < parameters.count && !search.has_label; i++) {
        const Symbol *parameter = parameters.items[i];
        if (!uses[i].unread)
            continue;
        diagnose(diagnostics, WARNING_PARAMETER_SET, uses[i].unread->span,
                 "this value is never used: '%s' is a copy of its argument; declare it as 'var %s' "
                 "to change the caller's variable",
                 parameter->name->text, parameter->name->text);
        diagnostic_note(diagnostics, name_span(parameter->name, parameter->pos),
                        "'%s' is declared here", parameter->name->text);
    }
}
