/* Dijkstra's shortest paths from 10 of n nodes, with adjacency lists and a binary heap. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n, edges, count;
static int64_t *first, *next, *target, *weight, *distance, *heap_key, *heap_node;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void add_edge(int64_t u, int64_t v)
{
    edges++;
    target[edges] = v;
    weight[edges] = 1 + next_random(100);
    next[edges] = first[u];
    first[u] = edges;
}

static void push(int64_t key, int64_t node)
{
    count++;
    int64_t i = count;
    while (i > 1 && heap_key[i / 2] > key) {
        heap_key[i] = heap_key[i / 2];
        heap_node[i] = heap_node[i / 2];
        i /= 2;
    }
    heap_key[i] = key;
    heap_node[i] = node;
}

static void remove_least(void)
{
    int64_t key = heap_key[count];
    int64_t node = heap_node[count];
    count--;
    int64_t i = 1;
    bool done = false;
    while (!done && 2 * i <= count) {
        int64_t child = 2 * i;
        if (child < count && heap_key[child + 1] < heap_key[child])
            child++;
        if (heap_key[child] < key) {
            heap_key[i] = heap_key[child];
            heap_node[i] = heap_node[child];
            i = child;
        } else {
            done = true;
        }
    }
    heap_key[i] = key;
    heap_node[i] = node;
}

static void search(int64_t source)
{
    for (int64_t v = 0; v < n; v++)
        distance[v] = 1000000000;
    distance[source] = 0;
    push(0, source);
    while (count > 0) {
        int64_t d = heap_key[1];
        int64_t u = heap_node[1];
        remove_least();
        if (d == distance[u]) {
            int64_t e = first[u];
            while (e != 0) {
                int64_t v = target[e];
                if (d + weight[e] < distance[v]) {
                    distance[v] = d + weight[e];
                    push(distance[v], v);
                }
                e = next[e];
            }
        }
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    first = calloc(n, sizeof *first);
    distance = calloc(n, sizeof *distance);
    next = calloc(6 * n + 1, sizeof *next);
    target = calloc(6 * n + 1, sizeof *target);
    weight = calloc(6 * n + 1, sizeof *weight);
    heap_key = calloc(6 * n + 2, sizeof *heap_key);
    heap_node = calloc(6 * n + 2, sizeof *heap_node);
    for (int64_t i = 0; i < n; i++) {
        add_edge(i, (i + 1) % n);
        for (int64_t j = 0; j < 5; j++)
            add_edge(i, next_random(n));
    }
    int64_t total = 0;
    for (int64_t i = 0; i < 10; i++) {
        search(i);
        for (int64_t j = 0; j < n; j++)
            total += distance[j];
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
