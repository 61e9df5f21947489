/* A checksum of n digits of pi, by the spigot algorithm. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int64_t x = 0;
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t length = 10 * n / 3 + 1;
    int64_t *a = calloc(length, sizeof *a);
    for (int64_t i = 0; i < length; i++)
        a[i] = 2;
    int64_t checksum = 0;
    for (int64_t j = 0; j < n; j++) {
        int64_t carry = 0;
        for (int64_t i = length - 1; i >= 1; i--) {
            x = 10 * a[i] + carry * (i + 1);
            a[i] = x % (2 * i + 1);
            carry = x / (2 * i + 1);
        }
        x = 10 * a[0] + carry;
        a[0] = x % 10;
        checksum = (checksum * 10 + x / 10) % 1000000007;
    }
    printf("%" PRId64 "\n", checksum);
    free(a);
    return 0;
}
