/* Carries, which vectors guess and then check. */
#ifndef OPT_VECTOR_CARRY_H
#define OPT_VECTOR_CARRY_H

#include "opt/vector/emit.h"

/* The rounds of guessing that a phi of the header needs, or 0 if it does not look like a carry. */
int carry_rounds(const VectorPlan *plan, const Quad *phi);

/* For each lane, a guess at the carry that comes into it. */
Value *guess_carries(Part *part, const Recurrence *carry);

#endif
