/* Reverse postorder with each block's place in it. */
#include "opt/analysis/block_order.h"

#include "ir/cfg.h"

BlockOrder block_order_find(const Function *function, Arena *arena)
{
    BlockOrder order = {
        .blocks = reverse_postorder(function, arena),
        .starts_cycle = NEW_ARRAY(arena, bool, function->block_count),
        .place = NEW_ARRAY(arena, int, function->block_count),
    };
    for (int i = 0; i < order.blocks.count; i++)
        order.place[order.blocks.items[i]->id] = i;
    for (int i = 0; i < order.blocks.count; i++) {
        EdgeVec edges = order.blocks.items[i]->succs;
        for (int j = 0; j < edges.count; j++)
            if (edge_leads_back(&order, edges.items[j]))
                order.starts_cycle[edges.items[j]->to->id] = true;
    }
    return order;
}
