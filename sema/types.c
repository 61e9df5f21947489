/* Making and comparing types. */
#include "sema/types.h"

const DataType unknown_type = {.kind = KIND_UNKNOWN, .id = KIND_UNKNOWN};
const DataType integer_type = {.kind = KIND_INTEGER, .id = KIND_INTEGER, .size = 8};
const DataType real_type = {.kind = KIND_REAL, .id = KIND_REAL, .size = 8};
const DataType boolean_type = {.kind = KIND_BOOLEAN, .id = KIND_BOOLEAN, .size = 1};
const DataType char_type = {.kind = KIND_CHAR, .id = KIND_CHAR, .size = 1};
const DataType nil_type = {.kind = KIND_NIL, .id = KIND_NIL, .size = 8};

static const DataType *intern(TypeTable *table, DataType model)
{
    if (is_unknown(model.element))
        return &unknown_type;
    uint64_t key = pair_key(model.element->id, model.kind == KIND_POINTER ? -1 : (int)model.length);
    DataType *type = map_get(&table->by_parts, key);
    if (!type) {
        type = NEW(table->arena, DataType);
        *type = model;
        type->id = nil_type.id + 1 + table->by_parts.count;
        map_put(table->arena, &table->by_parts, key, type);
    }
    return type;
}

const DataType *pointer_type_of(TypeTable *table, const DataType *element)
{
    return intern(table, pointer_layout(element));
}

const DataType *array_of(TypeTable *table, int64_t length, const DataType *element)
{
    return intern(table, (DataType){.kind = KIND_ARRAY,
                                    .length = length,
                                    .size = length * element->size,
                                    .element = element});
}

const DataType *open_array_of(TypeTable *table, const DataType *element)
{
    return intern(table, (DataType){.kind = KIND_OPEN_ARRAY, .element = element});
}

bool is_referable(const DataType *from, const DataType *to)
{
    return from == to || is_unknown(from) || is_unknown(to) ||
           (from->kind == KIND_ARRAY && to->kind == KIND_OPEN_ARRAY &&
            from->element == to->element);
}

bool is_assignable(const DataType *from, const DataType *to)
{
    if (is_unknown(from) || is_unknown(to))
        return true;
    if (from == to)
        return to->kind != KIND_OPEN_ARRAY;
    if (to->kind == KIND_POINTER)
        return from->kind == KIND_NIL ||
               (from->kind == KIND_POINTER && is_referable(from->element, to->element));
    return from->kind == KIND_INTEGER && to->kind == KIND_REAL;
}

static const char *spell_parts(Arena *arena, const DataType *type, int most_parts)
{
    static const char *const names[] = {
        [KIND_UNKNOWN] = "?",       [KIND_INTEGER] = "integer", [KIND_REAL] = "real",
        [KIND_BOOLEAN] = "boolean", [KIND_CHAR] = "char",       [KIND_NIL] = "nil"};
    if (!type->element)
        return names[type->kind];
    if (most_parts == 0)
        return "...";
    const char *element = spell_parts(arena, type->element, most_parts - 1);
    if (type->kind == KIND_ARRAY)
        return arena_printf(arena, "array [%lld] of %s", (long long)type->length, element);
    return arena_printf(arena, "%s%s", type->kind == KIND_POINTER ? "^" : "array of ", element);
}

const char *type_spelling(Arena *arena, const DataType *type)
{
    return spell_parts(arena, type, 8);
}
