/* Deep recursion: Ackermann's function A(2, k) for every k up to n, which nests 2k calls deep. */
#include <inttypes.h>
#include <stdio.h>

static int64_t a(int64_t m, int64_t n)
{
    if (m == 0)
        return n + 1;
    if (n == 0)
        return a(m - 1, 1);
    return a(m - 1, a(m, n - 1));
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t total = 0;
    for (int64_t k = 0; k <= n; k++)
        total += a(2, k);
    printf("%" PRId64 "\n", total);
    return 0;
}
