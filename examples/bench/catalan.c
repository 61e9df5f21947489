/* The nth Catalan number in base 10000, by multiplying and dividing by small numbers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t length;
static int64_t *digits;

static void multiply(int64_t factor)
{
    int64_t carry = 0;
    int64_t i;
    for (i = 0; i < length || carry > 0; i++) {
        carry += digits[i] * factor;
        digits[i] = carry % 10000;
        carry /= 10000;
    }
    length = i;
}

static void divide(int64_t divisor)
{
    int64_t rest = 0;
    for (int64_t i = length - 1; i >= 0; i--) {
        rest = rest * 10000 + digits[i];
        digits[i] = rest / divisor;
        rest %= divisor;
    }
    while (digits[length - 1] == 0)
        length--;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    digits = calloc(n + 2, sizeof *digits);
    digits[0] = 1;
    length = 1;
    for (int64_t k = 1; k <= n; k++) {
        multiply(4 * k - 2);
        divide(k + 1);
    }
    int64_t checksum = 0;
    for (int64_t k = length - 1; k >= 0; k--)
        checksum = (checksum * 10000 + digits[k]) % 1000000007;
    printf("%" PRId64 " %" PRId64 "\n", length, checksum);
    return 0;
}
