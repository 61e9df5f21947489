/* Editing the control-flow graph. Every function here keeps the operands of phis in step with
 * the edges, in constant time for each phi. */
#ifndef IR_CFG_H
#define IR_CFG_H

#include "ir/ir.h"

static inline Block *successor(const Block *block, int index)
{
    return block->succs.items[index]->to;
}

static inline Block *predecessor(const Block *block, int index)
{
    return block->preds.items[index]->from;
}

/* The first quadruple that is not a phi. */
Quad *block_body(const Block *block);

/* An empty block, printed after `after`, or last if that is NULL. */
Block *block_new(Function *function, Block *after);

/* Changes only the order of printing. */
void block_move_after(Block *block, Block *after);

/* Adds a last outgoing edge. Each phi of `to` gets a null operand, which the caller must set. */
Edge *edge_add(Block *from, Block *to);

/* Makes the edge lead to `to`. As with edge_add, the phis there get a null operand. In the old
 * target the last incoming edge takes over its index. */
void edge_redirect(Edge *edge, Block *to);

/* Makes `edge` bring the phis of their common target what `model` brings them. */
void edge_copy_phi_args(Edge *edge, const Edge *model);

/* Puts a block with only a jump on the edge, which then leads to that block. */
Block *edge_split(Edge *edge);

/* An edge from a block with several successors to one with several predecessors. */
static inline bool edge_is_critical(const Edge *edge)
{
    return edge->from->succs.count > 1 && edge->to->preds.count > 1;
}

/* Leads `edges`, which share a target, through one new block, with phis where they need them.
 * `edges` must not be the target's own `preds`. */
Block *edges_join(EdgeVec edges);

/* If the terminator is a branch on the result of an OP_SUPPORTS, in SSA form: the index of the edge
 * that it takes where the processor has those vectors. Otherwise -1. */
int edge_with_vectors(const Quad *branch);

/* Removes the terminator and the outgoing edges. */
void block_remove_terminator(Block *block);

/* Replaces the terminator of the edge's source by a jump along that edge. */
void edge_make_only(Edge *edge);

/* Exchanges the two edges of a branch. The caller negates the condition. */
void branch_swap_edges(Block *block);

/* Moves `quad`, which is no phi, and all after it to a new block, which the old one jumps to. */
Block *block_split_before(Quad *quad);

/* Joins to `block` its only successor, of which it is the only predecessor. */
void block_absorb_successor(Block *block);

/* Removes a block with its quadruples and outgoing edges. It keeps its `next`. */
void block_remove(Block *block);

/* The blocks that can be reached, each before its successors, back edges apart. */
BlockVec reverse_postorder(const Function *function, Arena *arena);

/* Returns whether there were any. */
bool remove_unreachable_blocks(Function *function, Arena *scratch);

#endif
