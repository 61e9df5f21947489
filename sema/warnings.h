/* The warnings that need a whole checked program. They are found on the tree, so they are the same
 * at every level of optimisation, and each takes linear time. */
#ifndef SEMA_WARNINGS_H
#define SEMA_WARNINGS_H

#include "sema/symbols.h"

void find_warnings(const SyntaxTree *tree, Diagnostics *diagnostics);

#endif
