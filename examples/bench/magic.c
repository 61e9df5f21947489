/* Counts magic squares of 4 by 4 cells by backtracking, giving up after n placements. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t n, placements, found;
static int64_t square[4][4];
static bool used[17];

static int64_t row_sum(int64_t r)
{
    int64_t sum = 0;
    for (int64_t c = 0; c < 4; c++)
        sum += square[r][c];
    return sum;
}

static int64_t column_sum(int64_t c)
{
    int64_t sum = 0;
    for (int64_t r = 0; r < 4; r++)
        sum += square[r][c];
    return sum;
}

/* Checks the lines that this cell completes. */
static bool fits(int64_t r, int64_t c)
{
    bool result = true;
    if (c == 3 && row_sum(r) != 34)
        result = false;
    if (r == 3 && column_sum(c) != 34)
        result = false;
    if (r == 3 && c == 0)
        if (square[0][3] + square[1][2] + square[2][1] + square[3][0] != 34)
            result = false;
    if (r == 3 && c == 3)
        if (square[0][0] + square[1][1] + square[2][2] + square[3][3] != 34)
            result = false;
    return result;
}

static void fill(int64_t cell)
{
    if (cell == 16) {
        found++;
        return;
    }
    int64_t r = cell / 4;
    int64_t c = cell % 4;
    for (int64_t value = 1; value <= 16 && placements < n; value++) {
        if (!used[value]) {
            placements++;
            square[r][c] = value;
            used[value] = true;
            if (fits(r, c))
                fill(cell + 1);
            used[value] = false;
        }
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    fill(0);
    printf("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", found, square[1][1], square[2][0],
           square[2][1]);
    return 0;
}
