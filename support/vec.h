/* Growable arrays in an arena. A zeroed one is empty.
 *
 *     VEC(Block *) stack = {0};
 *     VEC_PUSH(arena, &stack, entry);
 *     while (stack.count > 0) { Block *block = VEC_POP(&stack); ... }
 */
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(Type)                \
    struct {                     \
        __typeof__(Type) *items; \
        int count, capacity;     \
    }

/* `vec` is evaluated more than once, and `item` must not itself change the vector. */
#define VEC_PUSH(arena, vec, item)                                                     \
    ((vec)->items = vec_with_room(arena, (vec)->items, (vec)->count, &(vec)->capacity, \
                                  sizeof(__typeof__(*(vec)->items))),                  \
     (vec)->items[(vec)->count] = (item), (void)(vec)->count++)
#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

typedef VEC(int) IntVec;
typedef VEC(const char *) StringVec;

void *vec_grow(Arena *arena, const void *items, int *capacity, size_t item_size)
    __attribute__((returns_nonnull));

__attribute__((returns_nonnull)) static inline void *
vec_with_room(Arena *arena, void *items, int count, int *capacity, size_t item_size)
{
    return items && count < *capacity ? items : vec_grow(arena, items, capacity, item_size);
}

#endif
