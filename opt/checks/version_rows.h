/* The rows of a table of pointers that a loop reaches only under an `if`.
 *
 * licm cannot move the load of t^[i] out of such a loop, for the program might never have made it.
 * Once a guard has shown that the element lies inside t^, the load is harmless. */
#ifndef OPT_CHECKS_VERSION_ROWS_H
#define OPT_CHECKS_VERSION_ROWS_H

#include "opt/analysis/alias.h"
#include "opt/analysis/induction.h"

typedef struct {
    Quad *load; /* of a pointer or a length */
    const Linear *address;
    Value *table; /* a global, a slot, or the result of a `new` */
} RowLoad;

typedef VEC(RowLoad) RowLoads;

/* The loads that the loop cannot change, from tables of known size that are still alive. */
RowLoads find_row_loads(const Loop *loop, const Aliases *aliases, Arena *arena);

/* The conditions under which they all lie inside their tables. */
Guard emit_row_guard(RowLoads loads, Builder *builder, Arena *arena);

/* Makes them at the builder's place instead, which is behind that guard. */
void hoist_row_loads(RowLoads loads, Builder *builder);

#endif
