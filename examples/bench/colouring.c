/* Counts the colourings of n random graphs of 12 nodes with four colours, by backtracking. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static bool edge[12][12];
static int64_t colour[12];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool is_safe(int64_t node, int64_t c)
{
    bool result = true;
    int64_t other = 0;
    while (result && other < node) {
        if (edge[node][other] && colour[other] == c)
            result = false;
        other++;
    }
    return result;
}

static int64_t count_from(int64_t node)
{
    if (node == 12)
        return 1;
    int64_t result = 0;
    for (int64_t c = 1; c <= 4; c++) {
        if (is_safe(node, c)) {
            colour[node] = c;
            result += count_from(node + 1);
        }
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t graph = 0; graph < n; graph++) {
        for (int64_t i = 0; i < 12; i++) {
            for (int64_t j = 0; j < i; j++) {
                edge[i][j] = next_random(100) < 45;
                edge[j][i] = edge[i][j];
            }
        }
        colour[0] = 1;
        total += count_from(1);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
