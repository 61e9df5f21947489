/* Alias analysis: may two accesses to memory touch the same bytes?
 *
 * Not if their types, objects or fields differ, if their pointers never point to the same thing
 * (opt/analysis/points_to.h), or if they are a known distance apart, as a[i] and a[i + 1] are.
 *
 *     Aliases *aliases = aliases_find(context->modref, context->function, context->arena);
 *     LoopMemory *memory = loop_memory_find(aliases, loop);
 *     Location place = location_of(aliases, load);
 *     if (!loop_may_access(memory, &place, ACCESS_WRITE)) ...
 *
 * A check touches no memory: if it fails, nothing is ever read again. */
#ifndef OPT_ANALYSIS_ALIAS_H
#define OPT_ANALYSIS_ALIAS_H

#include "opt/analysis/linear.h"
#include "opt/analysis/loops.h"
#include "opt/analysis/modref.h"

/* For one function in SSA form. It takes time linear in the function to find, and goes on giving
 * safe answers as the function changes, also about new values. */
typedef struct {
    const ModRef *modref;
    const Function *function;
    const Pointers *pointers;
    Arena *arena;
} Aliases;

Aliases *aliases_find(const ModRef *modref, const Function *function, Arena *arena);

enum {
    UNKNOWN_SIZE = -1 /* anywhere in the object */
};

/* The `size` bytes at an address, whose form has no products. */
typedef struct {
    Linear address;
    int64_t size;
    Type type;     /* TYPE_NONE: any */
    Object *field; /* the field of a frame record that it lies in, if that is known */
    Target target;
} Location;

Location location_at(const Aliases *aliases, Value *address, Type type, int64_t size);

/* What a load reads, or what a store, clear, move or dispose writes. */
Location location_of(const Aliases *aliases, const Quad *access);

/* Whether the block sets a variable that the address is computed from. */
bool location_depends_on(const Location *location, const Block *block);

/* Rewrites a location at the start of the edge's target in terms of the values at the end of its
 * source: a[i] becomes a[j + 1] where the phi for i takes j + 1. Returns false if the target sets
 * a part of the address other than by a phi, or if the result would be too long. */
bool location_before_edge(Location *location, const Edge *edge);

/* ---- Within one iteration ----
 * These take a variable that both addresses depend on to have the same value in both. That fails
 * if the quadruple that sets it runs between the two accesses. */

/* Whether b is a constant number of bytes after a; if so, how many. */
bool location_distance(const Location *a, const Location *b, int64_t *distance);

bool may_alias(const Location *a, const Location *b);
bool must_alias(const Location *a, const Location *b); /* the same bytes, with the same type */
bool location_covers(const Location *outer, const Location *inner);

/* For any quadruple, calls included. */
bool quad_may_access(const Aliases *aliases, const Quad *quad, const Location *location,
                     AccessKind kind);

/* ---- Across iterations ---- */

/* False only if the two lie in different objects or have different types, so whatever their
 * indexes are. */
bool may_share_object(const Location *a, const Location *b);

bool footprint_may_hold(const Footprint *footprint, const Location *location);

/* Whether the address is computed from values set outside the loop. */
bool location_is_invariant(const Loop *loop, const Location *location);

/* What a loop reads and writes. Finding it scans the loop once; a question takes bounded time. */
typedef struct LoopMemory LoopMemory;

LoopMemory *loop_memory_find(const Aliases *aliases, const Loop *loop);

/* Whether any iteration may read, or write, the location, which need not be invariant. */
bool loop_may_access(const LoopMemory *memory, const Location *location, AccessKind kind);

/* Whether any iteration may write something that the call reads. */
bool loop_may_affect(const Aliases *aliases, const LoopMemory *memory, const Quad *call);

#endif
