/* The largest number in row n of Pascal's triangle, each computed by recursion. */
#include <inttypes.h>
#include <stdio.h>

static int64_t choose(int64_t n, int64_t k)
{
    if (k == 0 || k == n)
        return 1;
    else
        return choose(n - 1, k - 1) + choose(n - 1, k);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t largest = 0;
    for (int64_t k = 0; k <= n; k++) {
        int64_t c = choose(n, k);
        if (c > largest)
            largest = c;
    }
    printf("%" PRId64 "\n", largest);
    return 0;
}
