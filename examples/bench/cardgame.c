/* Two players take cards from the ends of n random rows of 60, by recursion with a memo. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static int64_t card[60];
static int64_t memo[60][60];
static bool known[60][60];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* By how much the player to move wins, with these cards left. */
static int64_t lead(int64_t left, int64_t right)
{
    if (left == right)
        return card[left];
    if (!known[left][right]) {
        int64_t from_left = card[left] - lead(left + 1, right);
        int64_t from_right = card[right] - lead(left, right - 1);
        memo[left][right] = max(from_left, from_right);
        known[left][right] = true;
    }
    return memo[left][right];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t game = 0; game < n; game++) {
        for (int64_t i = 0; i < 60; i++) {
            card[i] = 1 + next_random(100);
            for (int64_t j = 0; j < 60; j++)
                known[i][j] = false;
        }
        total += lead(0, 59);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
