/* The most that a rod of length n earns when it is cut up, and the number of its pieces. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void solve(const int64_t *price, int64_t *best, int64_t *cut, int64_t n)
{
    best[0] = 0;
    for (int64_t length = 1; length <= n; length++) {
        best[length] = -1;
        for (int64_t first = 1; first <= length; first++) {
            if (price[first] + best[length - first] > best[length]) {
                best[length] = price[first] + best[length - first];
                cut[length] = first;
            }
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t *price = calloc(n + 1, sizeof *price);
    int64_t *best = calloc(n + 1, sizeof *best);
    int64_t *cut = calloc(n + 1, sizeof *cut);
    for (int64_t length = 1; length <= n; length++)
        price[length] = 8 * length + next_random(2 * length);
    solve(price, best, cut, n);
    int64_t pieces = 0;
    for (int64_t length = n; length > 0; length -= cut[length])
        pieces++;
    printf("%" PRId64 " %" PRId64 "\n", best[n], pieces);
    free(price);
    free(best);
    free(cut);
    return 0;
}
