/* Counts the odd numbers up to n that pass Fermat's test to the bases 2 and 3. */
#include <inttypes.h>
#include <stdio.h>

static int64_t power(int64_t base, int64_t exponent, int64_t modulus)
{
    int64_t result = 1;
    while (exponent > 0) {
        if (exponent % 2 == 1)
            result = result * base % modulus;
        base = base * base % modulus;
        exponent /= 2;
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t count = 0;
    for (int64_t i = 5; i <= n; i += 2)
        if (power(2, i - 1, i) == 1 && power(3, i - 1, i) == 1)
            count++;
    printf("%" PRId64 "\n", count);
    return 0;
}
