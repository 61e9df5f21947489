/* Finding what a location holds, by walking back from an access to the loads and stores that
 * last touched it. The walk is bounded, and gives up rather than go far. */
#ifndef OPT_MEMORY_AVAILABLE_H
#define OPT_MEMORY_AVAILABLE_H

#include "opt/memory/access.h"

/* The end of a block on the way back. */
typedef struct {
    Block *block;
    Location location; /* in terms of the values there */
    Value *value;      /* what it holds there; NULL if the block leaves it alone */
    bool is_stored;    /* the value comes from a store */
} Stop;

/* Start one with available_new, and use it for many questions. */
typedef struct {
    AccessTable table;
    int *stop_index; /* by block id; stale unless that stop is of this block */
    int steps_left;

    /* The last answer. Either the access's own block has the value, */
    Value *local_value;
    /* or each path back comes to a stop with one, */
    VEC(Stop) stops;
    /* but for those along `gap`, if that is set: an edge into `merge`, the nearest block with
     * several predecessors. */
    Block *merge;
    Location at_merge;
    Edge *gap;
} Available;

Available available_new(const Aliases *aliases);

/* Looks for what lies at the location of the load or store with that index among the block's
 * accesses, just before it. Returns whether there is an answer. */
bool find_available(Available *available, Block *block, int index);

/* The value that a chain of copies starts from. */
Value *copied_value(Value *value);

#endif
