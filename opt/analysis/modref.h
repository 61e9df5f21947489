/* What each function, with all that it calls, may modify and refer to in its callers' memory.
 *
 * The answers describe what the program does, not how, so they stay true while passes work on
 * single functions. Most passes ask through opt/analysis/alias.h. */
#ifndef OPT_ANALYSIS_MODREF_H
#define OPT_ANALYSIS_MODREF_H

#include "opt/analysis/points_to.h"

typedef struct ModRef ModRef;

typedef enum {
    ACCESS_READ,
    ACCESS_WRITE, /* to dispose of an object is to write it */
    ACCESS_KINDS
} AccessKind;

/* A rough set of places: whatever has one of these types and lies in one of these regions. */
typedef struct {
    Regions regions;
    unsigned types; /* a set of 1 << Type */
} Footprint;

/* Every function is in SSA form. */
ModRef *modref_compute(Program *program, Arena *arena);

const PointsTo *modref_points_to(const ModRef *modref);

/* What a quadruple may read or write, with all that it calls. `pointers` are its function's. */
Footprint quad_footprint(const ModRef *modref, const Pointers *pointers, const Quad *quad,
                         AccessKind kind);

/* Whether all that a call of the function does, if it comes back, is to give a result: it has no
 * input or output, makes no object, and writes nothing but its own frame. */
bool function_only_computes(const ModRef *modref, const Function *function);

/* Whether it also reads nothing but its own frame, so that its arguments decide its result. */
bool function_is_constant(const ModRef *modref, const Function *function);

/* The regions in which a call of the function may dispose of something. */
const Regions *disposed_by(const ModRef *modref, const Function *function);

/* The regions in which an object's life may have ended when the function is called. */
const Regions *dead_on_entry(const ModRef *modref, const Function *function);

/* Whether anything in the program may read, or write, what a pointer with this target points to. */
bool is_ever_accessed(const ModRef *modref, const Target *target, AccessKind kind);

/* Whether no function but the main program mentions the global. */
bool is_private_to_main(const ModRef *modref, const Object *global);

/* The types that an access of `type` may touch, for a Footprint. */
static inline unsigned type_set(Type type)
{
    return type == TYPE_NONE ? ~0U : 1U << type;
}

/* The operand that holds the address which a quadruple other than a call reads or writes, or
 * NULL if it does not. */
Value *accessed_address(const Quad *quad, AccessKind kind);

#endif
