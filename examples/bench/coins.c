/* The ways to pay n with 60 kinds of coin, and the fewest coins that do it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t *ways = calloc(n + 1, sizeof *ways);
    int64_t *fewest = calloc(n + 1, sizeof *fewest);
    ways[0] = 1;
    for (int64_t amount = 1; amount <= n; amount++)
        fewest[amount] = n + 1;
    for (int64_t kind = 1; kind <= 60; kind++) {
        int64_t coin = kind * (kind + 1) / 2;
        for (int64_t amount = coin; amount <= n; amount++) {
            ways[amount] = (ways[amount] + ways[amount - coin]) % 1000000007;
            if (fewest[amount - coin] + 1 < fewest[amount])
                fewest[amount] = fewest[amount - coin] + 1;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", ways[n], fewest[n]);
    free(ways);
    free(fewest);
    return 0;
}
