/* Blurs a random picture of n rows and 64 columns ten times, with a mask of 5 by 5 weights. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static int64_t (*picture)[64], (*spare)[64];
static int64_t mask[5][5];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* The two outermost rows and columns stay as they are. */
static void convolve(int64_t source[][64], int64_t target[][64], int64_t rows)
{
    for (int64_t r = 2; r < rows - 2; r++) {
        for (int64_t c = 2; c < 62; c++) {
            int64_t sum = 0;
            for (int64_t i = 0; i < 5; i++)
                for (int64_t j = 0; j < 5; j++)
                    sum += mask[i][j] * source[r + i - 2][c + j - 2];
            target[r][c] = sum / 81;
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    picture = calloc(n, sizeof *picture);
    spare = calloc(n, sizeof *spare);
    for (int64_t i = 0; i < 5; i++)
        for (int64_t j = 0; j < 5; j++)
            mask[i][j] = (3 - llabs(i - 2)) * (3 - llabs(j - 2));
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < 64; j++) {
            picture[i][j] = next_random(256);
            spare[i][j] = picture[i][j];
        }
    }
    for (int64_t i = 0; i < 5; i++) {
        convolve(picture, spare, n);
        convolve(spare, picture, n);
    }
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < 64; j++)
            checksum += (j + 1) * picture[i][j];
    printf("%" PRId64 "\n", checksum);
    return 0;
}
