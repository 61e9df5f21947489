/* The most valuable load of 200 random items that fits a knapsack of capacity n. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

int main(void)
{
    int64_t capacity;
    if (scanf("%" SCNd64, &capacity) != 1)
        return 1;
    int64_t *best = calloc(capacity + 1, sizeof *best);
    for (int64_t item = 0; item < 200; item++) {
        int64_t weight = 1 + next_random(capacity / 20 + 1);
        int64_t value = 1 + next_random(1000);
        for (int64_t room = capacity; room >= weight; room--)
            if (best[room - weight] + value > best[room])
                best[room] = best[room - weight] + value;
    }
    printf("%" PRId64 "\n", best[capacity]);
    return 0;
}
