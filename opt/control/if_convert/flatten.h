/* The transformation of if-conversion, apart from the question whether it pays. */
#ifndef OPT_CONTROL_IF_CONVERT_FLATTEN_H
#define OPT_CONTROL_IF_CONVERT_FLATTEN_H

#include "opt/control/if_convert/shape.h"

/* Moves all the shape's code into its head, which then jumps to the join. No quadruple may be
 * GUARD_IMPOSSIBLE. `spare_cells`, indexed by type, keeps the slots made for the function so far.
 */
void flatten_shape(const IfShape *shape, Object **spare_cells);

#endif
