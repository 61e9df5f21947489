/* The towers of Hanoi with n discs, moving each disc between three stacks. */
#include <inttypes.h>
#include <stdio.h>

static int64_t peg[3][64];
static int64_t height[3];
static int64_t moves;

static void move(int64_t source, int64_t target)
{
    height[source]--;
    peg[target][height[target]] = peg[source][height[source]];
    height[target]++;
    moves++;
}

static void transfer(int64_t discs, int64_t source, int64_t target, int64_t spare)
{
    if (discs == 0)
        return;
    transfer(discs - 1, source, spare, target);
    move(source, target);
    transfer(discs - 1, spare, target, source);
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    for (int64_t i = 0; i < n; i++)
        peg[0][i] = n - i;
    height[0] = n;
    transfer(n, 0, 2, 1);
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", moves, height[2], peg[2][0]);
    return 0;
}
