/* Counts the pairs of coprime numbers up to n, by Euclid's algorithm. */
#include <inttypes.h>
#include <stdio.h>

static int64_t gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t r = a % b;
        a = b;
        b = r;
    }
    return a;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t count = 0;
    for (int64_t i = 1; i <= n; i++)
        for (int64_t j = 1; j <= i; j++)
            if (gcd(i, j) == 1)
                count++;
    printf("%" PRId64 "\n", count);
    return 0;
}
