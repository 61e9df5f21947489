/* Counts the composite numbers up to n whose digits add up to those of their prime factors. */
#include <inttypes.h>
#include <stdio.h>

static int64_t digit_sum(int64_t m)
{
    if (m < 10)
        return m;
    return m % 10 + digit_sum(m / 10);
}

static void factorise(int64_t m, int64_t *factors, int64_t *count)
{
    *count = 0;
    int64_t d = 2;
    while (d * d <= m) {
        if (m % d == 0) {
            factors[(*count)++] = d;
            m /= d;
        } else {
            d++;
        }
    }
    factors[(*count)++] = m;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t factors[64];
    int64_t found = 0;
    for (int64_t m = 2; m <= n; m++) {
        int64_t count;
        factorise(m, factors, &count);
        int64_t sum = 0;
        for (int64_t i = 0; i < count; i++)
            sum += digit_sum(factors[i]);
        if (count > 1 && sum == digit_sum(m))
            found++;
    }
    printf("%" PRId64 "\n", found);
    return 0;
}
