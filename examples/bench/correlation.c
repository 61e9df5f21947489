/* The correlations between 150 variables, over n random samples. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static double mean[150], deviation[150];
static double matrix[150][150];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    double(*data)[150] = calloc(n, sizeof *data);
    for (int64_t k = 0; k < n; k++)
        for (int64_t j = 0; j < 150; j++)
            data[k][j] = next_random(1000) / 10.0;
    for (int64_t j = 0; j < 150; j++) {
        for (int64_t k = 0; k < n; k++)
            mean[j] += data[k][j];
        mean[j] /= n;
        for (int64_t k = 0; k < n; k++) {
            data[k][j] -= mean[j];
            deviation[j] += data[k][j] * data[k][j];
        }
        deviation[j] = sqrt(deviation[j]);
    }
    double total = 0.0;
    for (int64_t i = 0; i < 150; i++) {
        for (int64_t j = i + 1; j < 150; j++) {
            double sum = 0.0;
            for (int64_t k = 0; k < n; k++)
                sum += data[k][i] * data[k][j];
            matrix[i][j] = sum / (deviation[i] * deviation[j]);
            matrix[j][i] = matrix[i][j];
            total += fabs(matrix[i][j]);
        }
    }
    printf("%" PRId64 "\n", (int64_t)llround(total * 1000));
    free(data);
    return 0;
}
