/* Arithmetic on ranges of integers. All reasoning about wraparound is here.
 *
 * A result that may wrap is "any integer". What the integers are is a parameter, `all`: the
 * compiler passes FULL_RANGE, and the tests a few bits' worth, so that they can try every case. */
#ifndef OPT_ANALYSIS_RANGE_ARITHMETIC_H
#define OPT_ANALYSIS_RANGE_ARITHMETIC_H

#include "ir/ir.h"

/* No value at all, as in code that never runs. */
#define EMPTY_RANGE ((Range){INT64_MAX, INT64_MIN})

static inline bool range_is_empty(Range range)
{
    return range.least > range.most;
}

static inline bool range_within(Range inner, Range outer)
{
    return outer.least <= inner.least && inner.most <= outer.most;
}

static inline Range range_union(Range a, Range b)
{
    return (Range){MIN(a.least, b.least), MAX(a.most, b.most)};
}

static inline Range range_intersection(Range a, Range b)
{
    Range both = {MAX(a.least, b.least), MIN(a.most, b.most)};
    return range_is_empty(both) ? EMPTY_RANGE : both;
}

/* What an operator on integers can give. A unary one ignores y. */
Range range_apply(Opcode op, Range x, Range y, Range all);

/* Whether +, -, * or neg gives the true result for all operands in the ranges. */
bool range_never_wraps(Opcode op, Range x, Range y, Range all);

/* The part of x for which `x relation y` can hold. */
Range range_where(Range x, Relation relation, Range y);

#endif
