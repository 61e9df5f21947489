/* Counts the primes up to n by trial division. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static bool is_prime(int64_t n)
{
    if (n < 2)
        return false;
    if (n % 2 == 0)
        return n == 2;
    int64_t d = 3;
    while (d * d <= n) {
        if (n % d == 0)
            return false;
        d += 2;
    }
    return true;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t count = 0;
    for (int64_t i = 1; i <= n; i++)
        if (is_prime(i))
            count++;
    printf("%" PRId64 "\n", count);
    return 0;
}
