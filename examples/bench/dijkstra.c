/* Shortest paths between 100 pairs of nodes, in an adjacency matrix of n nodes. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define NONE 999999999

static int64_t n, head, count;
static int64_t *matrix, *distance, *previous, *queue;
static bool *waiting;
static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void enqueue(int64_t node)
{
    if (waiting[node])
        return;
    waiting[node] = true;
    queue[(head + count) % n] = node;
    count++;
}

static int64_t dequeue(void)
{
    int64_t node = queue[head];
    waiting[node] = false;
    head = (head + 1) % n;
    count--;
    return node;
}

static int64_t shortest(int64_t source, int64_t target)
{
    for (int64_t i = 0; i < n; i++)
        distance[i] = previous[i] = NONE;
    distance[source] = 0;
    enqueue(source);
    while (count > 0) {
        int64_t node = dequeue(), reached = distance[node];
        for (int64_t i = 0; i < n; i++) {
            int64_t cost = matrix[node * n + i];
            if (cost != NONE && reached + cost < distance[i]) {
                distance[i] = reached + cost;
                previous[i] = node;
                enqueue(i);
            }
        }
    }
    return distance[target];
}

static int64_t hops(int64_t node)
{
    return previous[node] == NONE ? 0 : 1 + hops(previous[node]);
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    matrix = malloc(n * n * sizeof *matrix);
    distance = malloc(n * sizeof *distance);
    previous = malloc(n * sizeof *previous);
    queue = malloc(n * sizeof *queue);
    waiting = calloc(n, sizeof *waiting);
    for (int64_t i = 0; i < n * n; i++)
        matrix[i] = i / n == i % n ? NONE : 1 + next_random(100);

    int64_t total = 0, steps = 0;
    for (int64_t i = 0; i < 100; i++) {
        int64_t target = (i + n / 2) % n;
        total += shortest(i % n, target);
        steps += hops(target);
    }
    printf("%" PRId64 " %" PRId64 "\n", total, steps);
    return 0;
}
