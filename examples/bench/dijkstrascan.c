/* Dijkstra's shortest paths from 50 sources among n nodes, scanning for the nearest node. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n;
static int64_t **weight;
static int64_t *distance;
static bool *visited;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t nearest(void)
{
    int64_t result = -1;
    int64_t least = 1000000000;
    for (int64_t v = 0; v < n; v++) {
        if (!visited[v] && distance[v] < least) {
            least = distance[v];
            result = v;
        }
    }
    return result;
}

static void search(int64_t source)
{
    for (int64_t v = 0; v < n; v++) {
        distance[v] = 1000000000;
        visited[v] = false;
    }
    distance[source] = 0;
    int64_t u = source;
    while (u >= 0) {
        visited[u] = true;
        for (int64_t v = 0; v < n; v++)
            if (!visited[v] && weight[u][v] > 0 && distance[u] + weight[u][v] < distance[v])
                distance[v] = distance[u] + weight[u][v];
        u = nearest();
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    weight = calloc(n, sizeof *weight);
    distance = calloc(n, sizeof *distance);
    visited = calloc(n, sizeof *visited);
    for (int64_t i = 0; i < n; i++) {
        weight[i] = calloc(n, sizeof *weight[i]);
        for (int64_t j = 0; j < n; j++)
            if (next_random(2) == 0)
                weight[i][j] = 1 + next_random(1000);
    }
    int64_t total = 0;
    for (int64_t i = 0; i < 50; i++) {
        search(i % n);
        for (int64_t j = 0; j < n; j++)
            total += distance[j];
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
