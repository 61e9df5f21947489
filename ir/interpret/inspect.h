/* The state of a stopped program in PCL's terms: its variables, arrays and heap.
 *
 * Nothing here can fail or change the program, whatever its pointers hold. The work is that of what
 * is asked for, so an array of a million elements costs no more than one of ten. */
#ifndef IR_INTERPRET_INSPECT_H
#define IR_INTERPRET_INSPECT_H

#include "ir/debug.h"
#include "ir/interpret/stepper.h"

static inline bool is_array_type(const DebugType *type)
{
    return type->shape == SHAPE_ARRAY || type->shape == SHAPE_OPEN_ARRAY;
}

typedef struct {
    Pointer address;
    const DebugType *type;
    int64_t length; /* of an array */
} Location;

/* `length` matters only for an open array. */
static inline Location location_of(Pointer address, const DebugType *type, int64_t length)
{
    return (Location){address, type, type->shape == SHAPE_OPEN_ARRAY ? length : type->length};
}

typedef enum {
    READING_SCALAR,
    READING_ARRAY,
    READING_NIL,
    READING_POINTER,
    READING_DANGLING
} ReadingKind;

/* A value as the user sees it. */
typedef struct {
    ReadingKind kind;
    const char *type, *text; /* each fits on a line */
    Location location;       /* of an array, or of what a pointer points to */
    Pos ended_at;            /* where the life of a dangling pointer's object did */
} Reading;

typedef enum {
    ROLE_VARIABLE,
    ROLE_PARAMETER,
    ROLE_REFERENCE,
    ROLE_RESULT
} VariableRole;

typedef struct {
    const char *name;
    VariableRole role;
    Reading reading;
} NamedReading;

typedef enum {
    VIEW_LOCAL,
    VIEW_ENCLOSING,
    VIEW_GLOBAL,
    VIEW_TEMPORARIES
} ViewKind;

typedef struct {
    ViewKind kind;
    const char *name;
    VEC(NamedReading) variables;
} ScopeView;

typedef VEC(ScopeView) ScopeViews;

/* Set `stepper` and zero the rest. Results live in the arena, which the owner may reset. */
typedef struct {
    const Stepper *stepper;
    Arena arena;
} Inspector;

/* The variables of a call and of the subprograms around it, unless passes have run. Last come those
 * of the quadruples that its current block has in use. */
ScopeViews inspect_scopes(Inspector *inspector, Activation activation);

/* Whether all of it lies within an object that is alive. */
bool location_is_valid(const Inspector *inspector, Location location);
Reading inspect_location(Inspector *inspector, Location location);
Location element_location(Location array, int64_t index);

/* All of a living region that `new` made. */
Location block_location(const Inspector *inspector, RegionId block);

/* ---- For scopes.c ---- */

Reading inspect_scalar(Inspector *inspector, Type type, Scalar scalar);
Reading inspect_pointer(Inspector *inspector, Location target);

/* A pointer of the quadruples, which has no type: `@a + 16`. */
Reading inspect_address(Inspector *inspector, Pointer address);

/* What the pointer that is stored at `address` points to. */
Location stored_target(const Inspector *inspector, Pointer address, const DebugType *target);

#endif
