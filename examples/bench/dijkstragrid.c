/* Dijkstra's cheapest routes across n random maps of 40 by 40, with a sorted queue. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed, count;
static int64_t toll[40][40], distance[40][40];
static int64_t cell[1600], key[1600];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* The queue keeps its nearest cell last. */
static void enqueue(int64_t r, int64_t c, int64_t d)
{
    int64_t i = count;
    while (i > 0 && key[i - 1] < d) {
        key[i] = key[i - 1];
        cell[i] = cell[i - 1];
        i--;
    }
    key[i] = d;
    cell[i] = 40 * r + c;
    count++;
}

static void relax(int64_t r, int64_t c, int64_t d)
{
    if (r < 0 || r >= 40 || c < 0 || c >= 40)
        return;
    if (d + toll[r][c] < distance[r][c]) {
        distance[r][c] = d + toll[r][c];
        enqueue(r, c, distance[r][c]);
    }
}

/* A step costs the toll of the cell that it enters, so the first way into a cell is the best. */
static int64_t cross(void)
{
    for (int64_t r = 0; r < 40; r++)
        for (int64_t c = 0; c < 40; c++)
            distance[r][c] = 1000000000;
    count = 0;
    relax(0, 0, 0);
    while (count > 0) {
        count--;
        int64_t r = cell[count] / 40;
        int64_t c = cell[count] % 40;
        int64_t d = key[count];
        relax(r - 1, c, d);
        relax(r + 1, c, d);
        relax(r, c - 1, d);
        relax(r, c + 1, d);
    }
    return distance[39][39];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t map = 0; map < n; map++) {
        for (int64_t r = 0; r < 40; r++)
            for (int64_t c = 0; c < 40; c++)
                toll[r][c] = 1 + next_random(9);
        total += cross();
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
