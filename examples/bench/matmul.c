/* The product of two n by n matrices of reals, stored row after row. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void multiply(const double *a, const double *b, double *c, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            double sum = 0;
            for (int64_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    double *a = calloc(n * n, sizeof *a);
    double *b = calloc(n * n, sizeof *b);
    double *c = calloc(n * n, sizeof *c);
    for (int64_t i = 0; i < n * n; i++) {
        a[i] = next_random(64) / 8.0;
        b[i] = next_random(64) / 8.0;
    }

    multiply(a, b, c, n);

    double checksum = 0;
    for (int64_t i = 0; i < n * n; i++)
        checksum += c[i] * (i % 7);
    printf("%lld\n", llround(checksum * 64));
    free(a);
    free(b);
    free(c);
    return 0;
}
