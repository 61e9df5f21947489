/* A memo of the analyses that depend only on a function's blocks and edges.
 *
 * Most passes ask for dominators or loops, and few change the graph. While a function has a memo,
 * each of these analyses is computed once and then shared, until ir/cfg.c changes the graph and so
 * clears the memo. Passes need not know, except that they must not write to an analysis. */
#ifndef IR_GRAPH_MEMO_H
#define IR_GRAPH_MEMO_H

#include "ir/ir.h"

struct GraphMemo {
    Arena *arena; /* a pass may hold on to a cleared analysis, so this is emptied between passes */
    BlockVec reverse_postorder;
    struct Dominators *dominators;
    struct LoopForest *loops;
    bool is_in_loop_form;
    bool is_tidy; /* the pass manager has seen this graph */
};

static inline void graph_changed(const Function *function)
{
    if (function->memo)
        *function->memo = (GraphMemo){.arena = function->memo->arena};
}

/* The function's memo, or else `spare`, which the caller drops after one use. */
static inline GraphMemo *memo_or(const Function *function, GraphMemo *spare)
{
    return function->memo ? function->memo : spare;
}

#endif
