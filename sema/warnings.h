/* The warnings that need a whole checked program. They are found on the tree, so they are the same
 * at every level of optimisation, and each takes linear time. */
#ifndef SEMA_WARNINGS_H
#define SEMA_WARNINGS_H

#include "sema/symbols.h"

void find_warnings(const SyntaxTree *tree, Diagnostics *diagnostics);

/* Unreachable statements, and paths on which a function sets no result. `label_points` is a zeroed
 * number for each symbol. */
void warn_of_flow(const Routine *routine, int *label_points, Arena *scratch,
                  Diagnostics *diagnostics);

/* Variables that are read before they are set. `is_settled` is a zeroed flag for each symbol. */
void warn_of_unset_variables(const Routine *routine, bool *is_settled, Diagnostics *diagnostics);

/* Statements that do not mean what their layout suggests. */
void warn_of_layout(const Routine *routine, SourceLines lines, Diagnostics *diagnostics);

/* Value parameters that are set in vain. */
void warn_of_set_parameters(const Routine *routine, Arena *scratch, Diagnostics *diagnostics);

#endif
