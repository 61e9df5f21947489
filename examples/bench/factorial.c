/* The sum of the decimal digits of n factorial, kept one digit to an element. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t *digits;
static int64_t length;

static void multiply(int64_t factor)
{
    int64_t carry = 0;
    for (int64_t i = 0; i < length; i++) {
        int64_t product = digits[i] * factor + carry;
        digits[i] = product % 10;
        carry = product / 10;
    }
    while (carry > 0) {
        digits[length] = carry % 10;
        carry /= 10;
        length++;
    }
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    digits = calloc(6 * n + 1, sizeof *digits);
    digits[0] = 1;
    length = 1;
    for (int64_t i = 2; i <= n; i++)
        multiply(i);
    int64_t sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += digits[i];
    printf("%" PRId64 " %" PRId64 "\n", length, sum);
    return 0;
}
