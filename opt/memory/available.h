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
    int route;         /* see route_of */
    bool is_stored;    /* the value comes from a store */
} Stop;

/* Start one with available_new, and use it for many questions. */
typedef struct {
    AccessTable table;
    int *stop_index; /* by block id; stale unless that stop is of this block */
    int steps_left;

    /* The last answer. Either there is only one way back to the value, */
    Value *only_value;
    /* or the ways part at `merge`, and each comes to a stop with a value, */
    Block *merge;
    Location at_merge;
    VEC(Stop) stops;
    /* but for those along this edge into `merge`, if it is set. */
    Edge *gap;
} Available;

Available available_new(const Aliases *aliases);

/* Looks for what lies at the location of the load or store with that index among the block's
 * accesses, just before it. Returns whether there is an answer. */
bool find_available(Available *available, Block *block, int index);

/* Where the address comes from the merge's phis, each edge asks about another place, and so has
 * stops of its own. Otherwise all share route 0. */
int route_of(const Available *available, const Edge *into_merge);

#endif
