/* Counts the palindromes of up to 200 letters in a random text of n letters. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool is_palindrome(char *s, int64_t first, int64_t last)
{
    while (first < last && s[first] == s[last]) {
        first++;
        last--;
    }
    return first >= last;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    char *text = calloc(n, sizeof *text);
    for (int64_t i = 0; i < n; i++)
        text[i] = 'a' + next_random(20);
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t j = i + 1;
        while (j < n && j < i + 200) {
            if (is_palindrome(text, i, j))
                count++;
            j++;
        }
    }
    printf("%" PRId64 "\n", count);
    free(text);
    return 0;
}
