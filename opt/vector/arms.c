/* The arms of nested `if`s mostly meet in one block, with one phi for them all. That hides what an
 * inner `if` does to a recurrence:
 *
 *     if a[i] = b[j] then x := d + 1 else if up > x then x := up           a maximum
 *     if c = ' ' then inWord := false else if not inWord then ... inWord := true       always true
 *
 * So such an inner `if` gets a block of its own for its two arms to meet in. The program does just
 * what it did, and simplify-cfg takes the block away again. */
#include "opt/vector/plan.h"

enum {
    MAX_ARMS = 6
};

/* What the phi gets along the edge. A boolean that the branch tests is known on either side. */
static Value *brought(const Quad *branch, const Quad *phi, const Edge *edge)
{
    Value *value = arg(phi, edge->index);
    if (branch->type != TYPE_BOOLEAN || value != arg(branch, 0) || !is_constant(arg(branch, 1)))
        return value;
    Relation relation = relation_along(side_of(branch, edge));
    if (relation != REL_EQ && relation != REL_NE)
        return value;
    return constant_boolean(phi->block->function->program,
                            (relation == REL_EQ) == arg(branch, 1)->constant.integer);
}

static bool is_worth_joining(const Quad *branch, const Edge *first, const Edge *second)
{
    for (const Quad *phi = first->to->first; phi->op == OP_PHI; phi = phi->next)
        if (arg(phi, first->index) == arg(branch, 0) &&
            (arg(phi, second->index) == arg(branch, 1) ||
             (phi->type == TYPE_BOOLEAN &&
              brought(branch, phi, first) == brought(branch, phi, second))))
            return true;
    return false;
}

static void join(Arena *arena, const Quad *branch, Edge *first, Edge *second)
{
    Block *merge = first->to;
    ValueVec values = {0};
    for (const Quad *phi = merge->first; phi->op == OP_PHI; phi = phi->next) {
        VEC_PUSH(arena, &values, brought(branch, phi, first));
        VEC_PUSH(arena, &values, brought(branch, phi, second));
    }
    Block *block = edge_split(first);
    edge_redirect(second, block);
    Value **pair = values.items;
    for (Quad *phi = merge->first; phi->op == OP_PHI; phi = phi->next, pair += 2) {
        Value *value = pair[0];
        if (pair[0] != pair[1]) {
            Quad *own = phi_new(block, phi->result->name, phi->type);
            quad_set_arg(own, 0, pair[0]);
            quad_set_arg(own, 1, pair[1]);
            value = own->result;
        }
        quad_set_arg(phi, block->succs.items[0]->index, value);
    }
}

static bool join_two_arms(Arena *arena, const Block *merge)
{
    for (int i = 0; i < merge->preds.count; i++) {
        Edge *first = merge->preds.items[i];
        bool is_arm = first->from->last->op == OP_JUMP && first->from->preds.count == 1;
        const Quad *branch = (is_arm ? predecessor(first->from, 0) : first->from)->last;
        for (int j = 0; branch->op == OP_BRANCH && j < merge->preds.count; j++) {
            Edge *second = merge->preds.items[j];
            if (j != i && side_of(branch, second) && is_worth_joining(branch, first, second)) {
                join(arena, branch, first, second);
                return true;
            }
        }
    }
    return false;
}

bool join_inner_arms(LoopWork *work)
{
    const Loop *loop = work->loop;
    bool has_changed = false;
    for (int i = 1; loop->height == 0 && i < loop->block_count; i++) {
        int arms = loop->blocks[i]->preds.count;
        if (arms > 2 && arms <= MAX_ARMS && !loop_is_cold(loop))
            has_changed |= join_two_arms(work->context->arena, loop->blocks[i]);
    }
    return has_changed;
}
