/* Warnings about statements that do not mean what their layout suggests.
 *
 *     while i < n do;          while i < n do           if a then
 *       i := i + 1               use(i);                  if b then one()
 *                                i := i + 1             else other()
 *
 * Indentation is compared as text, not as a width. A tab is as wide as the editor likes, so nothing
 * is concluded from two lines of which one has a tab where the other has spaces. */
#include "sema/warnings.h"

typedef struct {
    SourceLines lines;
    Diagnostics *diagnostics;
} Layout;

/* ---- Indentation ---- */

enum {
    DEEPEST_INDENTATION = 1000 /* looking no further keeps the time linear */
};

static SourceLine indentation_at(const Layout *layout, Pos pos)
{
    SourceLine line = layout->lines.items[pos.line - 1];
    size_t length = 0;
    while (length < MIN(line.length, DEEPEST_INDENTATION) &&
           (line.bytes[length] == ' ' || line.bytes[length] == '\t'))
        length++;
    return (SourceLine){line.bytes, length};
}

static bool is_first_on_line(const Layout *layout, Pos pos)
{
    return indentation_at(layout, pos).length + 1 == (size_t)pos.column;
}

/* Whether the line of `pos` is surely indented no further than that of `other`. */
static bool is_no_deeper(const Layout *layout, Pos pos, Pos other)
{
    SourceLine a = indentation_at(layout, pos), b = indentation_at(layout, other);
    return a.length <= b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static bool is_deeper(const Layout *layout, Pos pos, Pos other)
{
    return is_no_deeper(layout, other, pos) && !is_no_deeper(layout, pos, other);
}

static bool is_as_deep(const Layout *layout, Pos pos, Pos other)
{
    return is_no_deeper(layout, other, pos) && is_no_deeper(layout, pos, other);
}

/* ---- Guards: `if` and `while` ---- */

static bool is_guard(const Stmt *stmt)
{
    return stmt && (stmt->kind == STMT_IF || stmt->kind == STMT_WHILE);
}

/* The statement with which the guard's text ends, and the keyword before it. */
static const Stmt *last_body(const Stmt *guard)
{
    return guard->has_else ? guard->otherwise : guard->body;
}

static const char *last_keyword(const Stmt *guard)
{
    return guard->has_else ? "else" : guard->kind == STMT_IF ? "then" : "do";
}

static Span word_span(Pos pos, const char *word)
{
    return span_at(pos, (int)strlen(word));
}

static bool has_call(const Expr *expr)
{
    if (expr->kind == EXPR_CHAIN)
        for (const Operand *operand = expr->rest; operand; operand = operand->next)
            if (has_call(operand->expr))
                return true;
    if (expr->kind == EXPR_CHAIN || expr->kind == EXPR_PREFIX)
        return has_call(expr->operand);
    return expr->kind == EXPR_CALL;
}

/* `while readChar() <> '\n' do ;` does its work in the condition. It is suspect only if what
 * follows looks like its body. */
static void warn_of_empty_body(const Layout *layout, const Stmt *guard)
{
    const Stmt *next = guard->next;
    bool seems_to_have_body =
        next && (next->kind == STMT_BLOCK || is_deeper(layout, next->pos, guard->pos));
    if (last_body(guard) ||
        (guard->kind == STMT_WHILE && has_call(guard->value) && !seems_to_have_body))
        return;
    const char *keyword = last_keyword(guard);
    diagnose(layout->diagnostics, WARNING_EMPTY_BODY, word_span(guard->keyword, keyword),
             "the statement after '%s' is empty; remove a ';' that stands there, or write 'begin "
             "end' if nothing is meant",
             keyword);
}

static void report_outsider(const Layout *layout, const Stmt *guard, const Stmt *outsider)
{
    const char *word = guard->has_else ? "else" : guard->kind == STMT_IF ? "if" : "while";
    diagnose(layout->diagnostics, WARNING_MISLEADING_INDENTATION, span_at(outsider->pos, 1),
             "this statement is laid out as part of the '%s', but comes after it; put 'begin' and "
             "'end' around the statements that belong to it",
             word);
    diagnostic_note(layout->diagnostics,
                    word_span(guard->has_else ? guard->keyword : guard->pos, word),
                    "this '%s' governs only one statement", word);
}

/* Several guards may end where `stmt` does, and the next statement may line up with the body of
 * any of them. */
static void warn_of_indentation(const Layout *layout, const Stmt *stmt)
{
    const Stmt *next = stmt->next;
    if (!next || next->kind == STMT_LABELED || !is_deeper(layout, next->pos, stmt->pos) ||
        (!is_first_on_line(layout, stmt->pos) && next->pos.column <= stmt->pos.column))
        return;
    for (const Stmt *guard = stmt; is_guard(guard); guard = last_body(guard)) {
        const Stmt *body = last_body(guard);
        if (body && body->kind != STMT_BLOCK && is_first_on_line(layout, body->pos) &&
            is_as_deep(layout, next->pos, body->pos) &&
            (is_first_on_line(layout, next->pos) || next->pos.line == body->pos.line)) {
            report_outsider(layout, guard, next);
            return;
        }
    }
}

/* An `else` that is indented further than the outer `if` shows where it belongs. */
static void warn_of_dangling_else(const Layout *layout, const Stmt *outer)
{
    if (outer->kind != STMT_IF || outer->has_else)
        return;
    const Stmt *inner = outer->body;
    while (inner && inner->kind == STMT_WHILE)
        inner = inner->body;
    if (!inner || !inner->has_else)
        return;
    if (!is_no_deeper(layout, inner->keyword, outer->pos) ||
        (inner->keyword.line == inner->pos.line && inner->pos.line != outer->pos.line))
        return;
    diagnose(layout->diagnostics, WARNING_DANGLING_ELSE, word_span(inner->keyword, "else"),
             "this 'else' belongs to the nearest 'if', not to the outer one; use 'begin' and 'end' "
             "to say which is meant");
    diagnostic_note(layout->diagnostics, word_span(inner->pos, "if"), "it belongs to this 'if'");
}

static void search_layout(const Layout *layout, const Stmt *stmt)
{
    if (is_guard(stmt)) {
        warn_of_empty_body(layout, stmt);
        warn_of_dangling_else(layout, stmt);
        warn_of_indentation(layout, stmt);
        search_layout(layout, stmt->body);
        search_layout(layout, stmt->otherwise);
    } else if (stmt && (stmt->kind == STMT_BLOCK || stmt->kind == STMT_LABELED)) {
        for (const Stmt *inner = stmt->body; inner; inner = inner->next)
            search_layout(layout, inner);
    }
}

void warn_of_layout(const Routine *routine, SourceLines lines, Diagnostics *diagnostics)
{
    search_layout(&(Layout){lines, diagnostics}, routine->definition->block);
}
