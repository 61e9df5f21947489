/* What the parts of ir/course/ share: one function as the course's notation sees it. */
#ifndef IR_COURSE_VIEW_H
#define IR_COURSE_VIEW_H

#include "ir/course/course.h"

typedef struct Appearance Appearance;

typedef struct {
    Arena *arena;
    const Function *function;
    bool is_dump;
    int64_t temporaries;     /* the number of the latest */
    Appearance *appearances; /* by value id */
    /* From each quadruple without a line to the one whose line shows it, or else to itself. */
    Map unlisted;
    const Value *result; /* the variable that goes by `$$` */
    bool shows_lengths;  /* where they are set */
    NameTable taken;
    Map object_names;
} View;

/* One line. A jump's text lacks its last field. */
typedef struct {
    Quad *quad;
    const char *text;
    Block *target;
    bool is_extra; /* a `par` or the like, and not the quadruple's own line */
} Row;

typedef VEC(Row) Rows;

/* ---- view.c ---- */

/* New temporaries are numbered from `temporaries` + 1. */
View *view_new(const Function *function, bool is_dump, int64_t temporaries, Arena *arena);

/* Whether the operand is left out: a length or a link that the course does not pass. */
bool is_implicit_operand(const Quad *quad, int index);

const char *spell_value(View *view, const Value *value);
const char *spell_place(View *view, const Value *address); /* what it points at */
/* The optimiser reaches element 0 through the address of its array, which gives `[@a]`. */
const char *spell_scalar_place(View *view, const Value *address);
const char *spell_loaded(View *view, const Quad *load);
const char *spell_result(View *view, const Quad *quad);

/* The name that the variable has been shown by, or NULL. */
const char *shown_name(const View *view, const Value *variable);

/* ---- rows.c ---- */

/* A jump or a branch ends with a row `jump`, and a return with a row `ret`. */
Rows rows_of_block(View *view, const Block *block);

/* ---- prepare.c: each rewrites a function that is not in SSA form ---- */

/* Turns each `set<` and its kin, and each `not`, into jumps. */
void compute_booleans_by_jumps(Function *function);

/* Gives an optimised fragment the shape that it had when it was read: its variables hold their
 * own values on the way out, and it ends with a block for each exit, in their order. */
void restore_exits(Function *function, Arena *arena);

#endif
