/* Nested minima or maxima of integers, which if-conversion leaves as comparisons and selects.
 *
 *     min(min(left + 1, above), diagonal)   =>   min(min(diagonal, above), left + 1)
 *
 * If `left` is the previous iteration's result, each iteration now waits for one choice, not two.
 */
#ifndef OPT_SCALAR_EXTREMES_H
#define OPT_SCALAR_EXTREMES_H

#include "opt/pass.h"
#include "opt/scalar/recurrences.h"

/* The outer selects of such pairs, inner ones before those that read them. */
QuadVec nested_extremes_find(PassContext *context);

void take_carried_operand_last(PassContext *context, Recurrences *recurrences, Quad *outer);

#endif
