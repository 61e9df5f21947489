/* Finds 20 pieces of a random text of n letters again, with Rabin and Karp's rolling hash. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n;
static char *text;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static int64_t hash_at(int64_t start, int64_t length)
{
    int64_t result = 0;
    for (int64_t i = 0; i < length; i++)
        result = (result * 256 + text[start + i]) % 1000003;
    return result;
}

static bool same(int64_t a, int64_t b, int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        if (text[a + i] != text[b + i])
            return false;
    return true;
}

static int64_t matches(int64_t piece, int64_t length)
{
    int64_t top = 1;
    for (int64_t i = 1; i < length; i++)
        top = top * 256 % 1000003;
    int64_t wanted = hash_at(piece, length);
    int64_t hash = hash_at(0, length);
    int64_t result = 0;
    for (int64_t i = 0; i <= n - length; i++) {
        if (hash == wanted && same(i, piece, length))
            result++;
        if (i + length < n) {
            hash = (hash + 1000003 - text[i] * top % 1000003) % 1000003;
            hash = (hash * 256 + text[i + length]) % 1000003;
        }
    }
    return result;
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    text = calloc(n, sizeof *text);
    for (int64_t i = 0; i < n; i++)
        text[i] = 'a' + next_random(3);
    int64_t total = 0;
    int64_t length = 4;
    while (length < 24 && length < n) {
        total += matches(next_random(n - length), length);
        length++;
    }
    printf("%" PRId64 "\n", total);
    return 0;
}
