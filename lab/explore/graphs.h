/* The graphs of a page. Each distinct one is kept once. */
#ifndef LAB_EXPLORE_GRAPHS_H
#define LAB_EXPLORE_GRAPHS_H

#include "driver/difference.h"
#include "opt/manager.h"

#include <jansson.h>

typedef struct {
    Numbering numbering; /* of their texts for Graphviz */
    json_t *json;        /* Graphs of page/types.js */
} Graphs;

Graphs graphs_new(Arena *arena);

/* These two return the graph's index. */
int add_flow_graph(Graphs *graphs, const Function *function);
int add_call_graph(Graphs *graphs, const Program *program, const OptOptions *options);

/* It is laid out first, if there is no time for all. */
void mark_vital(Graphs *graphs, int index);

#endif
