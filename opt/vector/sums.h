/* The vector forms of sums: plain ones, those of reals in order, and those under a modulus. */
#ifndef OPT_VECTOR_SUMS_H
#define OPT_VECTOR_SUMS_H

#include "opt/vector/emit.h"

/* What the lanes of a sum start from. */
Value *nothing_added(Part *part, Type type);

/* Whether the vector loop keeps the sum in a scalar, and not a part of it in each lane. */
bool sum_stays_scalar(const VectorPlan *plan, const Recurrence *sum);

/* The sum after a group, from `kept`, which is what it was before. */
Value *emit_next_sum(Part *part, const Recurrence *sum, Value *kept);

/* The lanes of a MODULAR_SUM that cannot be added out of order. */
Mask lanes_beyond_modular_sum(Part *part, const Recurrence *sum);

/* The scalar sum of `start` and all the lanes. */
Value *emit_total(Builder *builder, const Recurrence *sum, Value *start, Value *lanes);

#endif
