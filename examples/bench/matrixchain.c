/* The cheapest order in which to multiply a chain of n matrices. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static int64_t cost[1000][1000];
static int64_t size[1001];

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
    for (int64_t i = 0; i <= n; i++)
        size[i] = 5 + next_random(95);
    for (int64_t length = 2; length <= n; length++) {
        for (int64_t i = 0; i <= n - length; i++) {
            int64_t j = i + length - 1;
            cost[i][j] = 1000000000000;
            for (int64_t k = i; k < j; k++) {
                int64_t q = cost[i][k] + cost[k + 1][j] + size[i] * size[k + 1] * size[j + 1];
                if (q < cost[i][j])
                    cost[i][j] = q;
            }
        }
    }
    printf("%" PRId64 "\n", cost[0][n - 1]);
    return 0;
}
