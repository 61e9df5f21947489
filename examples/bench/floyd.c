/* Floyd and Warshall's shortest paths between all pairs of n nodes. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static int64_t d[1000][1000];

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
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            if (i == j)
                d[i][j] = 0;
            else if (next_random(4) == 0)
                d[i][j] = 1 + next_random(1000);
            else
                d[i][j] = 1000000;
        }
    }
    for (int64_t k = 0; k < n; k++)
        for (int64_t i = 0; i < n; i++)
            for (int64_t j = 0; j < n; j++)
                if (d[i][k] + d[k][j] < d[i][j])
                    d[i][j] = d[i][k] + d[k][j];
    int64_t total = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            total += d[i][j];
    printf("%" PRId64 "\n", total);
    return 0;
}
