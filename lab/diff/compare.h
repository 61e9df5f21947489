/* Comparing two listings without the noise of renumbering. */
#ifndef LAB_DIFF_COMPARE_H
#define LAB_DIFF_COMPARE_H

#include "support/text.h"
#include "support/vec.h"

typedef struct {
    bool uses_color;
    bool ignores_registers; /* for assembly: a value may lie in another register */
} ComparisonStyle;

/* Appends the lines that differ after `-` and `+`, with a few around them. Appends nothing if the
 * two differ only in the numbers of temporaries, labels and namesakes. */
void print_comparison(Text *out, StringVec before, StringVec after, ComparisonStyle style);

#endif
