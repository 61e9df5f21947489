/* Counts n random keys in a hash table with linear probing. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, size, used;
static int64_t *keys, *counts;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t slot_of(int64_t key)
{
    int64_t result = key * 2654435761 % size;
    while (keys[result] != 0 && keys[result] != key)
        result = (result + 1) % size;
    return result;
}

static void add(int64_t key)
{
    int64_t slot = slot_of(key);
    if (keys[slot] == 0) {
        keys[slot] = key;
        used++;
    }
    counts[slot]++;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    size = 20011;
    keys = calloc(size, sizeof *keys);
    counts = calloc(size, sizeof *counts);
    for (int64_t i = 0; i < n; i++) {
        int64_t k = next_random(15000);
        add(k * k + 1);
    }
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", used, counts[slot_of(1)], slot_of(10001));
    return 0;
}
