/* Counts the pairs of anagrams among n random words, by counting their letters. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static char (*words)[8];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t length(const char *s)
{
    int64_t result = 0;
    while (s[result] != '\0')
        result++;
    return result;
}

static bool are_anagrams(const char *a, const char *b)
{
    int64_t size = length(a);
    if (size != length(b))
        return false;
    int64_t count[26];
    for (int64_t i = 0; i < 26; i++)
        count[i] = 0;
    for (int64_t i = 0; i < size; i++) {
        count[a[i] - 'a']++;
        count[b[i] - 'a']--;
    }
    for (int64_t i = 0; i < 26; i++)
        if (count[i] != 0)
            return false;
    return true;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    words = calloc(n, sizeof *words);
    for (int64_t i = 0; i < n; i++) {
        int64_t size = 3 + next_random(5);
        for (int64_t j = 0; j < size; j++)
            words[i][j] = "aeinrst"[next_random(7)];
        words[i][size] = '\0';
    }
    int64_t pairs = 0;
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i + 1; j < n; j++)
            if (are_anagrams(words[i], words[j]))
                pairs++;
    printf("%" PRId64 "\n", pairs);
    return 0;
}
