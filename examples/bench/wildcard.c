/* Matches n random patterns with stars and question marks against 200 random names. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static char names[200][24];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void invent(char *s, const char *alphabet, int64_t choices, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        s[i] = alphabet[next_random(choices)];
    s[length] = '\0';
}

/* After a mismatch, the last star swallows one more letter. */
static bool matches(const char *pattern, const char *name)
{
    int64_t p = 0, i = 0, star = -1, resume = 0;
    bool failed = false;
    while (!failed && name[i] != '\0') {
        if (pattern[p] == '?' || pattern[p] == name[i]) {
            p++;
            i++;
        } else if (pattern[p] == '*') {
            star = p;
            resume = i;
            p++;
        } else if (star >= 0) {
            p = star + 1;
            resume++;
            i = resume;
        } else {
            failed = true;
        }
    }
    while (pattern[p] == '*')
        p++;
    return !failed && pattern[p] == '\0';
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = 0; i < 200; i++)
        invent(names[i], "abcd", 4, 8 + next_random(16));
    char pattern[12] = "";
    int64_t matched = 0;
    for (int64_t i = 0; i < n; i++) {
        invent(pattern, "abcd?**", 7, 4 + next_random(8));
        for (int64_t j = 0; j < 200; j++)
            if (matches(pattern, names[j]))
                matched++;
    }
    printf("%" PRId64 "\n", matched);
    return 0;
}
