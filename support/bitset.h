/* Sets of small integers, one bit each. Sets that meet in an operation have the same size. */
#ifndef SUPPORT_BITSET_H
#define SUPPORT_BITSET_H

#include "support/arena.h"

typedef struct {
    uint64_t *words;
    int word_count;
} Bitset;

/* An empty set with room for 0 to size - 1. */
Bitset bitset_new(Arena *arena, int size);

static inline bool bitset_has(Bitset set, int member)
{
    return set.words[member / 64] >> (member % 64) & 1;
}

static inline void bitset_add(Bitset set, int member)
{
    set.words[member / 64] |= UINT64_C(1) << (member % 64);
}

static inline void bitset_remove(Bitset set, int member)
{
    set.words[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

/* Adds the members of `other`, and says whether any was new. */
bool bitset_add_all(Bitset set, Bitset other);

/* The least member that is at least `from`, or -1. */
int bitset_next(Bitset set, int from);

#endif
