/* Counts the occurrences of 100 random words in a random text of n letters, trying every place. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 1;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void fill(char *s, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        s[i] = 'a' + next_random(26);
}

static int64_t occurrences(const char *text, int64_t n, const char *word, int64_t m)
{
    int64_t count = 0;
    for (int64_t i = 0; i <= n - m; i++) {
        int64_t j = 0;
        while (j < m && text[i + j] == word[j])
            j++;
        if (j == m)
            count++;
    }
    return count;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    char *text = calloc(n, 1), word[8] = {0};
    fill(text, n);
    int64_t total = 0;
    for (int64_t i = 0; i < 100; i++) {
        int64_t length = 2 + next_random(6);
        fill(word, length);
        total += occurrences(text, n, word, length);
    }
    printf("%" PRId64 "\n", total);
    free(text);
    return 0;
}
