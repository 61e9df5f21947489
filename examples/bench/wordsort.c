/* Sorts n random words by insertion, comparing and copying them letter by letter. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static char held[12];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t compare(char *a, char *b)
{
    int64_t i = 0;
    while (a[i] == b[i] && a[i] != '\0')
        i++;
    return a[i] - b[i];
}

static void copy(char *target, char *source)
{
    int64_t i = 0;
    while (source[i] != '\0') {
        target[i] = source[i];
        i++;
    }
    target[i] = '\0';
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    char(*words)[12] = calloc(n, sizeof *words);
    for (int64_t i = 0; i < n; i++) {
        int64_t length = 3 + next_random(8);
        for (int64_t j = 0; j < length; j++)
            words[i][j] = 'a' + next_random(26);
    }
    for (int64_t i = 1; i < n; i++) {
        copy(held, words[i]);
        int64_t j = i;
        while (j > 0 && compare(words[j - 1], held) > 0) {
            copy(words[j], words[j - 1]);
            j--;
        }
        copy(words[j], held);
    }
    int64_t checksum = 0;
    for (int64_t i = 0; i < n; i++)
        checksum = (checksum * 31 + words[i][2]) % 1000000007;
    printf("%" PRId64 "\n", checksum);
    free(words);
    return 0;
}
