/* The edit distance of two random strings of n letters, keeping two rows of the table. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t distance(const char *s, const char *t, int64_t n)
{
    int64_t *above = malloc((n + 1) * sizeof *above), *row = malloc((n + 1) * sizeof *row);
    for (int64_t j = 0; j <= n; j++)
        above[j] = j;
    for (int64_t i = 1; i <= n; i++) {
        row[0] = i;
        for (int64_t j = 1; j <= n; j++) {
            int64_t cost = s[i - 1] == t[j - 1] ? 0 : 1;
            row[j] = min(min(above[j] + 1, row[j - 1] + 1), above[j - 1] + cost);
        }
        int64_t *spare = above;
        above = row;
        row = spare;
    }
    int64_t result = above[n];
    free(above);
    free(row);
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    char *first = malloc(n), *second = malloc(n);
    for (int64_t i = 0; i < n; i++) {
        first[i] = 'a' + next_random(4);
        second[i] = 'a' + next_random(4);
    }
    printf("%" PRId64 "\n", distance(first, second, n));
    free(first);
    free(second);
    return 0;
}
