/* Constructors of the tree's nodes. They also measure nesting, so that every later walk of the
 * tree may recurse. */
#include "parser/build.h"

void report_too_deep(Parser *parser, Span span, const char *what)
{
    if (!parser->is_too_deep)
        diagnose(parser->diagnostics, ERROR_LIMIT, span_at(span.begin, 1),
                 "the nesting of %s is past the limit of 10,000 levels", what);
    parser->is_too_deep = true;
}

static int checked_depth(Parser *parser, int depth, Span span, const char *what)
{
    if (depth > NESTING_LIMIT)
        report_too_deep(parser, span, what);
    return depth;
}

/* ---- Expressions ---- */

static Expr *new_expr(Parser *parser, ExprKind kind, Span span, int depth)
{
    Expr *expr = NEW(parser->tree->arena, Expr);
    expr->kind = kind;
    expr->pos = span.begin;
    expr->span = span;
    expr->depth = checked_depth(parser, depth, span, "expressions");
    return expr;
}

Expr *build_leaf(Parser *parser, ExprKind kind, TokenValue value, Span span)
{
    Expr *expr = new_expr(parser, kind, span, 0);
    expr->literal = value;
    return expr;
}

Expr *build_parenthesized(Parser *parser, Expr *expr, Span span)
{
    expr->is_parenthesized = true;
    expr->span = span;
    expr->depth = checked_depth(parser, expr->depth + 1, span, "expressions");
    return expr;
}

/* An operator and the parentheses around its operand are one level: -(-(x)) has two. */
static int depth_around(const Expr *operand)
{
    return operand->depth + !operand->is_parenthesized;
}

Expr *build_prefix(Parser *parser, TokenKind op, Expr *operand, Span span)
{
    ExprKind kind = op == TOKEN_AT ? EXPR_ADDRESS : EXPR_PREFIX;
    Expr *expr = new_expr(parser, kind, span, depth_around(operand));
    expr->op = op;
    expr->operand = operand;
    return expr;
}

static int precedence(TokenKind op)
{
    if (token_is_comparison(op))
        return 0;
    return op == TOKEN_PLUS || op == TOKEN_MINUS || op == TOKEN_OR ? 1 : 2;
}

Expr *build_binary(Parser *parser, Expr *left, TokenKind op, Pos pos, Expr *right)
{
    Operand *operand = NEW(parser->tree->arena, Operand);
    *operand = (Operand){.expr = right, .op = op, .pos = pos};
    Expr *chain = left;
    if (left->kind == EXPR_CHAIN && !left->is_parenthesized &&
        precedence(left->op) == precedence(op)) {
        chain->last->next = operand;
    } else {
        chain = new_expr(parser, EXPR_CHAIN, left->span, left->depth);
        chain->op = op;
        chain->pos = pos;
        chain->operand = left;
        chain->rest = operand;
    }
    chain->last = operand;
    chain->span.end = right->span.end;
    chain->depth = MAX(chain->depth, right->depth);
    return chain;
}

Expr *build_postfix(Parser *parser, Expr *operand, Pos pos, Expr *index, Span span)
{
    int depth = MAX(depth_around(operand), index ? index->depth + 1 : 0);
    Expr *expr = new_expr(parser, index ? EXPR_INDEX : EXPR_DEREFERENCE, span, depth);
    expr->pos = pos;
    expr->operand = operand;
    expr->index = index;
    return expr;
}

Expr *build_call(Parser *parser, Name *name, Operand *arguments, Span span)
{
    int depth = 0;
    for (const Operand *argument = arguments; argument; argument = argument->next)
        depth = MAX(depth, argument->expr->depth + 1);
    Expr *expr = new_expr(parser, EXPR_CALL, span, depth);
    expr->name = name;
    expr->arguments = arguments;
    return expr;
}

OperandList add_argument(Parser *parser, OperandList list, Expr *argument)
{
    Operand *operand = NEW(parser->tree->arena, Operand);
    operand->expr = argument;
    *(list.last ? &list.last->next : &list.first) = operand;
    return (OperandList){list.first, operand};
}

/* ---- Statements ---- */

/* `if c then begin ... end` is one level, not two. */
static int depth_of_part(const Stmt *part)
{
    return !part ? 0 : part->depth + (part->kind != STMT_BLOCK);
}

static int stmt_depth(const Stmt *stmt)
{
    int depth = 0;
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (const Stmt *inner = stmt->body; inner; inner = inner->next)
            depth = MAX(depth, inner->depth);
        return depth + 1;
    case STMT_IF:
    case STMT_WHILE:
    case STMT_LABELED:
        return MAX(MAX(depth_of_part(stmt->body), depth_of_part(stmt->otherwise)), 1);
    default:
        return 0;
    }
}

Stmt *build_stmt(Parser *parser, Span span, const Stmt *model)
{
    Stmt *stmt = NEW(parser->tree->arena, Stmt);
    *stmt = *model;
    stmt->pos = span.begin;
    stmt->depth = stmt_depth(stmt);
    /* The outermost block is no level of nesting, but is not known to be outermost yet. */
    checked_depth(parser, stmt->depth - (stmt->kind == STMT_BLOCK), span, "statements");
    return stmt;
}

StmtList add_stmt(StmtList list, Stmt *stmt)
{
    if (!stmt)
        return list;
    *(list.last ? &list.last->next : &list.first) = stmt;
    return (StmtList){list.first, stmt};
}

/* ---- Declarations ---- */

Identifier *build_identifier(Parser *parser, Name *name, Pos pos)
{
    Identifier *identifier = NEW(parser->tree->arena, Identifier);
    *identifier = (Identifier){.name = name, .pos = pos};
    return identifier;
}

IdentifierList add_identifier(IdentifierList list, Identifier *identifier)
{
    list.last->next = identifier;
    return (IdentifierList){list.first, identifier};
}

TypeSyntax *build_type(Parser *parser, TokenKind kind, int64_t length, TypeSyntax *element,
                       Span span)
{
    TypeSyntax *type = NEW(parser->tree->arena, TypeSyntax);
    int depth = checked_depth(parser, element ? element->depth + 1 : 0, span, "types");
    *type = (TypeSyntax){kind, depth, span, length, element};
    return type;
}

DeclList build_decl(Parser *parser, const Decl *model)
{
    Decl *decl = NEW(parser->tree->arena, Decl);
    *decl = *model;
    return (DeclList){decl, decl};
}

DeclList join_decls(DeclList list, DeclList more)
{
    *(list.last ? &list.last->next : &list.first) = more.first;
    return (DeclList){list.first, more.last};
}

Subprogram *build_header(Parser *parser, Identifier *name, Decl *formals, TypeSyntax *result)
{
    Subprogram *subprogram = NEW(parser->tree->arena, Subprogram);
    *subprogram = (Subprogram){.name = name, .formals = formals, .result = result};
    return subprogram;
}

Subprogram *add_body(Parser *parser, Subprogram *header, Decl *locals, Stmt *block, Pos block_end)
{
    int depth = 0;
    for (const Decl *decl = locals; decl; decl = decl->next)
        if (decl->kind == DECL_SUBPROGRAM)
            depth = MAX(depth, decl->subprogram->depth + 1);
    header->depth = checked_depth(parser, depth, span_at(header->name->pos, 1), "subprograms");
    header->locals = locals;
    header->block = block;
    header->end = (Pos){block_end.line, block_end.column - (int)strlen("end")};
    return header;
}
