/* Counts the islands of a random n by n landscape by flood fill, at 30 levels of the sea. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n, level;
static int64_t *height;
static bool *seen;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* Marks the land that can be reached from here, and returns its area. */
static int64_t flood(int64_t r, int64_t c)
{
    if (r < 0 || r >= n || c < 0 || c >= n)
        return 0;
    if (seen[r * n + c] || height[r * n + c] <= level)
        return 0;
    seen[r * n + c] = true;
    return 1 + flood(r - 1, c) + flood(r + 1, c) + flood(r, c - 1) + flood(r, c + 1);
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    height = calloc(n * n, sizeof *height);
    seen = calloc(n * n, sizeof *seen);
    for (int64_t i = 0; i < n * n; i++)
        height[i] = next_random(100);
    int64_t count = 0, largest = 0;
    for (level = 45; level < 75; level++) {
        for (int64_t i = 0; i < n * n; i++)
            seen[i] = false;
        for (int64_t r = 0; r < n; r++) {
            for (int64_t c = 0; c < n; c++) {
                int64_t size = flood(r, c);
                if (size > 0)
                    count++;
                if (size > largest)
                    largest = size;
            }
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", count, largest);
    return 0;
}
