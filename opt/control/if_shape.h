/* The shapes of an `if` that if-convert takes.
 *
 *        head            head            head
 *        /  \            |   \           |   \
 *     arm    arm         |   arm         |   test       `and` and `or` make further tests,
 *        \  /            |   /           |   /  \       which all lead to the same two sides
 *        join            join            arm     arm
 *                                           \    /
 *                                            join
 */
#ifndef OPT_CONTROL_IF_SHAPE_H
#define OPT_CONTROL_IF_SHAPE_H

#include "ir/cfg.h"

enum {
    MAX_TESTS = 4
};

typedef struct {
    Edge *entries[MAX_TESTS + 1]; /* from the tests */
    int entry_count;
    Block *arm; /* NULL if the entries lead straight to the join */
    Edge *exit; /* into the join, which may have other predecessors too */
} Side;

typedef struct {
    Block *tests[MAX_TESTS]; /* the head first, and each after those that lead to it */
    int test_count;
    Side sides[2];
    /* Two like accesses that end the arms, or NULLs. One access, at a selected address, will do for
     * both. If they are loads, only `twin_phi` reads them. */
    Quad *twins[2], *twin_phi;
} IfShape;

static inline Block *shape_head(const IfShape *shape)
{
    return shape->tests[0];
}

static inline Block *shape_join(const IfShape *shape)
{
    return shape->sides[0].exit->to;
}

/* What a phi of the join gets from one side. */
static inline Value *side_value(const IfShape *shape, const Quad *phi, int side)
{
    return arg(phi, shape->sides[side].exit->index);
}

/* The block's place among the tests, or -1. */
static inline int test_index(const IfShape *shape, const Block *block)
{
    for (int i = 0; i < shape->test_count; i++)
        if (shape->tests[i] == block)
            return i;
    return -1;
}

/* The smallest shape that begins with the branch of `head`. */
bool find_shape(Block *head, IfShape *shape);

/* ---- Edits that bring out a shape ---- */

/* The edges of a comparison's three outcomes. `first` and `opposite` are for < and >. */
typedef struct {
    Edge *first, *opposite, *equal; /* the first from the head, the others from the next block */
} ThreeWay;

/* Whether the branch of `head` and the next one tell <, = and > apart, with the test for = not the
 * first, and the arms for < and > meet again. */
bool find_three_way(Block *head, ThreeWay *ways);

/* Moves the test for equality to the head:
 *
 *     if k < x then A                  if k = x then C
 *     else if k > x then B      =>     else if k < x then A
 *     else C                           else B
 *
 * Returns the block of the second test, which now begins a shape. */
Block *test_equality_first(const ThreeWay *ways);

/* Gives the last test copies of the arms that it shares with the others, so that it begins a shape
 * by itself. Returns its block. */
Block *separate_last_test(const IfShape *shape, Arena *arena);

#endif
