/* Histograms of n measurements, with 100 different widths of bin. Sums the tallest bins. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BINS 1000

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t tallest(const int64_t *data, int64_t n, int64_t width)
{
    int64_t bins[BINS] = {0};
    for (int64_t i = 0; i < n; i++)
        bins[data[i] / width]++;
    int64_t most = 0;
    for (int64_t i = 0; i < BINS; i++)
        if (bins[i] > most)
            most = bins[i];
    return most;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t *data = malloc(n * sizeof *data);
    for (int64_t i = 0; i < n; i++)
        data[i] = next_random(50000) + next_random(50000);
    int64_t total = 0;
    for (int64_t width = 100; width < 200; width++)
        total += tallest(data, n, width);
    printf("%" PRId64 "\n", total);
    return 0;
}
