/* Remainders of sums, as in `(ways[i] + ways[j]) mod m` and `(i + step + n) mod n`.
 *
 * Such a sum nearly always lies below twice the divisor, though no analysis can prove it. A test
 * that the processor predicts then leaves one subtraction in place of a division. */
#ifndef OPT_CLASSIC_ALGEBRA_WRAPPED_SUMS_H
#define OPT_CLASSIC_ALGEBRA_WRAPPED_SUMS_H

#include "opt/classic/algebra/rules.h"

bool is_wrapped_sum(const Site *site, Range dividend);

/* Moves the `mod` to a block that runs only if the test fails. It splits the block, so those of one
 * block are best taken last first. */
void add_short_cut(Quad *remainder, Range dividend);

#endif
