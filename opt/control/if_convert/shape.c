/* Recognising triangles and diamonds, and what may run in them without its condition. */
#include "opt/control/if_convert/shape.h"

#include "ir/cfg.h"
#include "opt/analysis/match.h"

/* How many quadruples before the test are searched for an access or a check. */
enum {
    MAX_LOOK_BACK = 48
};

static bool is_short(const Block *block)
{
    int count = 0;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next)
        if (quad->op == OP_PHI || ++count > MAX_ARM_QUADS)
            return false;
    return true;
}

int test_index(const IfShape *shape, const Block *block)
{
    for (int i = 0; i < shape->test_count; i++)
        if (shape->tests[i] == block)
            return i;
    return -1;
}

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
    bool is_arm =
        block->preds.count == side->entry_count && block->last->op == OP_JUMP && is_short(block);
    return is_arm ? block->succs.items[0] : NULL;
}

/* Tries each side with and without an arm, until the two meet. */
static bool find_arms(Side *left, Side *right)
{
    for (int choice = 0; choice < 4; choice++) {
        left->arrival = choice % 2 ? edge_after_arm(left) : left->entries[0];
        right->arrival = choice / 2 ? edge_after_arm(right) : right->entries[0];
        if (left->arrival && right->arrival && left->arrival->to == right->arrival->to) {
            left->arm = choice % 2 ? left->arrival->from : NULL;
            right->arm = choice / 2 ? right->arrival->from : NULL;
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
    return is_short(block);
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

static bool is_safe_before_test(const IfShape *shape, const Quad *access)
{
    Location location = location_of(shape->aliases, access);
    return can_speculate(shape->aliases, &location, shape_head(shape)->last);
}

static Quad *final_access(const Block *arm)
{
    Quad *quad = arm ? arm->last->prev : NULL;
    while (quad && quad_is_pure(quad))
        quad = quad->prev;
    return quad && (quad->op == OP_LOAD || quad->op == OP_STORE) ? quad : NULL;
}

static Quad *only_reader(const Quad *load)
{
    return has_one_use(load->result) ? load->result->uses->quad : NULL;
}

static void find_twins(IfShape *shape)
{
    Quad *left = final_access(shape->sides[0].arm), *right = final_access(shape->sides[1].arm);
    if (!left || !right || !quad_same_operator(left, right))
        return;
    if (left->op == OP_LOAD) {
        Quad *phi = only_reader(left);
        if (!phi || phi != only_reader(right) || phi->op != OP_PHI ||
            (is_safe_before_test(shape, left) && is_safe_before_test(shape, right)))
            return;
        shape->twin_phi = phi;
    }
    shape->twins[0] = left;
    shape->twins[1] = right;
}

bool find_shape(Block *head, const Aliases *aliases, IfShape *shape)
{
    if (head->last->op != OP_BRANCH)
        return false;
    *shape = (IfShape){aliases, .tests = {head}, .test_count = 1};
    while (!find_sides(shape) || !find_arms(&shape->sides[0], &shape->sides[1]))
        if (!add_test(shape))
            return false;
    find_twins(shape);
    return true;
}

/* The quadruple that has always just run before this one, or NULL. */
static const Quad *step_back(const Quad *quad)
{
    if (quad->prev)
        return quad->prev;
    return quad->block->preds.count == 1 ? predecessor(quad->block, 0)->last : NULL;
}

Value *value_before_test(const IfShape *shape, const Quad *access)
{
    const Quad *quad = shape_head(shape)->last;
    for (int i = 0; quad && i < MAX_LOOK_BACK; i++, quad = step_back(quad)) {
        if ((quad->op == OP_LOAD || quad->op == OP_STORE) && quad->type == access->type &&
            quad->size == access->size && operand(quad, 0) == operand(access, 0))
            return quad->op == OP_LOAD ? quad->result : arg(quad, 1);
        if (op_is(quad->op, OP_WRITES | OP_CALLS))
            return NULL;
    }
    return NULL;
}

bool length_is_positive(const IfShape *shape, const Quad *check)
{
    const Value *length = operand(check, 1);
    if (is_constant(length))
        return length->constant.integer > 0;
    const Param *param = param_of(check->block->function, length);
    if (param && param->range.least > 0)
        return true;
    const Quad *quad = shape_head(shape)->last;
    for (int i = 0; quad && i < MAX_LOOK_BACK; i++, quad = step_back(quad))
        if (quad->op == OP_CHECK_BOUNDS && operand(quad, 1) == length)
            return true;
    return false;
}

/* The arm of side 0 runs first. If it was the one taken, it has passed this very check. */
static bool repeats_other_arm(const IfShape *shape, const Quad *check)
{
    const Block *first = shape->sides[0].arm;
    if (!first || check->block != shape->sides[1].arm)
        return false;
    for (const Quad *quad = first->first; quad; quad = quad->next)
        if (quad->op == OP_CHECK_BOUNDS && operand(quad, 0) == operand(check, 0) &&
            operand(quad, 1) == operand(check, 1))
            return true;
    return false;
}

GuardKind guard_needed(const IfShape *shape, const Quad *quad)
{
    if (quad == shape->twins[0] || quad == shape->twins[1])
        return GUARD_SHARED;
    if (quad_needs_vectors(quad))
        return GUARD_IMPOSSIBLE;
    switch (quad->op) {
    case OP_LOAD:
        if (is_safe_before_test(shape, quad))
            return GUARD_NONE;
        /* The spare cell holds any bits, which are a number but perhaps no boolean or pointer. */
        return quad->type == TYPE_INTEGER || quad->type == TYPE_REAL || quad->type == TYPE_CHAR
                   ? GUARD_OPERANDS
                   : GUARD_IMPOSSIBLE;
    case OP_STORE:
        return is_safe_before_test(shape, quad) ? GUARD_OLD_VALUE : GUARD_OPERANDS;
    case OP_CHECK_BOUNDS:
        return repeats_other_arm(shape, quad) ? GUARD_NONE : GUARD_OPERANDS;
    default:
        return quad_is_pure(quad) ? GUARD_NONE : GUARD_IMPOSSIBLE;
    }
}
