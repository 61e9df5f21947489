/* The longest substring that occurs twice in n random letters, comparing every two places. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed;

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    char *text = calloc(n, sizeof *text);
    for (int64_t i = 0; i < n; i++)
        text[i] = 'a' + next_random(26);
    int64_t longest = 0;
    int64_t start = 0;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = i + 1; j < n; j++) {
            int64_t k = 0;
            while (j + k < n && text[i + k] == text[j + k])
                k++;
            if (k > longest) {
                longest = k;
                start = i;
            }
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", longest, start);
    free(text);
    return 0;
}
