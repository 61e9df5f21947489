/* What a debugger needs to know of the source, and the quadruples have forgotten: the nesting of
 * subprograms, PCL's types, and where lowering put each variable.
 *
 * Passes do not keep it up to date, so the places of variables hold only if no pass has run. */
#ifndef IR_DEBUG_H
#define IR_DEBUG_H

#include "ir/ir.h"

typedef enum {
    SHAPE_SCALAR,
    SHAPE_POINTER,
    SHAPE_ARRAY,
    SHAPE_OPEN_ARRAY, /* reached through a base and a length */
} DebugShape;

typedef struct DebugType {
    DebugShape shape;
    int id;      /* its index in `types` */
    Type scalar; /* of a scalar */
    int64_t length;
    const struct DebugType *element;
} DebugType;

typedef struct {
    const char *name;
    const DebugType *type;
    Pos pos;
    bool is_parameter;
    bool by_reference;     /* its place holds its address */
    const Object *object;  /* its place, if that is a global, a slot or a field */
    Value *value, *length; /* else these; `length` goes with the base of an open array */
} DebugVariable;

/* A subprogram, or the main program. */
typedef struct DebugScope {
    const char *name;
    Pos begin; /* of its block: the position of the quadruples that set up its variables */
    const Function *function;
    const DebugType *result; /* or NULL */
    const Object *record;    /* the slot that holds its fields */
    VEC(DebugVariable) variables;
    VEC(const struct DebugScope *) nested;
} DebugScope;

/* A `new` statement. Its quadruple has the same position. */
typedef struct {
    Pos pos;
    const DebugType *type; /* of what it makes */
} DebugAllocation;

typedef struct DebugInfo {
    VEC(const DebugType *) types;
    VEC(DebugScope) scopes; /* by function id */
    VEC(DebugAllocation) allocations;
} DebugInfo;

/* NULL if the program was not PCL, or a pass made the function. */
static inline const DebugScope *debug_scope_of(const Function *function)
{
    const DebugInfo *debug = function->program->debug;
    bool is_known = debug && function->id < debug->scopes.count;
    return is_known && debug->scopes.items[function->id].function == function
               ? &debug->scopes.items[function->id]
               : NULL;
}

#endif
