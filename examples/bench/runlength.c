/* Packs a text of n letters into runs and unpacks it, 40 times, with a change between. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static char *text, *packed, *copy;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

/* A run becomes one digit and its letter. Returns the length of the packed text. */
static int64_t pack(const char *source, char *target)
{
    int64_t length = 0;
    int64_t i = 0;
    while (source[i] != '\0') {
        int64_t run = 1;
        while (run < 9 && source[i + run] == source[i])
            run++;
        target[length] = '0' + run;
        target[length + 1] = source[i];
        length += 2;
        i += run;
    }
    target[length] = '\0';
    return length;
}

static void unpack(const char *source, char *target)
{
    int64_t j = 0;
    for (int64_t i = 0; source[i] != '\0'; i += 2)
        for (int64_t run = source[i] - '0'; run > 0; run--)
            target[j++] = source[i + 1];
    target[j] = '\0';
}

static bool same(const char *a, const char *b)
{
    int64_t i = 0;
    while (a[i] != '\0' && a[i] == b[i])
        i++;
    return a[i] == b[i];
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    text = calloc(n + 1, sizeof *text);
    packed = calloc(2 * n + 1, sizeof *packed);
    copy = calloc(n + 1, sizeof *copy);
    char letter = 'a';
    for (int64_t i = 0; i < n; i++) {
        if (next_random(4) == 0)
            letter = 'a' + next_random(26);
        text[i] = letter;
    }
    int64_t total = 0, intact = 0;
    for (int64_t i = 0; i < 40; i++) {
        total += pack(text, packed);
        unpack(packed, copy);
        if (same(text, copy))
            intact++;
        text[next_random(n)] = 'z';
    }
    printf("%" PRId64 " %" PRId64 "\n", total, intact);
    return 0;
}
