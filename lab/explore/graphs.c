/* Flow graphs and call graphs, as data for the page and as text for Graphviz.
 *
 * A block is a box of one size whatever it holds, so most passes leave the graph as it was. */
#include "lab/explore/graphs.h"

#include "ir/cfg.h"
#include "opt/analysis/call_graph.h"
#include "opt/analysis/loops.h"

#define GRAPH_HEADING                                                              \
    "digraph { newrank=true; ranksep=0.32; nodesep=0.2; nslimit=2; mclimit=0.5;\n" \
    "node [shape=box, fixedsize=true, label=\"\", width=0.95, height=0.5];\n"      \
    "edge [arrowsize=0.7];\n"

/* Of an edge that Graphviz is given from its target to its source. */
#define TURNED_STYLE "bold"

Graphs graphs_new(Arena *arena)
{
    return (Graphs){.numbering.arena = arena, .json = json_array()};
}

/* Takes over `nodes` and `dot`. */
static int add_graph(Graphs *graphs, json_t *nodes, Text *dot)
{
    text_add(dot, "}\n");
    int known = graphs->numbering.count;
    int index = number_of(&graphs->numbering, dot->bytes, dot->length);
    if (index == known)
        json_array_append_new(graphs->json, json_pack("{sOss}", "nodes", nodes, "dot", dot->bytes));
    json_decref(nodes);
    text_free(dot);
    return index;
}

void mark_vital(Graphs *graphs, int index)
{
    json_object_set_new(json_array_get(graphs->json, (size_t)index), "isVital", json_true());
}

/* ---- Flow graphs ---- */

static int header_id(const Loop *loop)
{
    return loop ? loop->header->id : -1;
}

static json_t *describe_block(const LoopForest *forest, const Block *block)
{
    json_t *successors = json_array();
    for (int i = 0; i < block->succs.count; i++)
        json_array_append_new(successors, json_integer(successor(block, i)->id));
    const Block *parent = immediate_dominator(forest->dominators, block);
    const Loop *loop = innermost_loop(forest, block);
    return json_pack("[ioiii]", block->id, successors, parent ? parent->id : -1, header_id(loop),
                     header_id(loop ? loop->parent : NULL));
}

/* A cluster for each loop keeps other blocks out of the frame that the page draws around it. */
static void write_clusters(Text *dot, const LoopForest *forest)
{
    int depth = 0;
    for (int i = 0; i < forest->order.count; i++) {
        const Block *block = forest->order.items[i];
        const Loop *loop = innermost_loop(forest, block);
        bool is_header = loop && loop->header == block;
        for (; depth > (loop ? loop->depth : 0) - is_header; depth--)
            text_add(dot, "}\n");
        if (is_header)
            text_printf(dot, "subgraph cluster%d { margin=9;\n", block->id);
        depth += is_header;
        text_printf(dot, "%d;\n", block->id);
    }
    for (; depth > 0; depth--)
        text_add(dot, "}\n");
}

/* Graphviz would choose the edges that point upwards itself, and put a loop's header at its foot.
 * So a back edge is given turned round, with a style that tells the page to turn it again. */
static void write_edge(Text *dot, const LoopForest *forest, const Block *from, const Block *to)
{
    if (forest->place[to->id] < forest->place[from->id])
        text_printf(dot, "%d -> %d [dir=back, style=" TURNED_STYLE "];\n", to->id, from->id);
    else
        text_printf(dot, "%d -> %d [weight=2];\n", from->id, to->id);
}

int add_flow_graph(Graphs *graphs, const Function *function)
{
    Arena scratch = {0};
    const LoopForest *forest = loops_find(function, &scratch);
    json_t *nodes = json_array();
    Text dot = {0};
    text_add(&dot, GRAPH_HEADING);
    write_clusters(&dot, forest);
    for (int b = 0; b < forest->order.count; b++) {
        const Block *block = forest->order.items[b];
        json_array_append_new(nodes, describe_block(forest, block));
        for (int i = 0; i < block->succs.count; i++)
            write_edge(&dot, forest, block, successor(block, i));
    }
    arena_free(&scratch);
    return add_graph(graphs, nodes, &dot);
}

/* ---- Call graphs ---- */

static bool has_selected_end(const OptOptions *options, const Quad *call)
{
    return function_is_selected(options, call->block->function->name) ||
           function_is_selected(options, call->callee->name);
}

static bool is_shown(const OptOptions *options, const Function *function, const CallNode *node)
{
    for (int i = 0; i < node->calls.count; i++)
        if (has_selected_end(options, node->calls.items[i]))
            return true;
    for (int i = 0; i < node->call_sites.count; i++)
        if (has_selected_end(options, node->call_sites.items[i]))
            return true;
    return function_is_selected(options, function->name);
}

/* --function narrows it to the calls from and to that subprogram. */
int add_call_graph(Graphs *graphs, const Program *program, const OptOptions *options)
{
    Arena scratch = {0};
    const CallGraph *graph = call_graph_find(program, &scratch);
    const Function **last_caller = NEW_ARRAY(&scratch, const Function *, program->function_count);
    json_t *nodes = json_array();
    Text dot = {0};
    text_add(&dot, GRAPH_HEADING);
    for (int f = 0; f < program->functions.count; f++) {
        const Function *function = program->functions.items[f];
        const CallNode *node = call_node(graph, function);
        if (!is_shown(options, function, node))
            continue;
        json_t *callees = json_array();
        text_printf(&dot, "%d [width=%d, comment=\"%s\"];\n", function->id,
                    1 + (int)MIN(strlen(function->name), 60) / 8, function->name);
        for (int i = 0; i < node->calls.count; i++) {
            const Function *callee = node->calls.items[i]->callee;
            if (last_caller[callee->id] == function ||
                !has_selected_end(options, node->calls.items[i]))
                continue;
            last_caller[callee->id] = function;
            json_array_append_new(callees, json_integer(callee->id));
            text_printf(&dot, "%d -> %d;\n", function->id, callee->id);
        }
        json_array_append_new(
            nodes, json_pack("[ioiiis]", function->id, callees, -1, -1, -1, function->name));
    }
    arena_free(&scratch);
    int index = add_graph(graphs, nodes, &dot);
    mark_vital(graphs, index);
    return index;
}
