/* Simplification of the control-flow graph.
 *
 *     1: <, a, b, 3                 1: >=, a, b, 9
 *     2: jump, -, -, 5       =>     2: +, n, 1, n
 *     3: +, n, 1, n                 ...
 *     ...
 *     5: jump, -, -, 9
 *
 * Edges go past empty blocks, a branch whose edges agree becomes a jump, and a block joins its only
 * predecessor. Then the blocks are put in reading order, and conditions are inverted so that
 * control falls into the next block. */
#include "opt/analysis/block_order.h"
#include "opt/analysis/match.h"
#include "opt/passes.h"

/* The block does nothing but jump, and its phis serve only to feed those of its successor. */
static bool only_forwards(const Block *block)
{
    if (block->last->op != OP_JUMP || (block->last->prev && block->last->prev->op != OP_PHI))
        return false;
    const Edge *out = block->succs.items[0];
    for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        for (const Use *use = phi->result->uses; use; use = use->next)
            if (use->quad->op != OP_PHI || use->quad->block != out->to || use_block(use) != block)
                return false;
    return true;
}

/* Leads the edge to the successor of its target, with what that would have passed to the phis. */
static void skip_target(Edge *edge, Arena *arena)
{
    const Edge *onward = edge->to->succs.items[0];
    ValueVec passed = {0};
    for (const Quad *phi = onward->to->first; phi->op == OP_PHI; phi = phi->next) {
        Value *value = arg(phi, onward->index);
        VEC_PUSH(arena, &passed, is_set_in(value, edge->to) ? arg(value->def, edge->index) : value);
    }
    edge_redirect(edge, onward->to);
    Quad *phi = onward->to->first;
    for (int i = 0; i < passed.count; i++, phi = phi->next)
        quad_set_arg(phi, edge->index, passed.items[i]);
}

static void bypass_if_empty(PassContext *context, Block *block)
{
    if (block->preds.count == 0 || !only_forwards(block) ||
        !may_change(context, block->last, "jumps to this jump go straight to its target"))
        return;
    while (block->preds.count > 0)
        skip_target(VEC_LAST(&block->preds), context->arena);
    block_remove(block);
}

static void drop_needless_test(PassContext *context, Block *block)
{
    EdgeVec edges = block->succs;
    if (block->last->op != OP_BRANCH && block->last->op != OP_SWITCH)
        return;
    for (int i = 1; i < edges.count; i++)
        if (edges.items[i]->to != edges.items[0]->to ||
            !edges_agree(edges.items[i], edges.items[0]))
            return;
    if (!may_change(context, block->last, "every outcome of this test leads to the same place"))
        return;
    edge_make_only(edges.items[0]);
}

/* Goes backwards, so that a nest of empty `if`s collapses at once. The start of a cycle stays
 * even if it is empty: it may be an endless loop, or all that keeps two nested loops apart. */
static void remove_empty_blocks(PassContext *context, const BlockOrder *order)
{
    for (int i = order->blocks.count - 1; i >= 0; i--) {
        Block *block = order->blocks.items[i];
        drop_needless_test(context, block);
        if (!order->starts_cycle[block->id])
            bypass_if_empty(context, block);
    }
}

/* Goes forwards, so that no quadruple is moved twice. */
static void straighten(PassContext *context, const BlockOrder *order)
{
    for (int i = 0; i < order->blocks.count; i++) {
        Block *block = order->blocks.items[i];
        while (block->function && block->last->op == OP_JUMP &&
               successor(block, 0)->preds.count == 1 &&
               may_change(context, block->last, "only this jump leads there: the blocks join"))
            block_absorb_successor(block);
    }
}

/* By block id: how many of the edges into it lead forwards. */
static int *count_forward_edges(PassContext *context, const BlockOrder *order)
{
    int *counts = NEW_ARRAY(context->arena, int, context->function->block_count);
    for (const Block *block = context->function->entry; block; block = block->next)
        for (int i = 0; i < block->preds.count; i++)
            counts[block->id] += !edge_leads_back(order, block->preds.items[i]);
    return counts;
}

/* The present order, which is mostly the source's, except that a block waits for those that lead
 * to it. Only loops then jump upwards. */
static BlockVec reading_order(PassContext *context, const BlockOrder *order)
{
    Arena *arena = context->arena;
    int *awaited = count_forward_edges(context, order);
    bool *is_overdue = NEW_ARRAY(arena, bool, context->function->block_count);
    BlockVec placed = {0}, ready = {0};
    for (Block *next = context->function->entry; next; next = next->next) {
        is_overdue[next->id] = true;
        if (awaited[next->id] == 0)
            VEC_PUSH(arena, &ready, next);
        while (ready.count > 0) {
            Block *block = VEC_POP(&ready);
            VEC_PUSH(arena, &placed, block);
            for (int i = 0; i < block->succs.count; i++) {
                const Edge *edge = block->succs.items[i];
                if (!edge_leads_back(order, edge) && --awaited[edge->to->id] == 0 &&
                    is_overdue[edge->to->id])
                    VEC_PUSH(arena, &ready, edge->to);
            }
        }
    }
    return placed;
}

static void arrange_blocks(PassContext *context, const BlockOrder *order)
{
    BlockVec blocks = reading_order(context, order);
    for (int i = 1; i < blocks.count; i++) {
        Block *block = blocks.items[i], *above = blocks.items[i - 1];
        if (block->prev != above &&
            may_change(context, block->first, "this block moves up, into reading order"))
            block_move_after(block, above);
    }
}

/* A branch jumps when its condition holds, so the next block should be on the other edge. */
static void invert_to_fall_through(PassContext *context, Block *block)
{
    Quad *branch = block->last;
    if (branch->op != OP_BRANCH || successor(block, 0) != block->next ||
        successor(block, 1) == block->next ||
        !relation_can_negate(branch->relation, branch->type) ||
        !may_change(context, branch, "the condition is inverted, to fall into the next block"))
        return;
    branch->relation = relation_negated(branch->relation);
    branch_swap_edges(block);
}

void pass_simplify_cfg(PassContext *context)
{
    /* None of these changes turns a forward edge into one that leads back, so one order serves. */
    BlockOrder order = block_order_find(context->function, context->arena);
    remove_empty_blocks(context, &order);
    straighten(context, &order);
    arrange_blocks(context, &order);
    for (Block *block = context->function->entry; block; block = block->next)
        invert_to_fall_through(context, block);
}
