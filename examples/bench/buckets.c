/* A table of 1024 buckets under n random updates. Each bucket is a heap array of its own, which
 * is replaced by a longer or a shorter one whenever a key comes or goes.
 *
 * Element 0 of a bucket holds its number of keys. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BUCKETS 1024

static int64_t *table[BUCKETS];
static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t find(const int64_t *bucket, int64_t key)
{
    int64_t at = bucket[0];
    while (at > 0 && bucket[at] != key)
        at--;
    return at;
}

static void resize(int64_t **bucket, int64_t count)
{
    int64_t *old = *bucket, *fresh = malloc((count + 1) * sizeof *fresh);
    fresh[0] = count;
    for (int64_t i = 1; i <= count && i <= old[0]; i++)
        fresh[i] = old[i];
    free(old);
    *bucket = fresh;
}

static void toggle(int64_t **bucket, int64_t key)
{
    int64_t count = (*bucket)[0], at = find(*bucket, key);
    if (at > 0) {
        (*bucket)[at] = (*bucket)[count];
        resize(bucket, count - 1);
    } else {
        resize(bucket, count + 1);
        (*bucket)[count + 1] = key;
    }
}

int main(void)
{
    int64_t updates;
    if (scanf("%" SCNd64, &updates) != 1)
        return 1;
    for (int64_t i = 0; i < BUCKETS; i++)
        table[i] = calloc(1, sizeof *table[i]);

    for (; updates > 0; updates--) {
        int64_t key = next_random(4096);
        toggle(&table[key % BUCKETS], key);
    }

    int64_t total = 0;
    for (int64_t i = 0; i < BUCKETS; i++) {
        total += table[i][table[i][0]] * (i + 1);
        free(table[i]);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
