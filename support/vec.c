/* Growth of vectors. The old array stays in the arena, which at most doubles the memory. */
#include "support/vec.h"

#include <string.h>

/* Most vectors stay this short, and grow fourfold so that they are copied less often. */
enum {
    SHORT_VECTOR = 32
};

void *vec_grow(Arena *arena, const void *items, int *capacity, size_t item_size)
{
    size_t old_size = (size_t)*capacity * item_size;
    *capacity = MAX((*capacity < SHORT_VECTOR ? 4 : 2) * *capacity, 2);
    void *grown = arena_alloc(arena, (size_t)*capacity * item_size);
    return items ? memcpy(grown, items, old_size) : grown;
}
