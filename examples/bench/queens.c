/* Counts the ways to place n queens on an n by n board, by backtracking. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t n, solutions;
static bool *column, *rising, *falling;

static void place(int64_t row)
{
    if (row == n) {
        solutions++;
        return;
    }
    for (int64_t c = 0; c < n; c++) {
        if (!column[c] && !rising[row + c] && !falling[row - c + n]) {
            column[c] = rising[row + c] = falling[row - c + n] = true;
            place(row + 1);
            column[c] = rising[row + c] = falling[row - c + n] = false;
        }
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    column = calloc(n, sizeof *column);
    rising = calloc(2 * n, sizeof *rising);
    falling = calloc(2 * n, sizeof *falling);
    place(0);
    printf("%" PRId64 "\n", solutions);
    return 0;
}
