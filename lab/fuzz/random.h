/* A stream of pseudo-random numbers (SplitMix64) that is the same on every machine.
 *
 * C leaves the order of a call's arguments open, so no two arguments of one call may draw from
 * it: a seed would mean different things to different builds of pclc. */
#ifndef LAB_FUZZ_RANDOM_H
#define LAB_FUZZ_RANDOM_H

#include "support/base.h"

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* From `low` to `high`, both included. */
static inline int random_between(Random *random, int low, int high)
{
    return low + (int)(random_next(random) % (uint64_t)(high - low + 1));
}

static inline bool random_chance(Random *random, int percent)
{
    return random_between(random, 1, 100) <= percent;
}

#define RANDOM_ITEM(random, array) ((array)[random_between(random, 0, COUNT_OF(array) - 1)])

#endif
