/* The number up to n with the longest Collatz sequence, and that sequence's length. */
#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    int64_t best = 1;
    int64_t longest = 0;
    for (int64_t start = 1; start <= n; start++) {
        int64_t x = start;
        int64_t steps = 0;
        while (x != 1) {
            if (x % 2 == 0)
                x /= 2;
            else
                x = 3 * x + 1;
            steps++;
        }
        if (steps > longest) {
            longest = steps;
            best = start;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", best, longest);
    return 0;
}
