/* Division by a constant without a division, which takes many times as long as a product. */
#ifndef OPT_CLASSIC_ALGEBRA_DIVISION_H
#define OPT_CLASSIC_ALGEBRA_DIVISION_H

#include "opt/classic/algebra/rules.h"

/* Rewrites a `div` or a `mod` if its divisor is a constant. The narrower the dividend's range, the
 * shorter the code. */
bool expand_division(Site *site, Range dividend);

#endif
