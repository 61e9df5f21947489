/* The syntax tree as an indented outline.
 *
 *     n := n + 1        assign <3:3>
 *                         name n <3:3>
 *                         chain <3:10>
 *                           name n <3:8>
 *                           + integer 1 <3:12>
 */
#include "parser/tree.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEEPEST_INDENT = 100 /* beyond this, the output would grow with the square of the nesting */
};

static void begin_line(Text *out, int depth, const char *text)
{
    text_printf(out, "%*s%s", 2 * MIN(depth, DEEPEST_INDENT), "", text);
}

static void end_line(Text *out, Pos pos)
{
    text_printf(out, " <%d:%d>\n", pos.line, pos.column);
}

static void print_quoted(Text *out, char quote, const char *bytes, int length)
{
    static const char special[] = "\n\t\r\\'\"", letters[] = "ntr\\'\"0";
    text_add_char(out, quote);
    for (int i = 0; i < length; i++) {
        const char *found = strchr(special, bytes[i]);
        if (found)
            text_printf(out, "\\%c", letters[found - special]);
        else
            text_add_char(out, bytes[i]);
    }
    text_add_char(out, quote);
}

static void print_real(Text *out, double real)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", real);
    text_printf(out, "real %.*g", strtod(digits, NULL) == real ? 15 : 17, real);
}

static void print_expr_heading(Text *out, const Expr *expr)
{
    static const char *const words[] = {
        [EXPR_NIL] = "nil",       [EXPR_ADDRESS] = "address", [EXPR_CHAIN] = "chain",
        [EXPR_RESULT] = "result", [EXPR_INDEX] = "index",     [EXPR_DEREFERENCE] = "dereference"};
    switch (expr->kind) {
    case EXPR_INTEGER:
        text_add(out, "integer ");
        text_add_integer(out, expr->literal.integer);
        break;
    case EXPR_REAL:
        print_real(out, expr->literal.real);
        break;
    case EXPR_CHAR:
        text_add(out, "char ");
        print_quoted(out, '\'', &(char){(char)expr->literal.integer}, 1);
        break;
    case EXPR_BOOLEAN:
        text_add(out, expr->literal.integer ? "true" : "false");
        break;
    case EXPR_STRING:
        text_add(out, "string ");
        print_quoted(out, '"', expr->literal.string->bytes, expr->literal.string->size - 1);
        break;
    case EXPR_NAME:
    case EXPR_CALL:
        text_printf(out, "%s %s", expr->kind == EXPR_NAME ? "name" : "call", expr->name->text);
        break;
    case EXPR_PREFIX:
        text_printf(out, "prefix %s", token_spelling(expr->op));
        break;
    default:
        text_add(out, words[expr->kind]);
    }
}

/* `op` is the operator before an operand of a chain, or NULL. */
static void print_expr(Text *out, int depth, const char *op, const Expr *expr)
{
    begin_line(out, depth, "");
    if (op)
        text_printf(out, "%s ", op);
    print_expr_heading(out, expr);
    end_line(out, expr->pos);

    ExprKind kind = expr->kind;
    if (kind == EXPR_CALL)
        for (const Operand *argument = expr->arguments; argument; argument = argument->next)
            print_expr(out, depth + 1, NULL, argument->expr);
    if (kind == EXPR_ADDRESS || kind == EXPR_PREFIX || kind == EXPR_CHAIN || kind == EXPR_INDEX ||
        kind == EXPR_DEREFERENCE)
        print_expr(out, depth + 1, NULL, expr->operand);
    if (kind == EXPR_INDEX)
        print_expr(out, depth + 1, NULL, expr->index);
    if (kind == EXPR_CHAIN)
        for (const Operand *operand = expr->rest; operand; operand = operand->next)
            print_expr(out, depth + 1, token_spelling(operand->op), operand->expr);
}

static void print_stmt_heading(Text *out, int depth, const Stmt *stmt)
{
    static const char *const words[] = {
        [STMT_ASSIGN] = "assign", [STMT_BLOCK] = "block",   [STMT_IF] = "if",
        [STMT_WHILE] = "while",   [STMT_LABELED] = "label", [STMT_GOTO] = "goto",
        [STMT_RETURN] = "return", [STMT_NEW] = "new",       [STMT_DISPOSE] = "dispose"};
    begin_line(out, depth, words[stmt->kind]);
    if (stmt->kind == STMT_LABELED || stmt->kind == STMT_GOTO)
        text_printf(out, " %s", stmt->label->name->text);
    if (stmt->has_brackets)
        text_add(out, " []");
    end_line(out, stmt->pos);
}

static void print_stmt(Text *out, int depth, const Stmt *stmt)
{
    if (!stmt) {
        begin_line(out, depth, "empty\n");
        return;
    }
    if (stmt->kind == STMT_CALL) {
        print_expr(out, depth, NULL, stmt->value);
        return;
    }
    print_stmt_heading(out, depth++, stmt);
    switch (stmt->kind) {
    case STMT_ASSIGN:
        print_expr(out, depth, NULL, stmt->place);
        print_expr(out, depth, NULL, stmt->value);
        break;
    case STMT_BLOCK:
        for (const Stmt *inner = stmt->body; inner; inner = inner->next)
            print_stmt(out, depth, inner);
        break;
    case STMT_IF:
    case STMT_WHILE:
        print_expr(out, depth, NULL, stmt->value);
        print_stmt(out, depth, stmt->body);
        if (stmt->otherwise)
            print_stmt(out, depth, stmt->otherwise);
        break;
    case STMT_LABELED:
        print_stmt(out, depth, stmt->body);
        break;
    case STMT_NEW:
    case STMT_DISPOSE:
        if (stmt->value)
            print_expr(out, depth, NULL, stmt->value);
        print_expr(out, depth, NULL, stmt->place);
        break;
    default:
        break;
    }
}

static void print_type(Text *out, const TypeSyntax *type)
{
    for (text_add(out, " : "); type; type = type->element) {
        text_add(out, token_spelling(type->kind));
        if (type->length >= 0)
            text_printf(out, " [%lld]", (long long)type->length);
        if (type->kind == TOKEN_ARRAY)
            text_add(out, " of ");
    }
}

static void print_names(Text *out, int depth, const char *word, const Decl *decl)
{
    Pos pos = decl->names->pos;
    begin_line(out, depth, word);
    for (const Identifier *name = decl->names; name; name = name->next)
        text_printf(out, " %s%s", name->name->text, name->next ? "," : "");
    if (decl->type)
        print_type(out, decl->type);
    end_line(out, pos);
}

static void print_subprogram(Text *out, int depth, const Subprogram *subprogram)
{
    begin_line(out, depth, subprogram->block ? "" : "forward ");
    text_add(out, depth == 0 ? "program " : subprogram->result ? "function " : "procedure ");
    text_add(out, subprogram->name->name->text);
    if (subprogram->result)
        print_type(out, subprogram->result);
    end_line(out, subprogram->name->pos);

    for (const Decl *formal = subprogram->formals; formal; formal = formal->next)
        print_names(out, depth + 1, formal->by_reference ? "parameter var" : "parameter", formal);
    for (const Decl *decl = subprogram->locals; decl; decl = decl->next) {
        if (decl->kind == DECL_SUBPROGRAM)
            print_subprogram(out, depth + 1, decl->subprogram);
        else
            print_names(out, depth + 1, decl->kind == DECL_LABELS ? "labels" : "var", decl);
    }
    if (subprogram->block)
        print_stmt(out, depth + 1, subprogram->block);
}

void print_ast(Text *out, const SyntaxTree *tree)
{
    print_subprogram(out, 0, tree->main);
}
