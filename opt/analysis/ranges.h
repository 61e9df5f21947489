/* Range analysis: between which constants each integer of a function in SSA form lies, and how two
 * integers compare.
 *
 * The answers stay true while a pass replaces or removes quadruples and adds new ones. They are
 * about the place asked for: code that relies on one must not be moved above that place unless it
 * is harmless there. */
#ifndef OPT_ANALYSIS_RANGES_H
#define OPT_ANALYSIS_RANGES_H

#include "opt/analysis/facts.h"
#include "opt/analysis/range_arithmetic.h"

typedef struct {
    const Facts *facts;
    Range *of_value; /* by value id: what it can be where it is set */
} Ranges;

Ranges *ranges_find(const Function *function, Arena *arena);

/* What an integer can be just before `at`. Never empty. */
Range range_at(const Ranges *ranges, Value *value, const Quad *at);

/* The same at a point. Empty if the point cannot be reached. */
Range range_at_point(const Ranges *ranges, Value *value, Point point);

/* Whether `x relation y` is certain just before `at`. This also reasons with symbolic bounds, such
 * as `i < n`: see ranges_prove.c. */
bool ranges_prove(const Ranges *ranges, Value *x, Relation relation, Value *y, const Quad *at);

#endif
