/* Sums Euler's totient up to n, taking each number apart into primes. */
#include <inttypes.h>
#include <stdio.h>

static int64_t phi(int64_t n)
{
    int64_t result = n;
    int64_t p = 2;
    while (p * p <= n) {
        if (n % p == 0) {
            while (n % p == 0)
                n /= p;
            result -= result / p;
        }
        p++;
    }
    if (n > 1)
        result -= result / n;
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t total = 0;
    for (int64_t i = 1; i <= n; i++)
        total += phi(i);
    printf("%" PRId64 "\n", total);
    return 0;
}
