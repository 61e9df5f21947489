/* What the actions of parser/grammar.y call: the constructors of the tree's nodes. */
#ifndef PARSER_BUILD_H
#define PARSER_BUILD_H

#include "lexer/scanner.h"
#include "parser/tree.h"

enum {
    NESTING_LIMIT = 10000
};

typedef struct {
    SyntaxTree *tree;
    Diagnostics *diagnostics;
    Scanner *scanner;    /* where the tokens come from, */
    const Token *tokens; /* or else these, which end in TOKEN_END_OF_FILE */
    bool is_too_deep;    /* which has been reported, and ends the parse */
} Parser;

/* Lists under construction. */
typedef struct {
    Identifier *first, *last;
} IdentifierList;
typedef struct {
    Operand *first, *last;
} OperandList;
typedef struct {
    Stmt *first, *last;
} StmtList;
typedef struct {
    Decl *first, *last;
} DeclList;

/* `what` is "statements", say. */
void report_too_deep(Parser *parser, Span span, const char *what);

Expr *build_leaf(Parser *parser, ExprKind kind, TokenValue value, Span span);
Expr *build_parenthesized(Parser *parser, Expr *expr, Span span);
Expr *build_prefix(Parser *parser, TokenKind op, Expr *operand, Span span);
Expr *build_binary(Parser *parser, Expr *left, TokenKind op, Pos pos, Expr *right);
/* An index, or without one a dereference. */
Expr *build_postfix(Parser *parser, Expr *operand, Pos pos, Expr *index, Span span);
Expr *build_call(Parser *parser, Name *name, Operand *arguments, Span span);
OperandList add_argument(Parser *parser, OperandList list, Expr *argument);

/* Copies `model`, which the action writes as a compound literal. */
Stmt *build_stmt(Parser *parser, Span span, const Stmt *model);
StmtList add_stmt(StmtList list, Stmt *stmt);

Identifier *build_identifier(Parser *parser, Name *name, Pos pos);
IdentifierList add_identifier(IdentifierList list, Identifier *identifier);
TypeSyntax *build_type(Parser *parser, TokenKind kind, int64_t length, TypeSyntax *element,
                       Span span);

DeclList build_decl(Parser *parser, const Decl *model);
DeclList join_decls(DeclList list, DeclList more);
Subprogram *build_header(Parser *parser, Identifier *name, Decl *formals, TypeSyntax *result);
Subprogram *add_body(Parser *parser, Subprogram *header, Decl *locals, Stmt *block, Pos block_end);

#endif
