/* What the memory passes share: a block's accesses with their locations worked out, and the
 * placing of new ones. */
#ifndef OPT_MEMORY_ACCESS_H
#define OPT_MEMORY_ACCESS_H

#include "ir/builder.h"
#include "opt/analysis/alias.h"

/* A load, store, clear, move, dispose, `new` or call. */
typedef struct {
    Quad *quad;
    Location location;             /* as location_of gives it; not for a call or a `new` */
    Footprint rough[ACCESS_KINDS]; /* of a call or a move */
} Access;

typedef struct {
    Access *items;
    int count;
} Accesses;

/* The quadruple is one of those above. */
Access access_of(const Aliases *aliases, Quad *quad);
Accesses accesses_in(const Aliases *aliases, const Block *block);

/* Like quad_may_access, but faster. False once the quadruple is gone, or has become a copy. */
bool access_may_touch(const Access *access, const Location *location, AccessKind kind);

/* Whether it loads or stores exactly the location. */
bool access_is_exactly(const Access *access, const Location *location);

/* One scalar, not several side by side. */
static inline bool is_scalar_access(const Quad *quad)
{
    return (quad->op == OP_LOAD || quad->op == OP_STORE) && quad->size == type_size(quad->type);
}

/* The accesses of a function's blocks, each found when it is first wanted. */
typedef struct {
    const Aliases *aliases;
    int known_blocks;
    Accesses *by_block;
    int max_steps; /* accesses and blocks that one walk may pass; fewer in a huge function */
} AccessTable;

AccessTable access_table_new(const Aliases *aliases);

/* A block that is younger than the table has none. */
Accesses table_accesses(AccessTable *table, const Block *block);

/* Whether the quadruple runs whenever its block is entered: no check or call stands before it. */
bool is_sure_to_run(const Quad *quad);

/* Computes the location's address from its parts, which must be available there. */
Value *emit_address(Builder *builder, const Location *location);

/* The name of the variable that the location lies in, or NULL. */
const char *location_name(const Location *location);

#endif
