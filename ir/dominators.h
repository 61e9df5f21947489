/* Dominators. Block a dominates block b if every path from the entry to b passes through a.
 *
 * Like every analysis, this is a snapshot: it knows nothing of blocks and edges made later. */
#ifndef IR_DOMINATORS_H
#define IR_DOMINATORS_H

#include "ir/ir.h"

typedef struct {
    Block *parent; /* the immediate dominator; NULL for the entry */
    Block *first_child, *next_sibling;
    int depth;
    int first, last; /* the block's subtree, as a range of `preorder`; -1 if it is unreachable */
} DomNode;

typedef struct Dominators {
    DomNode *nodes; /* by block id */
    /* The tree from the top, siblings in reverse postorder. Loop over it to visit each
     * definition before its uses, phis apart. */
    BlockVec preorder;
    BlockVec reverse_postorder;
} Dominators;

Dominators *dominators_find(const Function *function, Arena *arena);

/* A block dominates itself. */
static inline bool dominates(const Dominators *dominators, const Block *a, const Block *b)
{
    const DomNode *above = &dominators->nodes[a->id];
    int place = dominators->nodes[b->id].first;
    return above->first <= place && place <= above->last;
}

static inline Block *immediate_dominator(const Dominators *dominators, const Block *block)
{
    return dominators->nodes[block->id].parent;
}

#endif
