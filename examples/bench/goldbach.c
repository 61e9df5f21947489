/* Splits each even number up to n into two primes, and finds the hardest to split. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static bool is_prime(int64_t m)
{
    if (m < 2)
        return false;
    if (m % 2 == 0)
        return m == 2;
    for (int64_t d = 3; d * d <= m; d += 2)
        if (m % d == 0)
            return false;
    return true;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t hardest = 0, largest = 0, total = 0;
    for (int64_t even = 4; even <= n; even += 2) {
        int64_t p = 2;
        while (!(is_prime(p) && is_prime(even - p)))
            p++;
        total += p;
        if (p > largest) {
            largest = p;
            hardest = even;
        }
    }
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", hardest, largest, total);
    return 0;
}
