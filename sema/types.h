/* PCL's types. Each exists once, so two are equal exactly when their pointers are. */
#ifndef SEMA_TYPES_H
#define SEMA_TYPES_H

#include "support/map.h"

typedef enum {
    KIND_UNKNOWN, /* of what has had an error. It fits everywhere, so no second error follows */
    KIND_INTEGER,
    KIND_REAL,
    KIND_BOOLEAN,
    KIND_CHAR,
    KIND_NIL,
    KIND_POINTER,
    KIND_ARRAY,
    KIND_OPEN_ARRAY, /* `array of t`, the incomplete kind */
} TypeKind;

typedef struct DataType DataType;

struct DataType {
    TypeKind kind;
    int id;
    int64_t length;          /* of an array */
    int64_t size;            /* in bytes; 0 for an open array */
    const DataType *element; /* of an array; or what a pointer points to */
};

enum {
    SIZE_LIMIT = 1 << 30 /* for a type, and for a block's variables together */
};

extern const DataType unknown_type, integer_type, real_type, boolean_type, char_type, nil_type;

/* Set the arena and zero the rest. */
typedef struct {
    Arena *arena;
    Map by_parts;
} TypeTable;

/* These give the unknown type for an unknown element. An array is within SIZE_LIMIT. */
const DataType *pointer_type_of(TypeTable *table, const DataType *element);
const DataType *array_of(TypeTable *table, int64_t length, const DataType *element);
const DataType *open_array_of(TypeTable *table, const DataType *element);

/* The layout of `^element`, for those who do not compare it with other types. */
static inline DataType pointer_layout(const DataType *element)
{
    int size = element->kind == KIND_OPEN_ARRAY ? 16 : 8;
    return (DataType){.kind = KIND_POINTER, .size = size, .element = element};
}

static inline bool is_unknown(const DataType *type)
{
    return type->kind == KIND_UNKNOWN;
}

static inline bool is_number(const DataType *type)
{
    return type->kind == KIND_INTEGER || type->kind == KIND_REAL;
}

static inline bool is_array(const DataType *type)
{
    return type->kind == KIND_ARRAY || type->kind == KIND_OPEN_ARRAY;
}

/* `^array of t`, which is a base and a length. */
static inline bool is_open_pointer(const DataType *type)
{
    return type->kind == KIND_POINTER && type->element->kind == KIND_OPEN_ARRAY;
}

bool is_assignable(const DataType *from, const DataType *to);

/* Whether a place of type `from` may stand for a `var` parameter of type `to`. */
bool is_referable(const DataType *from, const DataType *to);

/* As a program would write it, cut short if it is very long. */
const char *type_spelling(Arena *arena, const DataType *type);

#endif
