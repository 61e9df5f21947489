/* What one branch's outcome says about another's: after `a < b`, the test `a >= b` is false and
 * `b <> a` true; after `x = 3`, `x > 0` is true. */
#ifndef OPT_ANALYSIS_IMPLICATION_H
#define OPT_ANALYSIS_IMPLICATION_H

#include "ir/ir.h"

/* A set of the ways in which two values can stand to each other. */
typedef unsigned Orders;

enum {
    ORDER_LESS = 1,
    ORDER_EQUAL = 2,
    ORDER_GREATER = 4,
    ORDER_NONE = 8, /* one of two reals is NaN */
};

/* Those for which `x relation y` holds. */
Orders orders_of(Relation relation);

/* The ways in which x can stand to y once control has taken `edge`. */
Orders orders_after(const Edge *edge, Value *x, Value *y);

#endif
