/* The sieve of Eratosthenes: counts the primes up to n, and up to 49 smaller limits. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t count_primes(bool *prime, int64_t limit)
{
    for (int64_t i = 2; i <= limit; i++)
        prime[i] = true;
    for (int64_t i = 2; i * i <= limit; i++)
        if (prime[i])
            for (int64_t j = i * i; j <= limit; j += i)
                prime[j] = false;
    int64_t count = 0;
    for (int64_t i = 2; i <= limit; i++)
        if (prime[i])
            count++;
    return count;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    bool *prime = malloc(n + 1);
    int64_t total = 0;
    for (int64_t step = 1; step <= 50; step++)
        total += count_primes(prime, n * step / 50);
    printf("%" PRId64 "\n", total);
    return 0;
}
