/* Finding the shapes of if_shape.h, and the edits that bring them out. */
#include "opt/control/if_shape.h"

#include "opt/analysis/match.h"
#include "opt/edit/clone.h"

/* ---- Finding a shape ---- */

/* Edges belong to one side if nothing after them can tell them apart. */
static bool add_to_a_side(IfShape *shape, Edge *edge)
{
    for (int i = 0; i < 2; i++) {
        Side *side = &shape->sides[i];
        if (side->entry_count == 0 ||
            (side->entries[0]->to == edge->to && edges_agree(side->entries[0], edge))) {
            side->entries[side->entry_count++] = edge;
            return true;
        }
    }
    return false;
}

static bool find_sides(IfShape *shape)
{
    shape->sides[0] = shape->sides[1] = (Side){0};
    for (int i = 0; i < 2 * shape->test_count; i++) {
        Edge *edge = shape->tests[i / 2]->succs.items[i % 2];
        if (test_index(shape, edge->to) <= 0 && !add_to_a_side(shape, edge))
            return false;
    }
    return shape->sides[1].entry_count > 0;
}

/* The edge by which a side would reach the join, if its first block is an arm. Else NULL. */
static Edge *edge_after_arm(const Side *side)
{
    const Block *block = side->entries[0]->to;
    bool is_arm = block->preds.count == side->entry_count && block->last->op == OP_JUMP;
    return is_arm ? block->succs.items[0] : NULL;
}

/* Tries each side with and without an arm, until the two meet. */
static bool find_arms(Side *left, Side *right)
{
    for (int choice = 0; choice < 4; choice++) {
        left->exit = choice % 2 ? edge_after_arm(left) : left->entries[0];
        right->exit = choice / 2 ? edge_after_arm(right) : right->entries[0];
        if (left->exit && right->exit && left->exit->to == right->exit->to) {
            left->arm = choice % 2 ? left->exit->from : NULL;
            right->arm = choice / 2 ? right->exit->from : NULL;
            return true;
        }
    }
    return false;
}

static bool is_further_test(const IfShape *shape, const Block *block)
{
    if (block->last->op != OP_BRANCH || test_index(shape, block) >= 0)
        return false;
    for (int i = 0; i < block->preds.count; i++)
        if (test_index(shape, predecessor(block, i)) < 0)
            return false;
    return true;
}

static bool add_test(IfShape *shape)
{
    for (int i = 0; i < 2 * shape->test_count && shape->test_count < MAX_TESTS; i++) {
        Block *block = successor(shape->tests[i / 2], i % 2);
        if (is_further_test(shape, block)) {
            shape->tests[shape->test_count++] = block;
            return true;
        }
    }
    return false;
}

bool find_shape(Block *head, IfShape *shape)
{
    *shape = (IfShape){.tests = {head}, .test_count = 1};
    while (!find_sides(shape) || !find_arms(&shape->sides[0], &shape->sides[1]))
        if (!add_test(shape))
            return false;
    return true;
}

/* ---- Three-way comparisons ---- */

/* The outcomes of comparing x with y, as a set. */
enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4
};

/* Those for which the edge is taken; none unless its branch compares just these two. */
static unsigned outcomes_along(const Edge *edge, const Value *x, const Value *y)
{
    static const unsigned outcomes[REL_COUNT] = {
        [REL_EQ] = EQUAL,        [REL_NE] = LESS | GREATER, [REL_LT] = LESS,
        [REL_LE] = LESS | EQUAL, [REL_GT] = GREATER,        [REL_GE] = GREATER | EQUAL,
    };
    const Quad *test = edge->from->last;
    if (operand(test, 0) == x && operand(test, 1) == y)
        return outcomes[relation_along(edge)];
    if (operand(test, 0) == y && operand(test, 1) == x)
        return outcomes[relation_swapped(relation_along(edge))];
    return 0;
}

/* Reals have a fourth outcome, for NaN. */
bool find_three_way(Block *head, ThreeWay *ways)
{
    const Value *x = operand(head->last, 0), *y = operand(head->last, 1);
    for (int i = 0; i < 4 && x->type != TYPE_REAL; i++) {
        const Block *next = successor(head, 1 - i / 2);
        if (next->preds.count != 1 || next->first->op != OP_BRANCH)
            continue;
        *ways = (ThreeWay){head->succs.items[i / 2], next->succs.items[i % 2],
                           next->succs.items[1 - i % 2]};
        unsigned first = outcomes_along(ways->first, x, y);
        if ((first == LESS || first == GREATER) &&
            (outcomes_along(ways->equal, x, y) & ~first) == EQUAL)
            return find_arms(&(Side){{ways->first}, .entry_count = 1},
                             &(Side){{ways->opposite}, .entry_count = 1});
    }
    return false;
}

/* Makes the branch take `edge` when its operands, x and y, are so related. */
static void take_edge_if(const Edge *edge, Value *x, Relation relation, Value *y)
{
    Quad *test = edge->from->last;
    test->relation = edge == edge->from->succs.items[0] ? relation : relation_negated(relation);
    quad_set_arg(test, 0, x);
    quad_set_arg(test, 1, y);
}

/* The two edges exchange their targets. Each first gets a block of its own, which keeps what it
 * brings to the phis; the second test computes nothing, so all of that is known at the head. */
Block *test_equality_first(const ThreeWay *ways)
{
    const Quad *test = ways->first->from->last;
    Value *x = arg(test, 0), *y = arg(test, 1);
    Relation relation = relation_along(ways->first);
    Block *if_first = edge_split(ways->first), *if_equal = edge_split(ways->equal);
    edge_redirect(ways->first, if_equal);
    edge_redirect(ways->equal, if_first);
    take_edge_if(ways->first, x, REL_EQ, y);
    take_edge_if(ways->equal, x, relation, y);
    EdgeCounts counts = ways->first->counts;
    ways->first->counts = ways->equal->counts;
    ways->equal->counts = counts;
    if (successor(if_first, 0)->preds.count == 1)
        block_absorb_successor(if_first);
    return ways->equal->from;
}

/* ---- Arms of one's own ---- */

/* An arm dominates no other block, so only the join's phis read what it sets. */
Block *separate_last_test(const IfShape *shape, Arena *arena)
{
    Block *test = shape->tests[shape->test_count - 1];
    for (int i = 0; i < 2; i++) {
        Edge *edge = test->succs.items[i];
        Block *arm = edge->to;
        if (arm == shape_join(shape) || arm->preds.count == 1)
            continue;
        Clone clone = {.arena = arena, .function = test->function};
        for (const Quad *phi = arm->first; phi->op == OP_PHI; phi = phi->next)
            clone_replace(&clone, phi->result, arg(phi, edge->index));
        clone_blocks(&clone, &arm, 1, test);
        edge_redirect(edge, cloned_block(&clone, arm));
    }
    return test;
}
