/* Counts the walks of n steps on a grid that never cross themselves. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static bool seen[51][51];
static int64_t dx[4], dy[4];

static int64_t extend(int64_t x, int64_t y, int64_t left)
{
    if (left == 0)
        return 1;
    int64_t result = 0;
    seen[x][y] = true;
    for (int64_t d = 0; d < 4; d++)
        if (!seen[x + dx[d]][y + dy[d]])
            result += extend(x + dx[d], y + dy[d], left - 1);
    seen[x][y] = false;
    return result;
}

static int64_t count_walks(int64_t length)
{
    dx[0] = 1;
    dy[1] = 1;
    dx[2] = -1;
    dy[3] = -1;
    return extend(25, 25, length);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    printf("%" PRId64 "\n", count_walks(n));
    return 0;
}
