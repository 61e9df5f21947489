/* Division by a constant without a division, which takes many times as long as a product. */
#ifndef OPT_SCALAR_ALGEBRA_DIVISION_H
#define OPT_SCALAR_ALGEBRA_DIVISION_H

#include "opt/scalar/algebra/rules.h"

/* Rewrites a `div` or a `mod` if its divisor is a constant. The dividend is known to lie between
 * `least` and `most`; the narrower that is, the shorter the code. */
bool expand_division(Site *site, int64_t least, int64_t most);

#endif
