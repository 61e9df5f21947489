/* A segment tree over 10000 numbers, under n random updates and sums of ranges. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static int64_t tree[40000];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void update(int64_t node, int64_t low, int64_t high, int64_t at, int64_t value)
{
    if (low == high) {
        tree[node] = value;
    } else {
        int64_t middle = (low + high) / 2;
        if (at <= middle)
            update(2 * node, low, middle, at, value);
        else
            update(2 * node + 1, middle + 1, high, at, value);
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
}

static int64_t query(int64_t node, int64_t low, int64_t high, int64_t first, int64_t last)
{
    if (last < low || high < first)
        return 0;
    if (first <= low && high <= last)
        return tree[node];
    int64_t middle = (low + high) / 2;
    return query(2 * node, low, middle, first, last) +
           query(2 * node + 1, middle + 1, high, first, last);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t at = next_random(10000);
        update(1, 0, 9999, at, next_random(1000));
        int64_t first = next_random(10000);
        total += query(1, 0, 9999, first, first + next_random(10000 - first));
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
