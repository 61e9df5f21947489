/* Counts n random words of up to four letters, in a hash table with chains. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed, entries;
static int64_t bucket[4099];
static int64_t next[12000], count[12000];
static char spelling[12000][5];
static char word[5];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t hash(char *s)
{
    int64_t result = 0;
    int64_t i = 0;
    while (s[i] != '\0') {
        result = (result * 31 + s[i]) % 4099;
        i++;
    }
    return result;
}

static bool equal(char *a, char *b)
{
    int64_t i = 0;
    while (a[i] != '\0' && a[i] == b[i])
        i++;
    return a[i] == b[i];
}

static void note_word(void)
{
    int64_t h = hash(word);
    int64_t entry = bucket[h];
    while (entry != 0 && !equal(spelling[entry], word))
        entry = next[entry];
    if (entry == 0) {
        entries++;
        entry = entries;
        for (int64_t i = 0; i < 5; i++)
            spelling[entry][i] = word[i];
        next[entry] = bucket[h];
        bucket[h] = entry;
    }
    count[entry]++;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = 0; i < n; i++) {
        int64_t length = 2 + next_random(3);
        for (int64_t j = 0; j < length; j++)
            word[j] = 'a' + next_random(10);
        word[length] = '\0';
        note_word();
    }
    int64_t most = 0;
    for (int64_t i = 1; i <= entries; i++)
        if (count[i] > most)
            most = count[i];
    printf("%" PRId64 " %" PRId64 "\n", entries, most);
    return 0;
}
