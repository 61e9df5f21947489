/* What pointers may point to: Andersen's analysis, over the whole program.
 *
 * Memory is divided into regions: one for each global, slot, field and `new` in the text, and one
 * for all strings. There is a fixed number of regions, which the objects of a large program share.
 * That costs some precision, and keeps every set a few words long.
 *
 * What is kept speaks only of memory, parameters and results, so it stays true while passes change
 * a function's insides, provided that none merges two `new`s into one. */
#ifndef OPT_ANALYSIS_POINTS_TO_H
#define OPT_ANALYSIS_POINTS_TO_H

#include "opt/analysis/call_graph.h"

enum {
    REGION_WORDS = 4,
    REGION_COUNT = 64 * REGION_WORDS
};

typedef struct {
    uint64_t words[REGION_WORDS];
} Regions;

Regions all_regions(void);

/* Adds the members of `other`, and says whether any was new. */
static inline bool regions_add(Regions *set, const Regions *other)
{
    uint64_t added = 0;
    for (int i = 0; i < REGION_WORDS; i++) {
        added |= other->words[i] & ~set->words[i];
        set->words[i] |= other->words[i];
    }
    return added != 0;
}

static inline bool regions_meet(const Regions *a, const Regions *b)
{
    uint64_t common = 0;
    for (int i = 0; i < REGION_WORDS; i++)
        common |= a->words[i] & b->words[i];
    return common != 0;
}

static inline bool regions_are_empty(const Regions *set)
{
    return !regions_meet(set, set);
}

typedef struct {
    /* The address, parameter or result of `new` that the pointer is an offset from on every path,
     * or NULL. */
    Value *origin;
    Regions regions;
} Target;

/* The global, string or slot that the pointer certainly points into, or NULL. */
static inline Object *target_object(const Target *target)
{
    return target->origin && target->origin->kind == VALUE_ADDRESS ? target->origin->object : NULL;
}

/* It points into the function's own frame, or to something that this call of it has made. */
static inline bool target_is_local(const Target *target)
{
    const Object *object = target_object(target);
    return object ? object->kind == OBJECT_SLOT : target->origin && target->origin->def;
}

typedef struct PointsTo PointsTo;

/* The targets of one function's pointers. */
typedef struct Pointers Pointers;

/* Every function is in SSA form. On the way it finds what pointers_find would for each, in
 * `scratch`, and leaves that in `by_function` under the function's id. */
PointsTo *points_to_find(const Program *program, const CallGraph *graph, Pointers **by_function,
                         Arena *arena, Arena *scratch);

/* Whether a pointer into one of these regions may ever lie in memory. */
bool may_be_stored(const PointsTo *points_to, const Regions *regions);

/* The slots that a pointer may outlive, because their address is stored or returned. */
Regions escaping_slots(const PointsTo *points_to, const Program *program);

Pointers *pointers_find(const PointsTo *points_to, const Function *function, Arena *arena);

/* The pointer may be younger than `pointers`. One that is always nil has no regions. */
Target pointer_target(const Pointers *pointers, Value *pointer);

/* The same for an access through the pointer: a frame record's regions include its fields'. An
 * access that can never run, as in a function that nothing calls, may touch anything, so that
 * passes leave it alone. */
Target access_target(const Pointers *pointers, Value *pointer);

#endif
