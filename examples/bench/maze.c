/* Breadth-first search from the middle of n random mazes of 60 by 60 cells. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed, tail;
static bool wall[60][60];
static int64_t steps[60][60];
static int64_t queue_row[3600], queue_col[3600];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void reach(int64_t row, int64_t col, int64_t distance)
{
    if (row < 0 || row >= 60 || col < 0 || col >= 60)
        return;
    if (!wall[row][col] && steps[row][col] < 0) {
        steps[row][col] = distance;
        queue_row[tail] = row;
        queue_col[tail] = col;
        tail++;
    }
}

static int64_t farthest(void)
{
    int64_t result = 0;
    int64_t head = 0;
    tail = 0;
    reach(30, 30, 0);
    while (head < tail) {
        int64_t row = queue_row[head];
        int64_t col = queue_col[head];
        head++;
        result = steps[row][col];
        reach(row - 1, col, result + 1);
        reach(row + 1, col, result + 1);
        reach(row, col - 1, result + 1);
        reach(row, col + 1, result + 1);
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
    for (int64_t k = 0; k < n; k++) {
        for (int64_t i = 0; i < 60; i++) {
            for (int64_t j = 0; j < 60; j++) {
                wall[i][j] = next_random(100) < 25;
                steps[i][j] = -1;
            }
        }
        wall[30][30] = false;
        total += farthest();
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
