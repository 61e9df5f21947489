/* Counts the pairs among n numbers that make each of 100 sums, by double hashing. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, size;
static int64_t *numbers, *keys, *counts;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool is_prime(int64_t m)
{
    int64_t d = 2;
    while (d * d <= m && m % d != 0)
        d++;
    return d * d > m;
}

/* The slot that holds the key, or else the empty one where it belongs. */
static int64_t find(int64_t key)
{
    int64_t slot = key % size;
    int64_t step = 1 + key % (size - 1);
    while (counts[slot] > 0 && keys[slot] != key)
        slot = (slot + step) % size;
    return slot;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    size = 2 * n + 1;
    while (!is_prime(size))
        size++;
    numbers = calloc(n, sizeof *numbers);
    keys = calloc(size, sizeof *keys);
    counts = calloc(size, sizeof *counts);
    for (int64_t i = 0; i < n; i++)
        numbers[i] = next_random(10 * n);
    int64_t pairs = 0;
    for (int64_t round = 0; round < 100; round++) {
        int64_t target = 10 * n + next_random(n);
        for (int64_t i = 0; i < size; i++)
            counts[i] = 0;
        for (int64_t i = 0; i < n; i++) {
            pairs += counts[find(target - numbers[i])];
            int64_t slot = find(numbers[i]);
            keys[slot] = numbers[i];
            counts[slot]++;
        }
    }
    printf("%" PRId64 "\n", pairs);
    return 0;
}
