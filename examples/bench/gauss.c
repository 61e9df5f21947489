/* Solves n random linear equations by Gaussian elimination with partial pivoting. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n;
static double **a;
static double *x;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void eliminate(void)
{
    for (int64_t k = 0; k < n; k++) {
        int64_t pivot = k;
        for (int64_t i = k + 1; i < n; i++)
            if (fabs(a[i][k]) > fabs(a[pivot][k]))
                pivot = i;
        for (int64_t j = k; j <= n; j++) {
            double t = a[k][j];
            a[k][j] = a[pivot][j];
            a[pivot][j] = t;
        }
        for (int64_t i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            for (int64_t j = k; j <= n; j++)
                a[i][j] -= factor * a[k][j];
        }
    }
}

static void substitute(void)
{
    for (int64_t i = n - 1; i >= 0; i--) {
        double sum = a[i][n];
        for (int64_t j = i + 1; j < n; j++)
            sum -= a[i][j] * x[j];
        x[i] = sum / a[i][i];
    }
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    a = calloc(n, sizeof *a);
    x = calloc(n, sizeof *x);
    for (int64_t i = 0; i < n; i++) {
        a[i] = calloc(n + 1, sizeof *a[i]);
        for (int64_t j = 0; j <= n; j++)
            a[i][j] = next_random(2001) / 1000.0 - 1.0;
    }
    eliminate();
    substitute();
    double total = 0.0;
    for (int64_t i = 0; i < n; i++)
        total += fabs(x[i]);
    printf("%" PRId64 "\n", (int64_t)llround(total * 1000));
    return 0;
}
