/* The operations on bit sets that take a loop. */
#include "support/bitset.h"

Bitset bitset_new(Arena *arena, int size)
{
    int word_count = (size + 63) / 64;
    return (Bitset){NEW_ARRAY(arena, uint64_t, word_count), word_count};
}

bool bitset_add_all(Bitset set, Bitset other)
{
    uint64_t added = 0;
    for (int i = 0; i < set.word_count; i++) {
        added |= other.words[i] & ~set.words[i];
        set.words[i] |= other.words[i];
    }
    return added != 0;
}

int bitset_next(Bitset set, int from)
{
    uint64_t wanted = ~UINT64_C(0) << (from % 64);
    for (int i = from / 64; i < set.word_count; i++, wanted = ~UINT64_C(0))
        if (set.words[i] & wanted)
            return 64 * i + __builtin_ctzll(set.words[i] & wanted);
    return -1;
}
