/* Counts the ways to make a triangle from three of n random sticks, trying every three. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t *stick;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool is_triangle(int64_t a, int64_t b, int64_t c)
{
    return a + b > c && a + c > b && b + c > a;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    stick = calloc(n, sizeof *stick);
    for (int64_t i = 0; i < n; i++)
        stick[i] = 1 + next_random(1000);
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i + 1; j < n; j++)
            for (int64_t k = j + 1; k < n; k++)
                if (is_triangle(stick[i], stick[j], stick[k]))
                    count++;
    printf("%" PRId64 "\n", count);
    return 0;
}
