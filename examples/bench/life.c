/* Conway's game of life on a 48 by 48 torus, for n generations. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static bool alive[48][48], next[48][48];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t neighbours(int64_t row, int64_t col)
{
    int64_t result = 0;
    for (int64_t i = -1; i <= 1; i++)
        for (int64_t j = -1; j <= 1; j++)
            if ((i != 0 || j != 0) && alive[(row + i + 48) % 48][(col + j + 48) % 48])
                result++;
    return result;
}

static void step(void)
{
    for (int64_t row = 0; row < 48; row++) {
        for (int64_t col = 0; col < 48; col++) {
            int64_t count = neighbours(row, col);
            next[row][col] = count == 3 || (count == 2 && alive[row][col]);
        }
    }
    for (int64_t row = 0; row < 48; row++)
        for (int64_t col = 0; col < 48; col++)
            alive[row][col] = next[row][col];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = 0; i < 48; i++)
        for (int64_t j = 0; j < 48; j++)
            alive[i][j] = next_random(3) == 0;
    for (int64_t generation = 0; generation < n; generation++)
        step();
    int64_t population = 0;
    for (int64_t i = 0; i < 48; i++)
        for (int64_t j = 0; j < 48; j++)
            if (alive[i][j])
                population++;
    printf("%" PRId64 "\n", population);
    return 0;
}
