/* Arenas: memory that is taken piece by piece and given back all at once.
 *
 * A zeroed Arena is ready for use. Every allocation succeeds, and comes zeroed. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/base.h"

#include <stdarg.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    /* If set, memory comes from there in large pieces, and lives as long as the parent. That keeps
     * things of one kind close together. */
    struct Arena *parent;
    ArenaChunk *chunks; /* the newest first */
    char *next, *end;   /* the free part of the newest chunk */
    size_t zeroed;      /* so many bytes at `next` are zero already */
    struct Arena *first_child, *next_sibling;
} Arena;

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

enum {
    ARENA_ALIGNMENT = 8
};

/* For arena_alloc: makes sure of `size` zeroed bytes at `next`. */
void arena_refill(Arena *arena, size_t size);

__attribute__((returns_nonnull, malloc)) static inline void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (size >= arena->zeroed)
        arena_refill(arena, size);
    char *memory = arena->next;
    arena->next += size;
    arena->zeroed -= size;
    return memory;
}

/* An arena with memory of its own, which may be freed early. Otherwise it ends with `owner`. */
Arena *arena_child(Arena *owner);

/* Ends the life of everything in the arena, but keeps some memory for what comes next. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* A copy of `length` bytes, followed by a NUL. */
char *arena_string(Arena *arena, const char *bytes, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

#endif
