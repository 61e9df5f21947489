/* Long multiplication of two random numbers of n digits in base 10000. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void multiply(int64_t *x, int64_t *y, int64_t *z, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        int64_t carry = 0;
        for (int64_t j = 0; j < n; j++) {
            int64_t t = z[i + j] + x[i] * y[j] + carry;
            z[i + j] = t % 10000;
            carry = t / 10000;
        }
        z[i + n] = carry;
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t *a = calloc(n, sizeof *a);
    int64_t *b = calloc(n, sizeof *b);
    int64_t *product = calloc(2 * n, sizeof *product);
    for (int64_t i = 0; i < n; i++) {
        a[i] = next_random(10000);
        b[i] = next_random(10000);
    }
    multiply(a, b, product, n);
    int64_t checksum = 0;
    for (int64_t i = 2 * n - 1; i >= 0; i--)
        checksum = (checksum * 10000 + product[i]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    free(a);
    free(b);
    free(product);
    return 0;
}
