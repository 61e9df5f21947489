/* Into SSA form and out of it. Each does nothing to a function that is already as it should be. */
#ifndef IR_SSA_H
#define IR_SSA_H

#include "ir/ir.h"

/* Gives each assignment a variable of its own, with phis only where they are used. Copies stay.
 * Where the phis would outgrow the function, some variables are kept in slots instead. */
void ssa_construct(Function *function, Arena *scratch);

/* Makes versions share a variable where their lives do not overlap, and turns the phis that still
 * merge different variables into copies. */
void ssa_destruct(Function *function, Arena *scratch);

#endif
