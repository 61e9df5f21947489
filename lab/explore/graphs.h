/* The graphs of a page. Each distinct one is kept once, and one run of Graphviz lays them out. */
#ifndef LAB_EXPLORE_GRAPHS_H
#define LAB_EXPLORE_GRAPHS_H

#include "driver/difference.h"
#include "opt/manager.h"

#include <jansson.h>

/* Of an edge that Graphviz is given from its target to its source. */
#define TURNED_STYLE "bold"

typedef struct {
    json_t *json;    /* a Graph of page/types.js */
    const char *dot; /* the same for Graphviz */
    int size;        /* nodes and edges */
    bool is_vital;   /* it is laid out first, if there is no time for all */
} Graph;

typedef struct {
    Numbering numbering; /* of their texts for Graphviz */
    VEC(Graph) list;
    json_t *json;
} Graphs;

Graphs graphs_new(Arena *arena);

/* These two return the graph's index. */
int add_flow_graph(Graphs *graphs, const Function *function);
int add_call_graph(Graphs *graphs, const Program *program, const OptOptions *options);

/* Gives the graphs their `layout`s. Returns NULL, or why Graphviz gave none. */
const char *lay_out_graphs(Graphs *graphs);

#endif
