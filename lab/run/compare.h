/* Comparing what a program printed with what it should have printed. */
#ifndef LAB_RUN_COMPARE_H
#define LAB_RUN_COMPARE_H

#include "support/text.h"

typedef struct {
    bool by_tokens;
    double tolerance; /* absolute for reals up to 1, and relative above */
    bool is_verbatim; /* the expected text is a program's output, which no editor has saved */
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

/* Undoes what an editor may do to a file: drops a byte-order mark, and turns CR LF into LF. */
void clean_saved_text(Text *text);

/* Cuts a program's standard error short before the callers of a run-time error. Unlike the error,
 * they differ between levels and back ends. */
void drop_callers(Text *messages);

/* Unless the comparison is verbatim, the expected text may have a byte-order mark, and may end all
 * its lines in CR LF where the output has LF. */
Difference compare_outputs(const Text *expected, const Text *found, Comparison comparison);

/* The line of the output in which the difference lies, from 1. */
int line_of_difference(const Text *found, Difference difference);

/* Appends the two lines that differ, with white space made visible, and a caret. */
void print_differing_lines(Text *out, const char *indent, const Text *expected, const Text *found,
                           Difference difference);

/* The same, under a heading that gives the line. */
void print_difference(Text *out, const Text *expected, const Text *found, Difference difference);

#endif
