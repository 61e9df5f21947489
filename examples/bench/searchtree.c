/* Inserts n random keys into a binary search tree, then finds its height and their sum. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, nodes;
static int64_t *key, *left, *right;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* Returns the root of the subtree. Node 0 stands for the empty tree. */
static int64_t insert(int64_t node, int64_t value)
{
    if (node == 0) {
        nodes++;
        key[nodes] = value;
        return nodes;
    }
    if (value < key[node])
        left[node] = insert(left[node], value);
    else if (value > key[node])
        right[node] = insert(right[node], value);
    return node;
}

static int64_t height(int64_t node)
{
    if (node == 0)
        return 0;
    int64_t a = height(left[node]);
    int64_t b = height(right[node]);
    if (a > b)
        return a + 1;
    else
        return b + 1;
}

static int64_t sum(int64_t node)
{
    if (node == 0)
        return 0;
    else
        return sum(left[node]) + key[node] + sum(right[node]);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    key = calloc(n + 1, sizeof *key);
    left = calloc(n + 1, sizeof *left);
    right = calloc(n + 1, sizeof *right);
    int64_t root = 0;
    for (int64_t i = 0; i < n; i++)
        root = insert(root, next_random(50000));
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", nodes, height(root), sum(root));
    return 0;
}
