/* The LU decomposition of an n by n matrix in place, by Doolittle's method. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void decompose(double *a, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < i; j++) {
            for (int64_t k = 0; k < j; k++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j];
            a[i * n + j] /= a[j * n + j];
        }
        for (int64_t j = i; j < n; j++)
            for (int64_t k = 0; k < i; k++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    double *a = calloc(n * n, sizeof *a);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++)
            a[i * n + j] = next_random(1000) / 1000.0;
        a[i * n + i] += n;
    }
    decompose(a, n);
    double sum = 0.0;
    for (int64_t i = 0; i < n * n; i++)
        sum += a[i];
    printf("%" PRId64 "\n", (int64_t)llround(sum * 1000));
    free(a);
    return 0;
}
