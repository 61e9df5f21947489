/* The tokens of a text, and what each name among them means. This works on any text. */
#ifndef LAB_LSP_NAMES_H
#define LAB_LSP_NAMES_H

#include "sema/symbols.h"

typedef struct {
    const Symbol *symbol;   /* NULL unless the token is `result` or a declared name */
    const Routine *routine; /* the innermost one around the token */
} Binding;

typedef struct {
    Arena *arena;
    SyntaxTree *tree;  /* the outline, checked */
    VEC(Token) tokens; /* the last is the end of the file */
    Binding *bindings; /* one for each token */
    const Symbol *program;
    SymbolVec library;
    bool is_certain; /* no declaration and no scope is a guess */
    int error_count; /* of sema, on that tree */
} Names;

Names *names_find(Source source, Arena *arena);

/* The last token that begins before the place, or -1. */
int token_before(const Names *names, Pos pos);

/* The name or `result` that the place lies in or touches, or -1. */
int name_at(const Names *names, Pos pos);

/* Whether the token is a name that a declaration or a header introduces. */
bool is_declaration(const Names *names, int token);

/* The symbols that a name at the place could mean, the innermost first. */
SymbolVec visible_symbols(const Names *names, Pos pos, Arena *arena);

const Routine *routine_at(const Names *names, Pos pos);

#endif
