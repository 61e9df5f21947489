/* Compresses n random letters by Lempel, Ziv and Welch's method, with 20 sizes of dictionary. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed, n, codes, checksum;
static unsigned char *text;
static int64_t prefix[5021], code[5021];
static unsigned char suffix[5021];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static void emit(int64_t c)
{
    codes++;
    checksum = (checksum * 31 + c) % 1000000007;
}

static void compress(int64_t limit)
{
    for (int64_t i = 0; i < 5021; i++)
        code[i] = -1;
    int64_t next = 256;
    int64_t current = text[0];
    for (int64_t i = 1; i < n; i++) {
        unsigned char c = text[i];
        int64_t slot = (current * 256 + c) % 5021;
        while (code[slot] != -1 && (prefix[slot] != current || suffix[slot] != c)) {
            slot++;
            if (slot == 5021)
                slot = 0;
        }
        if (code[slot] != -1) {
            current = code[slot];
        } else {
            emit(current);
            if (next < limit) {
                code[slot] = next;
                prefix[slot] = current;
                suffix[slot] = c;
                next++;
            }
            current = c;
        }
    }
    emit(current);
}

int main(void)
{
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    text = calloc(n, sizeof *text);
    for (int64_t i = 0; i < n; i++)
        text[i] = "eeeettaaon  "[next_random(12)];
    for (int64_t i = 1; i <= 20; i++)
        compress(256 + 192 * i);
    printf("%" PRId64 " %" PRId64 "\n", codes, checksum);
    return 0;
}
