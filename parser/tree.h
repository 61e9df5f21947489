/* The syntax tree. Lists are linked through `next`, and an empty statement is NULL.
 *
 * The parser leaves each `type`, `symbol` and `routine` null; sema fills them in. */
#ifndef PARSER_TREE_H
#define PARSER_TREE_H

#include "lexer/token.h"
#include "parser/parser.h"

typedef struct DataType DataType; /* these three are in sema/ */
typedef struct Routine Routine;
typedef struct Symbol Symbol;

typedef struct Decl Decl;
typedef struct Expr Expr;
typedef struct Identifier Identifier;
typedef struct Operand Operand;
typedef struct Stmt Stmt;
typedef struct Subprogram Subprogram;
typedef struct TypeSyntax TypeSyntax;

struct Identifier {
    Name *name;
    Pos pos;
    Symbol *symbol;
    Identifier *next;
};

static inline Span name_span(const Name *name, Pos pos)
{
    return span_at(pos, (int)name->length);
}

/* ---- Expressions ---- */

typedef enum {
    EXPR_INTEGER,
    EXPR_REAL,
    EXPR_CHAR,
    EXPR_BOOLEAN,
    EXPR_NIL,
    EXPR_CALL,    /* name(arguments) */
    EXPR_ADDRESS, /* @operand */
    EXPR_PREFIX,  /* op operand */
    /* operand, then each of `rest` with its operator, all of one precedence: a - b + c. As a list
     * rather than a tree, a chain of any length is walked without recursion. */
    EXPR_CHAIN,

    /* The places. */
    EXPR_STRING,
    EXPR_NAME,
    EXPR_RESULT,
    EXPR_INDEX,       /* operand[index] */
    EXPR_DEREFERENCE, /* operand^ */
} ExprKind;

/* An argument, or an operand of a chain with the operator before it. */
struct Operand {
    Expr *expr;
    Operand *next;
    TokenKind op;
    Pos pos; /* of the operator */
};

struct Expr {
    ExprKind kind : 8;
    TokenKind op : 8;
    bool is_parenthesized;
    int depth; /* of the nesting inside it */
    Pos pos;   /* of the name, the literal, the first operator, or the `[` */
    Span span; /* all of it */
    const DataType *type;
    union {
        TokenValue literal; /* a boolean's is the integer 0 or 1 */
        struct {
            Name *name;
            Symbol *symbol; /* also of `result` */
            Operand *arguments;
        };
        struct {
            Expr *operand;
            union {
                Expr *index;
                Operand *rest;
            };
            Operand *last;
        };
    };
};

static inline bool expr_is_place(const Expr *expr)
{
    return expr->kind >= EXPR_STRING;
}

/* ---- Statements ---- */

typedef enum {
    STMT_ASSIGN,  /* place := value */
    STMT_CALL,    /* value */
    STMT_BLOCK,   /* begin body end, where body is a list */
    STMT_IF,      /* if value then body else otherwise */
    STMT_WHILE,   /* while value do body */
    STMT_LABELED, /* label: body */
    STMT_GOTO,    /* goto label */
    STMT_RETURN,
    STMT_NEW,     /* new [value] place */
    STMT_DISPOSE, /* dispose [] place */
} StmtKind;

struct Stmt {
    StmtKind kind : 8;
    bool has_brackets; /* of `new` and `dispose` */
    bool has_else;     /* even if only an empty statement follows it */
    int depth;
    Pos pos; /* of its first token */
    Stmt *next;
    union {
        Expr *value;
        Identifier *label;
    };
    union {
        Expr *place;
        Stmt *body;
    };
    Stmt *otherwise;
    Pos keyword; /* of the `else` if there is one, otherwise of the `then` or `do` */
};

/* ---- Declarations ---- */

struct TypeSyntax {
    TokenKind kind; /* a basic type's keyword, TOKEN_CARET or TOKEN_ARRAY */
    int depth;
    Span span;
    int64_t length; /* of an array; -1 if none is written */
    TypeSyntax *element;
};

typedef enum {
    DECL_VARIABLES, /* names : type. Also a group of parameters */
    DECL_LABELS,
    DECL_SUBPROGRAM,
} DeclKind;

struct Decl {
    DeclKind kind;
    bool by_reference;
    Identifier *names;
    TypeSyntax *type;
    Subprogram *subprogram;
    Decl *next;
};

struct Subprogram {
    Identifier *name;
    Decl *formals;
    TypeSyntax *result; /* NULL for a procedure */
    Decl *locals;
    Stmt *block; /* NULL in a `forward` declaration */
    Pos end;     /* of the block's `end` */
    int depth;
};

/* Where the recovery has put a stand-in for what PCL lacks, such as a record or a `for`. That has
 * had its error, so sema says nothing that may only follow from it. Each map is a set. */
typedef struct {
    Map lines; /* on which types may be wrong, by number */
    Map types; /* that are not known, by position */
    Map names; /* whose declaration was passed over */
} StandIns;

struct SyntaxTree {
    Arena *arena;
    NameTable names;
    Subprogram *main;
    StandIns stand_ins;

    /* From sema: every routine, by id. The library comes first, then the others as their blocks
     * come in the text, so the main program is last. */
    VEC(Routine *) routines;
    int symbol_count;
};

#endif
