/* The call graph. PCL has no function pointers, so it is exact. The library is left out. */
#ifndef OPT_ANALYSIS_CALL_GRAPH_H
#define OPT_ANALYSIS_CALL_GRAPH_H

#include "ir/ir.h"

typedef struct {
    QuadVec calls;      /* those that the function makes */
    QuadVec call_sites; /* those that lead to it */
    int component;      /* shared by functions that can call each other */
    bool is_recursive;  /* it can call itself, directly or not */
    bool is_reachable;  /* from the main program */
} CallNode;

typedef struct {
    CallNode *nodes; /* by function id */
    /* Every function, with each component together and after the components that it calls.
     * Those that the main program cannot reach come last. */
    FunctionVec callees_first;
} CallGraph;

CallGraph *call_graph_find(const Program *program, Arena *arena);

static inline CallNode *call_node(const CallGraph *graph, const Function *function)
{
    return &graph->nodes[function->id];
}

/* A call of one of the program's own functions. */
static inline bool is_program_call(const Quad *quad)
{
    return quad->op == OP_CALL && !quad->callee->library;
}

#endif
