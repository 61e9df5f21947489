/* The warning about a variable that is read before it is set.
 *
 * It is given only where that is sure: nothing above the read assigns to the variable, and nothing
 * below can run first. A later assignment can run first if the read is under a condition inside a
 * loop, after a `goto` in a loop, or anywhere after a label.
 *
 *     while i < n do begin             sum is surely unset on the first round;
 *         sum := sum + i;              last may well be set by the time it is read
 *         if i > 0 then use(last);
 *         last := i; ...
 */
#include "sema/warnings.h"

typedef struct {
    const Routine *routine;
    Diagnostics *diagnostics;
    bool *is_settled; /* by symbol id: it is set further up, or has had its warning */
    bool may_have_jumped;
} UnsetSearch;

/* Where a piece of code stands. */
typedef enum {
    OUTSIDE_LOOPS,
    ON_FIRST_ROUND, /* in loops, and if it runs at all it runs on their first round */
    ON_ANY_ROUND,
} Timing;

static Timing under_condition(Timing timing)
{
    return timing == OUTSIDE_LOOPS ? OUTSIDE_LOOPS : ON_ANY_ROUND;
}

static void read_variable(UnsetSearch *search, const Expr *expr, Timing timing)
{
    const Symbol *variable = expr->symbol;
    if (search->is_settled[variable->id] || variable->is_parameter || variable->is_addressed ||
        is_array(variable->type))
        return;
    if (variable->is_assigned &&
        (variable->owner != search->routine || variable->is_set_from_inside ||
         timing == ON_ANY_ROUND || search->may_have_jumped))
        return;
    search->is_settled[variable->id] = true;
    diagnose(search->diagnostics, WARNING_UNINITIALIZED, expr->span,
             "'%s' is read before it is set; assign to it first", variable->name->text);
    diagnostic_note(search->diagnostics, name_span(variable->name, variable->pos),
                    "'%s' is declared here", variable->name->text);
}

static void search_expr(UnsetSearch *search, const Expr *expr, Timing timing)
{
    switch (expr->kind) {
    case EXPR_NAME:
        read_variable(search, expr, timing);
        break;
    case EXPR_CALL:
        for (const Operand *argument = expr->arguments; argument; argument = argument->next)
            search_expr(search, argument->expr, timing);
        break;
    case EXPR_CHAIN:
        search_expr(search, expr->operand, timing);
        if (expr->op == TOKEN_AND || expr->op == TOKEN_OR)
            timing = under_condition(timing);
        for (const Operand *operand = expr->rest; operand; operand = operand->next)
            search_expr(search, operand->expr, timing);
        break;
    case EXPR_INDEX:
        search_expr(search, expr->operand, timing);
        search_expr(search, expr->index, timing);
        break;
    case EXPR_ADDRESS:
    case EXPR_PREFIX:
    case EXPR_DEREFERENCE:
        search_expr(search, expr->operand, timing);
        break;
    default:
        break;
    }
}

static void search_assignment(UnsetSearch *search, const Stmt *stmt, Timing timing)
{
    if (stmt->value)
        search_expr(search, stmt->value, timing);
    if (stmt->place->kind != EXPR_NAME || stmt->kind == STMT_DISPOSE)
        search_expr(search, stmt->place, timing);
    else
        search->is_settled[stmt->place->symbol->id] = true;
}

static void search_stmt(UnsetSearch *search, const Stmt *stmt, Timing timing)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_NEW:
    case STMT_DISPOSE:
        search_assignment(search, stmt, timing);
        break;
    case STMT_CALL:
        search_expr(search, stmt->value, timing);
        break;
    case STMT_BLOCK:
        for (const Stmt *inner = stmt->body; inner; inner = inner->next)
            search_stmt(search, inner, timing);
        break;
    case STMT_IF:
        search_expr(search, stmt->value, timing);
        search_stmt(search, stmt->body, under_condition(timing));
        search_stmt(search, stmt->otherwise, under_condition(timing));
        break;
    case STMT_WHILE: /* an inner loop may not run on the outer one's first round */
        search_expr(search, stmt->value, MAX(timing, ON_FIRST_ROUND));
        search_stmt(search, stmt->body, timing == OUTSIDE_LOOPS ? ON_FIRST_ROUND : ON_ANY_ROUND);
        break;
    case STMT_LABELED:
        search->may_have_jumped = true;
        search_stmt(search, stmt->body, timing);
        break;
    case STMT_GOTO:
        search->may_have_jumped |= timing != OUTSIDE_LOOPS;
        break;
    case STMT_RETURN:
        break;
    }
}

void warn_of_unset_variables(const Routine *routine, bool *is_settled, Diagnostics *diagnostics)
{
    UnsetSearch search = {.routine = routine, .diagnostics = diagnostics, .is_settled = is_settled};
    search_stmt(&search, routine->definition->block, OUTSIDE_LOOPS);
}
