/* Sums the determinants of n random 7 by 7 matrices, expanding each into its minors. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static int64_t matrix[7][7];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t expand(int64_t a[7][7], int64_t size)
{
    if (size == 1)
        return a[0][0];
    int64_t minor[7][7];
    int64_t result = 0;
    int64_t sign = 1;
    for (int64_t column = 0; column < size; column++) {
        for (int64_t i = 1; i < size; i++) {
            int64_t k = 0;
            for (int64_t j = 0; j < size; j++) {
                if (j != column) {
                    minor[i - 1][k] = a[i][j];
                    k++;
                }
            }
        }
        result += sign * a[0][column] * expand(minor, size - 1);
        sign = -sign;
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
    for (int64_t round = 0; round < n; round++) {
        for (int64_t i = 0; i < 7; i++)
            for (int64_t j = 0; j < 7; j++)
                matrix[i][j] = next_random(19) - 9;
        total += expand(matrix, 7);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
