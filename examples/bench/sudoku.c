/* Solves n random sudokus by backtracking. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed, guesses;
static int64_t grid[9][9];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool allowed(int64_t row, int64_t col, int64_t digit)
{
    for (int64_t i = 0; i < 9; i++)
        if (grid[row][i] == digit || grid[i][col] == digit)
            return false;
    int64_t top = row - row % 3;
    int64_t left = col - col % 3;
    for (int64_t i = 0; i < 3; i++)
        for (int64_t j = 0; j < 3; j++)
            if (grid[top + i][left + j] == digit)
                return false;
    return true;
}

static bool solve(int64_t cell)
{
    if (cell == 81)
        return true;
    int64_t row = cell / 9;
    int64_t col = cell % 9;
    if (grid[row][col] != 0)
        return solve(cell + 1);
    for (int64_t digit = 1; digit <= 9; digit++) {
        if (allowed(row, col, digit)) {
            grid[row][col] = digit;
            guesses++;
            if (solve(cell + 1))
                return true;
            grid[row][col] = 0;
        }
    }
    return false;
}

/* Keeps some cells of a full grid. */
static void make_puzzle(void)
{
    int64_t shift = next_random(9);
    for (int64_t row = 0; row < 9; row++) {
        for (int64_t col = 0; col < 9; col++) {
            if (next_random(100) < 42)
                grid[row][col] = (row * 3 + row / 3 + col + shift) % 9 + 1;
            else
                grid[row][col] = 0;
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t solved = 0;
    for (int64_t puzzle = 0; puzzle < n; puzzle++) {
        make_puzzle();
        if (solve(0))
            solved++;
    }
    printf("%" PRId64 " %" PRId64 "\n", solved, guesses);
    return 0;
}
