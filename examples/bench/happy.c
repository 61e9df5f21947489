/* Counts the happy numbers up to n, whose sums of squared digits lead to 1. */
#include <inttypes.h>
#include <stdio.h>

static int64_t digit_squares(int64_t n)
{
    int64_t result = 0;
    while (n > 0) {
        int64_t digit = n % 10;
        result += digit * digit;
        n /= 10;
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t count = 0;
    for (int64_t i = 1; i <= n; i++) {
        int64_t x = i;
        while (x != 1 && x != 4)
            x = digit_squares(x);
        if (x == 1)
            count++;
    }
    printf("%" PRId64 "\n", count);
    return 0;
}
