/* The shortest round trips through n random sets of 8 towns, trying every permutation. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed, best;
static int64_t distance[8][8];
static int64_t order[8];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void swap(int64_t *x, int64_t *y)
{
    int64_t t = *x;
    *x = *y;
    *y = t;
}

static void permute(int64_t k)
{
    if (k == 8) {
        int64_t length = distance[order[7]][order[0]];
        for (int64_t i = 1; i < 8; i++)
            length += distance[order[i - 1]][order[i]];
        if (length < best)
            best = length;
    } else {
        for (int64_t i = k; i < 8; i++) {
            swap(&order[k], &order[i]);
            permute(k + 1);
            swap(&order[k], &order[i]);
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t trip = 0; trip < n; trip++) {
        for (int64_t i = 0; i < 8; i++) {
            order[i] = i;
            for (int64_t j = 0; j < 8; j++)
                distance[i][j] = 1 + next_random(1000);
        }
        best = 1000000;
        permute(1);
        total += best;
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
