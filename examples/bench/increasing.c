/* The longest increasing subsequence of n random numbers, by the quadratic method. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t *a = calloc(n, sizeof *a);
    int64_t *best = calloc(n, sizeof *best);
    for (int64_t i = 0; i < n; i++)
        a[i] = next_random(1000000);
    int64_t longest = 0;
    for (int64_t i = 0; i < n; i++) {
        best[i] = 1;
        for (int64_t j = 0; j < i; j++)
            if (a[j] < a[i] && best[j] + 1 > best[i])
                best[i] = best[j] + 1;
        if (best[i] > longest)
            longest = best[i];
    }
    printf("%" PRId64 "\n", longest);
    free(a);
    free(best);
    return 0;
}
