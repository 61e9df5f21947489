/* Traces n random words through a grid of letters, using no cell twice in a word. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static char grid[12][12];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool trace(const char *word, int64_t r, int64_t c, int64_t k)
{
    if (word[k] == '\0')
        return true;
    if (r < 0 || r >= 12 || c < 0 || c >= 12)
        return false;
    if (grid[r][c] != word[k])
        return false;
    char letter = grid[r][c];
    grid[r][c] = '#';
    bool result = trace(word, r + 1, c, k + 1) || trace(word, r - 1, c, k + 1) ||
                  trace(word, r, c + 1, k + 1) || trace(word, r, c - 1, k + 1);
    grid[r][c] = letter;
    return result;
}

static bool contains(const char *word)
{
    for (int64_t r = 0; r < 12; r++)
        for (int64_t c = 0; c < 12; c++)
            if (trace(word, r, c, 0))
                return true;
    return false;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    for (int64_t i = 0; i < 12; i++)
        for (int64_t j = 0; j < 12; j++)
            grid[i][j] = 'a' + next_random(4);
    char word[16] = "";
    int64_t found = 0;
    for (int64_t i = 0; i < n; i++) {
        int64_t length = 6 + next_random(10);
        for (int64_t j = 0; j < length; j++)
            word[j] = 'a' + next_random(4);
        word[length] = '\0';
        if (contains(word))
            found++;
    }
    printf("%" PRId64 "\n", found);
    return 0;
}
