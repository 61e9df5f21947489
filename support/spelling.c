/* Closeness of words, as the number of letters inserted, deleted, changed or swapped. Case is
 * ignored. */
#include "support/spelling.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    LONGEST_WORD = 48
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1]; /* between the first i of a and j of b */
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = MAX(i, j);
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

/* A name may be of any length, and is offered many others. */
static int capped_length(const char *word)
{
    int length = 0;
    while (length <= LONGEST_WORD && word[length])
        length++;
    return length;
}

void speller_offer(Speller *speller, const char *word)
{
    int typed_length = capped_length(speller->typed);
    int length = capped_length(word);
    int longer = MAX(typed_length, length), tolerance = MIN(longer / 3, 2);
    if (longer > LONGEST_WORD || abs(typed_length - length) > tolerance)
        return;
    int distance = edit_distance(speller->typed, typed_length, word, length);
    if (distance <= tolerance && (!speller->best || distance < speller->distance)) {
        speller->best = word;
        speller->distance = distance;
    }
}
