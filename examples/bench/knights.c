/* Counts knight's tours of a 6 by 6 board from a corner, giving up after n moves. */
#include <inttypes.h>
#include <stdio.h>

static int64_t board[6][6];
static int64_t dx[8], dy[8];
static int64_t n, moves, tours, deepest;

static void set_move(int64_t k, int64_t x, int64_t y)
{
    dx[k] = x;
    dy[k] = y;
}

static void visit(int64_t x, int64_t y, int64_t step)
{
    moves++;
    if (step > deepest)
        deepest = step;
    board[x][y] = step;
    if (step == 36) {
        tours++;
    } else if (moves < n) {
        for (int64_t k = 0; k < 8; k++) {
            int64_t u = x + dx[k];
            int64_t v = y + dy[k];
            if (u >= 0 && u < 6 && v >= 0 && v < 6 && board[u][v] == 0)
                visit(u, v, step + 1);
        }
    }
    board[x][y] = 0;
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    set_move(0, 2, 1);
    set_move(1, 1, 2);
    set_move(2, -1, 2);
    set_move(3, -2, 1);
    set_move(4, -2, -1);
    set_move(5, -1, -2);
    set_move(6, 1, -2);
    set_move(7, 2, -1);
    visit(0, 0, 1);
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", tours, deepest, moves);
    return 0;
}
