/* The parts of the pass `promote`. */
#ifndef OPT_MEMORY_PROMOTE_H
#define OPT_MEMORY_PROMOTE_H

#include "opt/memory/access.h"
#include "opt/pass.h"

/* What a quadruple means to a cell of memory that becomes a variable. */
typedef enum {
    ROLE_LOAD,       /* becomes a copy of the variable */
    ROLE_STORE,      /* sets the variable, and goes */
    ROLE_CLEAR,      /* stays, and sets the variable to zero */
    ROLE_RELOAD,     /* a load that stays, and sets the variable */
    ROLE_WRITE_BACK, /* a store that stays, and gets the variable as its operand */
} Role;

typedef struct {
    Quad *quad;
    Role role;
} CellUse;

typedef struct {
    const char *name;
    Type type;         /* of the variable */
    VEC(CellUse) uses; /* those of one block together, and in their order */
} Cell;

void cell_add_use(Cell *cell, Quad *quad, Role role, Arena *arena);

/* Makes the cell an SSA variable, and returns the number of blocks that this had to visit. */
int cell_promote(const Cell *cell);

/* The type of the value that a load gives or a store takes. */
static inline Type accessed_type(const Quad *access)
{
    return (access->op == OP_LOAD ? access->result : arg(access, 1))->type;
}

/* Returns whether it freed an object's address from memory, which may let more objects follow. */
bool promote_objects(PassContext *context);

void promote_in_loops(PassContext *context, const Aliases *aliases);

#endif
