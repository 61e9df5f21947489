/* Topples a pile of n grains of sand on a grid until no cell holds four. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t grains[400][400];
static int64_t size;

/* Returns whether any cell toppled. */
static bool sweep(void)
{
    bool result = false;
    for (int64_t i = 1; i < size - 1; i++) {
        for (int64_t j = 1; j < size - 1; j++) {
            if (grains[i][j] >= 4) {
                int64_t share = grains[i][j] / 4;
                grains[i][j] %= 4;
                grains[i - 1][j] += share;
                grains[i + 1][j] += share;
                grains[i][j - 1] += share;
                grains[i][j + 1] += share;
                result = true;
            }
        }
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    size = 3;
    while ((size - 2) * (size - 2) <= n)
        size++;
    grains[size / 2][size / 2] = n;
    int64_t sweeps = 0;
    while (sweep())
        sweeps++;
    int64_t full = 0;
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = 0; j < size; j++)
            if (grains[i][j] == 3)
                full++;
    printf("%" PRId64 " %" PRId64 "\n", sweeps, full);
    return 0;
}
