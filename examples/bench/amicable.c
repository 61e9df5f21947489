/* Sums the amicable numbers up to n, finding divisors by trial. */
#include <inttypes.h>
#include <stdio.h>

static int64_t divisor_sum(int64_t n)
{
    int64_t result = 1;
    int64_t d = 2;
    while (d * d <= n) {
        if (n % d == 0) {
            result += d;
            if (d * d != n)
                result += n / d;
        }
        d++;
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t total = 0;
    for (int64_t a = 2; a <= n; a++) {
        int64_t b = divisor_sum(a);
        if (b != a && divisor_sum(b) == a)
            total += a;
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
