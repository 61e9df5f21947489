/* Reverse postorder with each block's place in it: enough to tell where cycles begin, and much
 * cheaper than finding loops. */
#ifndef OPT_ANALYSIS_BLOCK_ORDER_H
#define OPT_ANALYSIS_BLOCK_ORDER_H

#include "ir/ir.h"

typedef struct {
    BlockVec blocks;
    /* By block id: an edge leads back to the block. Every cycle passes through such a block. */
    bool *starts_cycle;
    int *place; /* by block id: the index in `blocks` */
} BlockOrder;

BlockOrder block_order_find(const Function *function, Arena *arena);

static inline bool edge_leads_back(const BlockOrder *order, const Edge *edge)
{
    return order->place[edge->to->id] <= order->place[edge->from->id];
}

#endif
