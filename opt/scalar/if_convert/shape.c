/* Recognising triangles and diamonds, and what may run in them without its condition. */
#include "opt/scalar/if_convert/shape.h"

#include "ir/cfg.h"
#include "opt/scalar/match.h"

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

/* The edge by which a side would reach the join, if its first block is an arm. Else NULL. */
static Edge *edge_after_arm(const IfShape *shape, int side)
{
    const Block *block = successor(shape_last_test(shape)->block, side);
    int entries = shape->second && side == shape->shared_side ? 2 : 1;
    bool is_arm = block->preds.count == entries && block->last->op == OP_JUMP &&
                  block != shape->head && is_short(block);
    return is_arm ? block->succs.items[0] : NULL;
}

/* Tries each side with and without an arm, until the two meet. */
static bool find_arms(IfShape *shape)
{
    EdgeVec sides = shape_last_test(shape)->block->succs;
    Edge *ways[2][2] = {{sides.items[0], edge_after_arm(shape, 0)},
                        {sides.items[1], edge_after_arm(shape, 1)}};
    for (int choice = 0; choice < 4; choice++) {
        Edge *first = ways[0][choice % 2], *second = ways[1][choice / 2];
        if (first && second && first->to == second->to) {
            shape->arrivals[0] = first;
            shape->arrivals[1] = second;
            shape->arms[0] = choice % 2 ? first->from : NULL;
            shape->arms[1] = choice / 2 ? second->from : NULL;
            return true;
        }
    }
    return false;
}

bool find_simple_shape(Block *head, IfShape *shape)
{
    *shape = (IfShape){.head = head};
    return head->last->op == OP_BRANCH && find_arms(shape);
}

bool find_shape_with_second_test(Block *head, IfShape *shape)
{
    for (int way = 0; head->last->op == OP_BRANCH && way < 2; way++) {
        Block *second = successor(head, way);
        const Edge *shortcut = head->succs.items[1 - way];
        if (second->preds.count != 1 || second->last->op != OP_BRANCH || !is_short(second))
            continue;
        for (int side = 0; side < 2; side++) {
            const Edge *shared = second->succs.items[side];
            *shape = (IfShape){.head = head, .second = second, .shared_side = side};
            if (shared->to == shortcut->to && edges_agree(shared, shortcut) && find_arms(shape))
                return true;
        }
    }
    return false;
}

/* The quadruple that has always just run before this one, or NULL. */
static const Quad *step_back(const Quad *quad)
{
    if (quad->prev)
        return quad->prev;
    return quad->block->preds.count == 1 ? predecessor(quad->block, 0)->last : NULL;
}

const Quad *earlier_access(const IfShape *shape, const Quad *access, bool *is_current)
{
    *is_current = true;
    const Quad *quad = shape->head->last;
    for (int i = 0; quad && i < MAX_LOOK_BACK; i++, quad = step_back(quad)) {
        if (quad->op == OP_CALL || quad->op == OP_DISPOSE) /* the cell may be gone */
            return NULL;
        if ((quad->op == OP_LOAD || quad->op == OP_STORE) && quad->type == access->type &&
            quad->size == access->size && operand(quad, 0) == operand(access, 0))
            return quad;
        *is_current &= !op_is(quad->op, OP_WRITES);
    }
    return NULL;
}

bool length_is_positive(const IfShape *shape, const Quad *check)
{
    const Value *length = operand(check, 1);
    if (is_constant(length))
        return length->constant.integer > 0;
    const Quad *quad = shape->head->last;
    for (int i = 0; quad && i < MAX_LOOK_BACK; i++, quad = step_back(quad))
        if (quad->op == OP_CHECK_BOUNDS && operand(quad, 1) == length)
            return true;
    return false;
}

static bool cell_exists(const IfShape *shape, const Quad *access)
{
    const Value *address = operand(access, 0);
    bool is_current;
    return (address->kind == VALUE_ADDRESS && access->size <= address->object->size) ||
           earlier_access(shape, access, &is_current);
}

GuardKind guard_needed(const IfShape *shape, const Quad *quad)
{
    switch (quad->op) {
    case OP_LOAD:
        if (cell_exists(shape, quad))
            return GUARD_NONE;
        /* The spare cell holds any bits, which are a number but perhaps no boolean or pointer. */
        return quad->type == TYPE_INTEGER || quad->type == TYPE_REAL || quad->type == TYPE_CHAR
                   ? GUARD_OPERANDS
                   : GUARD_IMPOSSIBLE;
    case OP_STORE:
        return cell_exists(shape, quad) ? GUARD_OLD_VALUE : GUARD_OPERANDS;
    case OP_CHECK_BOUNDS:
        return GUARD_OPERANDS;
    default:
        return quad_is_pure(quad) ? GUARD_NONE : GUARD_IMPOSSIBLE;
    }
}
