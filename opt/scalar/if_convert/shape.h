/* The shapes that if-conversion can flatten, and how each quadruple in them can be made harmless
 * when its arm is not taken.
 *
 *        head            head            head
 *        /  \            |   \           |   \
 *     arm    arm         |   arm         |   second       `if a and b`, `if a or b`
 *        \  /            |   /           |   /   \
 *        join            join            arm      arm     either arm may be missing
 *                                           \     /
 *                                            join
 */
#ifndef OPT_SCALAR_IF_CONVERT_SHAPE_H
#define OPT_SCALAR_IF_CONVERT_SHAPE_H

#include "ir/ir.h"

enum {
    MAX_ARM_QUADS = 24
};

/* Side 0 is where the last test holds, and side 1 where it does not. */
typedef struct {
    Block *head;
    Block *second;     /* the block of a second test, or NULL */
    int shared_side;   /* with a second test: the side that the head can also reach directly */
    Block *arms[2];    /* NULL where the test leads straight to the join */
    Edge *arrivals[2]; /* at the join, which may have other predecessors too */
} IfShape;

bool find_simple_shape(Block *head, IfShape *shape);
bool find_shape_with_second_test(Block *head, IfShape *shape);

static inline Block *shape_join(const IfShape *shape)
{
    return shape->arrivals[0]->to;
}

static inline Quad *shape_last_test(const IfShape *shape)
{
    return (shape->second ? shape->second : shape->head)->last;
}

/* What a phi of the join gets from one side. */
static inline Value *side_value(const IfShape *shape, const Quad *phi, int side)
{
    return arg(phi, shape->arrivals[side]->index);
}

typedef enum {
    GUARD_NONE,      /* it can run as it is */
    GUARD_OLD_VALUE, /* a store that writes back what was there: PCL has only one thread */
    GUARD_OPERANDS,  /* an access goes to a spare cell instead; a check gets operands that pass */
    GUARD_IMPOSSIBLE,
} GuardKind;

GuardKind guard_needed(const IfShape *shape, const Quad *quad);

/* The load or store of the same cell that has certainly run just before the head's test, or NULL.
 * `is_current` tells whether nothing has been written since. */
const Quad *earlier_access(const IfShape *shape, const Quad *access, bool *is_current);

/* Whether the second operand of a bounds check is known to exceed 0, so that index 0 passes. */
bool length_is_positive(const IfShape *shape, const Quad *check);

#endif
