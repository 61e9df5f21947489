/* Hash tables with open addressing, at most half full. */
#include "support/map.h"

#include <string.h>

/* A smaller map grows fourfold, since moving its entries costs more than the room. */
enum {
    LARGE_MAP = 1024
};

struct MapEntry {
    uint64_t key;
    void *value; /* NULL only in a free entry */
};

/* Stands for a NULL that was put, so that an entry needs no flag. */
static const char null_value;

/* The entry that holds `key`, or the free one where it would go. */
static MapEntry *find_entry(const Map *map, uint64_t key)
{
    uint64_t mask = (uint64_t)map->capacity - 1;
    uint64_t index = hash_mix(key >> 32, key) & mask;
    while (map->entries[index].value && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = MAX((old.capacity < LARGE_MAP ? 4 : 2) * old.capacity, 16);
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (int i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, uint64_t key)
{
    void *value = map->count > 0 ? find_entry(map, key)->value : NULL;
    return value == &null_value ? NULL : value;
}

void *map_put(Arena *arena, Map *map, uint64_t key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    MapEntry *entry = find_entry(map, key);
    void *before = entry->value;
    map->count += !before;
    *entry = (MapEntry){key, value ? value : (void *)&null_value};
    return before == &null_value ? NULL : before;
}

static uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = hash_mix(hash, (unsigned char)text[i]);
    return hash;
}

static Name *find_in_chain(Name *name, const char *text, size_t length)
{
    while (name && (name->length != length || memcmp(name->text, text, length) != 0))
        name = name->same_hash;
    return name;
}

Name *name_find(const NameTable *table, const char *text, size_t length)
{
    return find_in_chain(map_get(&table->by_hash, hash_text(text, length)), text, length);
}

Name *name_intern(Arena *arena, NameTable *table, const char *text, size_t length)
{
    uint64_t hash = hash_text(text, length);
    Name *chain = map_get(&table->by_hash, hash);
    Name *name = find_in_chain(chain, text, length);
    if (name)
        return name;
    name = arena_alloc(arena, sizeof *name + length + 1);
    name->same_hash = chain;
    name->length = length;
    memcpy(name->text, text, length);
    map_put(arena, &table->by_hash, hash, name);
    return name;
}

/* A taken name means the last suffix tried for it, so n namesakes cost n steps, not n squared. */
const char *name_unique(Arena *arena, NameTable *table, const char *wanted)
{
    Name *name = name_intern(arena, table, wanted, strlen(wanted));
    int *last_suffix = name->meaning;
    while (name->meaning) {
        const char *text = arena_printf(arena, "%s.%d", wanted, ++*last_suffix);
        name = name_intern(arena, table, text, strlen(text));
    }
    last_suffix = name->meaning = NEW(arena, int);
    *last_suffix = 1;
    return name->text;
}
