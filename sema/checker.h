/* The state of semantic analysis, and how its files call each other. */
#ifndef SEMA_CHECKER_H
#define SEMA_CHECKER_H

#include "sema/symbols.h"

typedef struct {
    SyntaxTree *tree;
    Arena *arena;
    Diagnostics *diagnostics;
    TypeTable types;
    Routine *routine;  /* whose scope is the innermost */
    SymbolVec library; /* the scope outside the program */
} Checker;

static inline const char *spell(const Checker *checker, const DataType *type)
{
    return type_spelling(checker->arena, type);
}

/* ---- scopes.c ---- */

/* A symbol of the current routine that no name leads to yet. */
Symbol *symbol_new(Checker *checker, SymbolKind kind, Name *name, Pos pos);

/* A new symbol in the innermost scope. If the name is taken there, reports that. */
Symbol *declare_name(Checker *checker, SymbolKind kind, const Identifier *identifier);

/* Makes the routine's names mean again what they meant outside it. */
void leave_scope(Checker *checker);

/* What the name means here. An undeclared one is reported once, with a guess at a `wanted` one. */
Symbol *look_up(Checker *checker, Name *name, Pos pos, SymbolKind wanted);

/* "a variable", "a function" and so on. */
const char *describe_symbol(const Symbol *symbol);

/* Adds a note to the latest diagnostic that shows where the symbol comes from. */
void note_declaration(Checker *checker, const Symbol *symbol);

/* ---- library.c ---- */

void declare_library(Checker *checker);

/* ---- expressions.c, operators.c, calls.c: each gives the type, unknown after an error ---- */

const DataType *check_expr(Checker *checker, Expr *expr);
const DataType *check_prefix(Checker *checker, Expr *expr);
const DataType *check_chain(Checker *checker, Expr *expr);
const DataType *check_call(Checker *checker, Expr *call, bool is_statement);

/* Checks an expression that is `what`, say "an index", and so must be assignable to `type`. */
void check_expr_of_type(Checker *checker, Expr *expr, const DataType *type, const char *what);

/* Reports that the checked `value`, which is `what`, is not assignable to `type`. */
void report_mismatch(Checker *checker, const Expr *value, const DataType *type, const char *what);

/* Suggests passing the span through `function`. */
void suggest_call(Checker *checker, Span span, const char *function);

/* Records that the checked place's address is taken. */
void take_address(Expr *place);

/* Warns if the checked place, which is about to be written, lies in a string literal. */
void warn_of_string_write(Checker *checker, const Expr *place);

/* Whether the expression is made of integer literals, signs, + - and *; and then its value. */
bool is_integer_constant(const Expr *expr, int64_t *value);

/* ---- statements.c ---- */

void check_stmt(Checker *checker, Stmt *stmt);

#endif
