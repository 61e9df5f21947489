/* The number d up to n for which the decimals of 1/d have the longest period. */
#include <inttypes.h>
#include <stdio.h>

static int64_t period(int64_t d)
{
    while (d % 2 == 0)
        d /= 2;
    while (d % 5 == 0)
        d /= 5;
    if (d == 1)
        return 0;
    int64_t length = 1;
    int64_t remainder = 10 % d;
    while (remainder != 1) {
        remainder = remainder * 10 % d;
        length++;
    }
    return length;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t best = 1, longest = 0;
    for (int64_t d = 2; d <= n; d++) {
        int64_t length = period(d);
        if (length > longest) {
            longest = length;
            best = d;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", best, longest);
    return 0;
}
