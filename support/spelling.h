/* Finding the word that was meant by a misspelt one. */
#ifndef SUPPORT_SPELLING_H
#define SUPPORT_SPELLING_H

#include "support/base.h"

/* Set `typed` and zero the rest, offer each word that would fit, and read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while no word is close enough; the first of equally close ones */
    int distance;
} Speller;

void speller_offer(Speller *speller, const char *word);

#endif
