/* What names stand for, and what sema has learnt about each by the end. */
#ifndef SEMA_SYMBOLS_H
#define SEMA_SYMBOLS_H

#include "parser/tree.h"
#include "sema/types.h"

typedef enum {
    SYMBOL_VARIABLE, /* also a parameter, or a function's result */
    SYMBOL_LABEL,
    SYMBOL_ROUTINE,
    SYMBOL_UNDECLARED, /* has had its error */
} SymbolKind;

struct Symbol {
    SymbolKind kind;
    int id; /* below the tree's symbol_count */
    Name *name;
    Pos pos;
    Routine *owner;   /* in whose scope it is; NULL for the library's names */
    Symbol *shadowed; /* what the name means outside that scope */
    bool is_used;

    const DataType *type; /* of a variable */
    bool is_parameter, by_reference;
    bool is_captured;        /* a nested subprogram uses it */
    bool is_assigned;        /* it is the whole place of a `:=` or a `new` */
    bool is_set_from_inside; /* and that in a nested subprogram */
    bool is_addressed;       /* it is the operand of `@`, or a `var` argument */

    Routine *routine; /* of a routine */

    Pos placed_at, first_goto; /* of a label; line 0 if there is none */
};

typedef VEC(Symbol *) SymbolVec;

/* A procedure, a function, or the main program. */
struct Routine {
    int id; /* its index in the tree's `routines` */
    const char *name;
    Routine *parent;
    int level; /* 0 for the main program and the library, 1 for what the program declares, ... */
    bool is_library;
    const Subprogram *definition; /* NULL for the library, and while it is only `forward` */

    SymbolVec parameters;
    Symbol *result;  /* NULL for a procedure */
    SymbolVec scope; /* its parameters and all that it declares */

    /* The outermost of the enclosing subprograms whose variables its block uses, or NULL. The main
     * program does not count. */
    Routine *outermost_used;
    VEC(Routine *) callers;
};

/* As a header writes them: "var s : array of char", and "function abs(n : integer) : integer". */
const char *variable_spelling(Arena *arena, const Symbol *variable);
const char *header_spelling(Arena *arena, const Routine *routine);

#endif
