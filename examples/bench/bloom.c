/* Puts 300 random keys into a Bloom filter, and counts which of n others seem to be there. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static bool bits[2003];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* The kth hash function, over the key's decimal digits. */
static int64_t hash(int64_t key, int64_t k)
{
    int64_t result = k;
    while (key > 0) {
        result = (result * (31 + 6 * k) + key % 10) % 2003;
        key /= 10;
    }
    return result;
}

static void add(int64_t key)
{
    for (int64_t k = 1; k <= 4; k++)
        bits[hash(key, k)] = true;
}

static bool may_contain(int64_t key)
{
    bool result = true;
    for (int64_t k = 1; result && k <= 4; k++)
        if (!bits[hash(key, k)])
            result = false;
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = 0; i < 300; i++)
        add(next_random(100000000));
    int64_t hits = 0;
    for (int64_t i = 0; i < n; i++)
        if (may_contain(next_random(100000000)))
            hits++;
    printf("%" PRId64 "\n", hits);
    return 0;
}
