/* Growth of vectors. The old array stays in the arena, which at most doubles the memory. */
#include "support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, int *capacity, size_t item_size)
{
    size_t old_size = (size_t)*capacity * item_size;
    *capacity = MAX(2 * *capacity, 2);
    void *grown = arena_alloc(arena, (size_t)*capacity * item_size);
    return items ? memcpy(grown, items, old_size) : grown;
}
