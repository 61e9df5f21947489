/* Kruskal's lightest forest over n nodes and 5n random edges, which Shell's method sorts. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, edges;
static int64_t *source, *target, *weight, *order, *parent;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void sort_by_weight(void)
{
    int64_t gap = 1;
    while (gap < edges / 3)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (int64_t i = gap; i < edges; i++) {
            int64_t edge = order[i];
            int64_t j = i;
            while (j >= gap && weight[order[j - gap]] > weight[edge]) {
                order[j] = order[j - gap];
                j -= gap;
            }
            order[j] = edge;
        }
    }
}

static int64_t find(int64_t node)
{
    if (parent[node] != node)
        parent[node] = find(parent[node]);
    return parent[node];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    edges = 5 * n;
    source = calloc(edges, sizeof *source);
    target = calloc(edges, sizeof *target);
    weight = calloc(edges, sizeof *weight);
    order = calloc(edges, sizeof *order);
    parent = calloc(n, sizeof *parent);
    for (int64_t i = 0; i < edges; i++) {
        source[i] = next_random(n);
        target[i] = next_random(n);
        weight[i] = 1 + next_random(100000);
        order[i] = i;
    }
    for (int64_t i = 0; i < n; i++)
        parent[i] = i;
    sort_by_weight();
    int64_t total = 0, trees = n;
    for (int64_t i = 0; i < edges; i++) {
        int64_t a = find(source[order[i]]);
        int64_t b = find(target[order[i]]);
        if (a != b) {
            parent[a] = b;
            total += weight[order[i]];
            trees--;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", total, trees);
    return 0;
}
