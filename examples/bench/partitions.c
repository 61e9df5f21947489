/* The number of ways to write n as a sum, by plain recursion. */
#include <inttypes.h>
#include <stdio.h>

static int64_t ways(int64_t n, int64_t largest)
{
    if (n == 0)
        return 1;
    else if (n < 0 || largest == 0)
        return 0;
    else
        return ways(n - largest, largest) + ways(n, largest - 1);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    printf("%" PRId64 "\n", ways(n, n));
    return 0;
}
