/* Counts the subsets of n random numbers that make half of their sum, by backtracking. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed, n, goal, found;
static int64_t item[40];
static int64_t rest[41];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void try_from(int64_t i, int64_t sum)
{
    if (sum == goal) {
        found++;
    } else if (i < n && sum < goal && sum + rest[i] >= goal) {
        try_from(i + 1, sum + item[i]);
        try_from(i + 1, sum);
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = n - 1; i >= 0; i--) {
        item[i] = 1 + next_random(200);
        rest[i] = rest[i + 1] + item[i];
    }
    goal = rest[0] / 2;
    try_from(0, 0);
    printf("%" PRId64 " %" PRId64 "\n", goal, found);
    return 0;
}
