/* Reads n, then n integers, and writes the running total after each. */
#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    for (int64_t total = 0, number; n > 0; n--) {
        if (scanf("%" SCNd64, &number) != 1)
            return 1;
        total += number;
        printf("%" PRId64 "\n", total);
    }
    return 0;
}
