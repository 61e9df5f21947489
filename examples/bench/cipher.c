/* Enciphers n random letters with Vigenere's cipher 50 times, counting the letters each time. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;
static char key[16];
static int64_t frequency[26];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void encipher(char *s, int64_t key_length)
{
    int64_t i = 0;
    while (s[i] != '\0') {
        int64_t shift = key[i % key_length] - 'a';
        s[i] = (s[i] - 'a' + shift) % 26 + 'a';
        i++;
    }
}

static int64_t commonest(char *s)
{
    for (int64_t c = 0; c < 26; c++)
        frequency[c] = 0;
    int64_t i = 0;
    while (s[i] != '\0') {
        frequency[s[i] - 'a']++;
        i++;
    }
    int64_t result = 0;
    for (int64_t c = 0; c < 26; c++)
        if (frequency[c] > result)
            result = frequency[c];
    return result;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    char *text = calloc(n + 1, sizeof *text);
    for (int64_t i = 0; i < n; i++)
        text[i] = 'a' + next_random(26);
    int64_t total = 0;
    for (int64_t turn = 0; turn < 50; turn++) {
        int64_t length = 3 + next_random(13);
        for (int64_t i = 0; i < length; i++)
            key[i] = 'a' + next_random(26);
        encipher(text, length);
        total += commonest(text);
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
