/* The Cholesky factor of a symmetric n by n matrix, kept as an array of rows. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n;
static double **a, **l;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void factorise(void)
{
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j <= i; j++) {
            double sum = a[i][j];
            for (int64_t k = 0; k < j; k++)
                sum -= l[i][k] * l[j][k];
            if (i == j)
                l[i][j] = sqrt(sum);
            else
                l[i][j] = sum / l[j][j];
        }
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    a = calloc(n, sizeof *a);
    l = calloc(n, sizeof *l);
    for (int64_t i = 0; i < n; i++) {
        a[i] = calloc(i + 1, sizeof *a[i]);
        l[i] = calloc(i + 1, sizeof *l[i]);
        for (int64_t j = 0; j < i; j++)
            a[i][j] = next_random(1000) / 1000.0;
        a[i][i] = n;
    }
    factorise();
    double total = 0.0;
    for (int64_t j = 0; j < n; j++)
        total += l[n - 1][j];
    printf("%" PRId64 "\n", (int64_t)llround(total * 1000000));
    return 0;
}
