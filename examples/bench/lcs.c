/* The longest common subsequences of n pairs of random strings, by a full table. */
#include <inttypes.h>
#include <stdio.h>

static int64_t seed;
static int64_t table[201][201];
static char a[200], b[200];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t max(int64_t x, int64_t y)
{
    if (x > y)
        return x;
    else
        return y;
}

/* Makes up a string and returns its length. */
static int64_t fill(char *s)
{
    int64_t result = 100 + next_random(100);
    for (int64_t i = 0; i < result; i++)
        s[i] = 'a' + next_random(4);
    return result;
}

static int64_t longest(int64_t p, int64_t q)
{
    for (int64_t i = 1; i <= p; i++) {
        for (int64_t j = 1; j <= q; j++) {
            if (a[i - 1] == b[j - 1])
                table[i][j] = table[i - 1][j - 1] + 1;
            else
                table[i][j] = max(table[i - 1][j], table[i][j - 1]);
        }
    }
    return table[p][q];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t total = 0;
    for (int64_t pair = 0; pair < n; pair++) {
        int64_t p = fill(a);
        int64_t q = fill(b);
        total += longest(p, q);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
