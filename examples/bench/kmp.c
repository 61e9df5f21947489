/* Counts 40 random patterns in a text of n bases, by Knuth, Morris and Pratt's method. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static char *text;
static char pattern[6];
static int64_t border[6];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void fill(char *s, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        s[i] = 'a' + next_random(4);
}

static void prepare(int64_t m)
{
    int64_t k = 0;
    border[0] = 0;
    for (int64_t i = 1; i < m; i++) {
        while (k > 0 && pattern[i] != pattern[k])
            k = border[k - 1];
        if (pattern[i] == pattern[k])
            k++;
        border[i] = k;
    }
}

static int64_t occurrences(int64_t n, int64_t m)
{
    int64_t result = 0;
    int64_t k = 0;
    for (int64_t i = 0; i < n; i++) {
        while (k > 0 && text[i] != pattern[k])
            k = border[k - 1];
        if (text[i] == pattern[k])
            k++;
        if (k == m) {
            result++;
            k = border[k - 1];
        }
    }
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    text = calloc(n, sizeof *text);
    fill(text, n);
    int64_t total = 0;
    for (int64_t i = 0; i < 40; i++) {
        int64_t m = 3 + next_random(4);
        fill(pattern, m);
        prepare(m);
        total += occurrences(n, m);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
