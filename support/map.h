/* Hash tables in an arena, from 64-bit numbers, pointers or strings to pointers.
 *
 * A zeroed table is empty, and a missing key gives NULL. Tables cannot be listed: their order
 * would depend on addresses, and pclc's output must not. */
#ifndef SUPPORT_MAP_H
#define SUPPORT_MAP_H

#include "support/arena.h"

typedef struct MapEntry MapEntry;

typedef struct {
    MapEntry *entries;
    int count, capacity;
} Map;

void *map_get(const Map *map, uint64_t key);

/* Returns what the key had before. */
void *map_put(Arena *arena, Map *map, uint64_t key, void *value);

static inline uint64_t pointer_key(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline uint64_t pair_key(int first, int second)
{
    return (uint64_t)(uint32_t)first << 32 | (uint32_t)second;
}

/* Folds one more word into a hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* An interned string: a NameTable holds one Name for each spelling, so pointers compare names. */
typedef struct Name {
    void *meaning; /* whatever the table's owner ties to the name */
    struct Name *same_hash;
    size_t length;
    char text[];
} Name;

typedef struct {
    Map by_hash;
} NameTable;

Name *name_find(const NameTable *table, const char *text, size_t length);
Name *name_intern(Arena *arena, NameTable *table, const char *text, size_t length);

/* Enters the first of `wanted`, `wanted.2`, `wanted.3`, ... that is not in the table yet. The
 * table's meanings belong to this function. */
const char *name_unique(Arena *arena, NameTable *table, const char *wanted);

#endif
