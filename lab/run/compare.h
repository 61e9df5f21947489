/* Comparing what a program printed with what it should have printed. */
#ifndef LAB_RUN_COMPARE_H
#define LAB_RUN_COMPARE_H

#include "support/text.h"

typedef struct {
    bool by_tokens;
    double tolerance; /* absolute for reals up to 1, and relative above */
} Comparison;

/* From the closest to the farthest. */
typedef enum {
    LIKENESS_SAME,
    LIKENESS_SPACING, /* the same tokens */
    LIKENESS_REALS,   /* the same, but for the format of reals that agree within the tolerance */
    LIKENESS_ROUGH,   /* the same, but for reals that agree to two decimals or so */
    LIKENESS_NONE,
} Likeness;

typedef struct {
    Likeness likeness;
    bool is_accepted;
    double real_error;            /* the largest among the reals, as the tolerance measures it */
    size_t expected_at, found_at; /* the first difference that counts */
} Difference;

Difference compare_outputs(const Text *expected, const Text *found, Comparison comparison);

/* Appends the two lines that differ, with white space made visible, and a caret. */
void print_difference(Text *out, const Text *expected, const Text *found, Difference difference);

#endif
