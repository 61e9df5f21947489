/* Narrows a random n by n picture to half, each time removing the cheapest path down it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n, width, total;
static int64_t **energy, **cost;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void fill_costs(void)
{
    for (int64_t c = 0; c < width; c++)
        cost[0][c] = energy[0][c];
    for (int64_t r = 1; r < n; r++) {
        for (int64_t c = 0; c < width; c++) {
            int64_t above = cost[r - 1][c];
            if (c > 0)
                above = min(above, cost[r - 1][c - 1]);
            if (c < width - 1)
                above = min(above, cost[r - 1][c + 1]);
            cost[r][c] = energy[r][c] + above;
        }
    }
}

static int64_t cheapest(const int64_t *row, int64_t low, int64_t high)
{
    if (low < 0)
        low = 0;
    if (high >= width)
        high = width - 1;
    int64_t result = low;
    for (int64_t c = low + 1; c <= high; c++)
        if (row[c] < row[result])
            result = c;
    return result;
}

static void remove_seam(void)
{
    int64_t c = cheapest(cost[n - 1], 0, width - 1);
    total += cost[n - 1][c];
    for (int64_t r = n - 1; r >= 0; r--) {
        for (int64_t k = c; k < width - 1; k++)
            energy[r][k] = energy[r][k + 1];
        if (r > 0)
            c = cheapest(cost[r - 1], c - 1, c + 1);
    }
    width--;
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    energy = calloc(n, sizeof *energy);
    cost = calloc(n, sizeof *cost);
    for (int64_t i = 0; i < n; i++) {
        energy[i] = calloc(n, sizeof *energy[i]);
        cost[i] = calloc(n, sizeof *cost[i]);
        for (int64_t j = 0; j < n; j++)
            energy[i][j] = next_random(256);
    }
    width = n;
    while (width > n / 2) {
        fill_costs();
        remove_seam();
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
