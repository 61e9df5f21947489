/* The state of lowering, and how its files call each other. */
#ifndef IR_LOWER_LOWERING_H
#define IR_LOWER_LOWERING_H

#include "ir/builder.h"
#include "sema/symbols.h"

/* A PCL value. One of type `^array of t` has a length beside its base; any other has none. */
typedef struct {
    Value *value, *length;
} Pair;

/* Somewhere to read or assign: IR variables, or the memory that a pointer leads to. */
typedef struct {
    Pair at;
    bool in_memory;
} Place;

typedef struct {
    Relation relation;
    Value *left, *right;
} Comparison;

/* Where jumps lead. Its block is made by the first jump, so one that none leads to has none. */
typedef struct {
    Block *block;
} Target;

/* Where a symbol lives. */
typedef struct {
    Pair variables;
    Object *object; /* a global, a slot or a field, instead */
    Target label;
} Home;

typedef struct Frame Frame;

/* What is known about a routine before its code is written. */
struct Frame {
    const Routine *routine;
    Function *function;
    bool has_record; /* for its captured variables */
    int64_t record_size;
    Object *record;

    Frame *outer;     /* the nearest enclosing subprogram that has a record */
    int distance;     /* the number of records around it */
    bool takes_link;  /* the address of outer's record, as its last parameter */
    bool stores_link; /* in its own record, for those nested in it */
    Frame *links_to;  /* if it does: an outer frame, with only such frames between */
    Value *link;
};

typedef struct {
    Arena *scratch;
    Program *program;
    bool keeps_lengths;
    Home *homes;                   /* by symbol id */
    Frame *frames;                 /* by routine id */
    Object *link_field;            /* the same in every record, so that a loop can follow it */
    Object *result_length;         /* carries the length of a function's `^array of t` result */
    VEC(const Stmt *) allocations; /* the `new` statements */

    Frame *frame;    /* being lowered */
    Builder builder; /* its block is NULL after a jump */
    Block *last_begun;
    bool may_have_dead_code;
} Lowering;

/* The builder, set to give its quadruples this position. */
static inline Builder *at(Lowering *lowering, Pos pos)
{
    lowering->builder.pos = pos;
    return &lowering->builder;
}

/* ---- frames.c ---- */

/* Makes each routine's function, and decides on records and links. */
void plan_frames(Lowering *lowering, const SyntaxTree *tree);

/* The address of the frame record of the current routine or of one around it. */
Value *record_address(Lowering *lowering, const Frame *owner);

/* ---- variables.c ---- */

Type scalar_type(const DataType *type);

/* The type of every scalar in `type`, or TYPE_NONE if they differ. */
Type content_type(const DataType *type);

/* Gives the frame's parameters and variables their homes. */
void choose_homes(Lowering *lowering, Frame *frame);

/* Moves parameters to their homes in memory, and zeroes the variables there. */
void initialize_variables(Lowering *lowering);

Place variable_place(Lowering *lowering, const Symbol *symbol);
Pair load_place(Lowering *lowering, Place place, const DataType *type);
void store_place(Lowering *lowering, Place place, const DataType *type, Pair value);
Pair zero_value(Lowering *lowering, const DataType *type);

/* ---- jumps.c ---- */

/* Ends the current block, if there is one, with a jump. */
void jump_to(Lowering *lowering, Target *target);

/* Goes on writing at the target, to which no jump from further down will lead. */
void continue_at(Lowering *lowering, Target *target);

/* The same for a loop's head or a label, to which one may. */
void begin_target(Lowering *lowering, Target *target);

/* Makes sure that there is a block to write in, even if nothing leads to it. */
void require_block(Lowering *lowering);

/* These end the current block with jumps to one target or the other. */
void branch_to(Lowering *lowering, Comparison comparison, Target *if_true, Target *if_false);
void lower_condition(Lowering *lowering, const Expr *expr, Target *if_true, Target *if_false);

/* ---- expressions.c, calls.c ---- */

Place lower_place(Lowering *lowering, const Expr *expr);
Pair lower_expr(Lowering *lowering, const Expr *expr);

/* The value of `expr`, converted as for an assignment to `type`. */
Pair lower_converted(Lowering *lowering, const Expr *expr, const DataType *type);

/* The address of the place, as a `var` parameter of `type` takes it. */
Pair lower_reference(Lowering *lowering, const Expr *place, const DataType *type);

Comparison lower_comparison(Lowering *lowering, const Expr *chain);
Pair lower_call(Lowering *lowering, const Expr *call);

/* Returns from the current routine. */
void lower_return(Lowering *lowering, Pos pos);

/* ---- debug.c ---- */

void describe_program(Lowering *lowering, const SyntaxTree *tree);

/* ---- statements.c ---- */

/* Afterwards control has jumped to `next`, or is in the current block and must go on there. */
void lower_stmt(Lowering *lowering, const Stmt *stmt, Target *next);

#endif
