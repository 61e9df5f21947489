/* Arenas, as a list of chunks that double in size. */
#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ZEROED_AHEAD = 512,
    SMALLEST_CHUNK = 16 << 10,
    LARGEST_CHUNK = 1 << 20
};

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

static size_t chunk_size(const Arena *arena, size_t needed)
{
#ifdef ARENA_USES_MALLOC
    /* The address sanitizer sees an overflow only between separate blocks of malloc. */
    (void)arena;
    return needed;
#else
    size_t size = arena->chunks ? MAX(2 * arena->chunks->size, SMALLEST_CHUNK) : SMALLEST_CHUNK;
    return MAX(MIN(size, LARGEST_CHUNK), needed);
#endif
}

static void add_chunk(Arena *arena, size_t needed)
{
    size_t size = chunk_size(arena, needed);
    if (arena->parent) {
        arena->next = arena_alloc(arena->parent, size);
        arena->zeroed = size;
    } else {
        ArenaChunk *chunk = require_memory(malloc(sizeof *chunk + size));
        *chunk = (ArenaChunk){arena->chunks, size};
        arena->chunks = chunk;
        arena->next = chunk->bytes;
        arena->zeroed = 0;
    }
    arena->end = arena->next + size;
}

/* Most allocations are a few words, and one call of memset serves dozens of them. */
void arena_refill(Arena *arena, size_t size)
{
    if (!arena->next || size > (size_t)(arena->end - arena->next))
        add_chunk(arena, size);
    size_t wanted = MIN(size + ZEROED_AHEAD, (size_t)(arena->end - arena->next));
    if (wanted > arena->zeroed) {
        memset(arena->next + arena->zeroed, 0, wanted - arena->zeroed);
        arena->zeroed = wanted;
    }
}

Arena *arena_child(Arena *owner)
{
    Arena *child = NEW(owner, Arena);
    child->next_sibling = owner->first_child;
    owner->first_child = child;
    return child;
}

static void free_children(Arena *arena)
{
    for (; arena->first_child; arena->first_child = arena->first_child->next_sibling)
        arena_free(arena->first_child);
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena)
{
    free_children(arena);
    if (!arena->chunks)
        return;
    free_chunks(arena->chunks->older);
    arena->chunks->older = NULL;
    arena->next = arena->chunks->bytes;
    arena->zeroed = 0;
}

void arena_free(Arena *arena)
{
    free_children(arena);
    free_chunks(arena->chunks);
    *arena = (Arena){.next_sibling = arena->next_sibling};
}

char *arena_string(Arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    char *string = arena_alloc(arena, size);
    vsnprintf(string, size, format, again);
    va_end(again);
    return string;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *string = arena_vprintf(arena, format, args);
    va_end(args);
    return string;
}
