/* The shapes that if-conversion can flatten, and how each quadruple in them can be made harmless
 * when its arm is not taken.
 *
 *        head            head            head
 *        /  \            |   \           |   \
 *     arm    arm         |   arm         |   test       `and` and `or` make further tests,
 *        \  /            |   /           |   /  \       which all lead to the same two sides
 *        join            join            arm     arm
 *                                           \    /
 *                                            join
 */
#ifndef OPT_CONTROL_IF_CONVERT_SHAPE_H
#define OPT_CONTROL_IF_CONVERT_SHAPE_H

#include "opt/analysis/speculation.h"

enum {
    MAX_ARM_QUADS = 24,
    MAX_TESTS = 4
};

typedef struct {
    Edge *entries[MAX_TESTS + 1]; /* from the tests */
    int entry_count;
    Block *arm;    /* NULL if the entries lead straight to the join */
    Edge *arrival; /* at the join, which may have other predecessors too */
} Side;

typedef struct {
    const Aliases *aliases;
    Block *tests[MAX_TESTS]; /* the head first, and each after those that lead to it */
    int test_count;
    Side sides[2];
    /* Two like accesses that end the arms, or NULLs. One access, at a selected address, will do for
     * both. If they are loads, only `twin_phi` reads them. */
    Quad *twins[2], *twin_phi;
} IfShape;

/* The smallest shape that begins with the branch of `head`. */
bool find_shape(Block *head, const Aliases *aliases, IfShape *shape);

static inline Block *shape_head(const IfShape *shape)
{
    return shape->tests[0];
}

static inline Block *shape_join(const IfShape *shape)
{
    return shape->sides[0].arrival->to;
}

/* Its place among the tests, or -1. */
int test_index(const IfShape *shape, const Block *block);

/* What a phi of the join gets from one side. */
static inline Value *side_value(const IfShape *shape, const Quad *phi, int side)
{
    return arg(phi, shape->sides[side].arrival->index);
}

typedef enum {
    GUARD_NONE,      /* it can run as it is */
    GUARD_OLD_VALUE, /* a store that writes back what was there: PCL has only one thread */
    GUARD_OPERANDS,  /* an access goes to a spare cell instead; a check gets operands that pass */
    GUARD_SHARED,    /* it is one of the twin accesses */
    GUARD_IMPOSSIBLE,
} GuardKind;

GuardKind guard_needed(const IfShape *shape, const Quad *quad);

/* What the access's place holds at the head's test, if a load or store just before it tells; else
 * NULL. */
Value *value_before_test(const IfShape *shape, const Quad *access);

/* Whether the second operand of a bounds check is known to exceed 0, so that index 0 passes. */
bool length_is_positive(const IfShape *shape, const Quad *check);

#endif
