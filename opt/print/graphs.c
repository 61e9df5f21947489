/* Graphs as text for Graphviz: the flow graph and the call graph. */
#include "opt/print/listing.h"

#include "ir/cfg.h"
#include "opt/analysis/call_graph.h"
#include "opt/analysis/loops.h"

/* ---- The flow graph ---- */

static void print_edges(Text *out, const Sheet *sheet, const LoopForest *forest, const Block *block)
{
    for (int i = 0; i < block->succs.count; i++) {
        const Block *target = successor(block, i);
        text_printf(out, "    %s -> %s", block_name(sheet, block), block_name(sheet, target));
        if (block->last->op == OP_BRANCH)
            text_printf(out, " [label=%s]", i == 0 ? "true" : "false");
        if (dominates(forest->dominators, target, block))
            text_add(out, " [color=blue, penwidth=2]");
        text_add(out, ";\n");
    }
}

void print_cfg(Text *out, const Sheet *sheet)
{
    const LoopForest *forest = loops_find(sheet->function, sheet->arena);
    open_graph(out, sheet->function->name);
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        const char *name = block_name(sheet, block);
        text_printf(out, "    %s [label=\"%s\\n", name, name);
        for (int number = sheet->first[i]; number <= sheet->last[i]; number++)
            add_label_line(out, sheet->listing, number);
        text_add(out, innermost_loop(forest, block) ? "\", style=filled, fillcolor=aliceblue];\n"
                                                    : "\"];\n");
        print_edges(out, sheet, forest, block);
    }
    text_add(out, "}\n");
}

/* ---- The call graph ---- */

/* --function narrows it to the calls from and to that subprogram. */
void print_call_graph(Text *out, const Listing *listing, const OptOptions *options)
{
    const Program *program = listing->program;
    const CallGraph *graph = call_graph_find(program, listing->arena);
    const Function **last_caller =
        NEW_ARRAY(listing->arena, const Function *, program->function_count);
    open_graph(out, "calls");
    for (int i = 0; i < program->functions.count; i++) {
        const Function *caller = program->functions.items[i];
        const CallNode *node = call_node(graph, caller);
        bool is_selected = function_is_selected(options, caller->name);
        if (is_selected)
            text_printf(out, "    \"%s\"%s;\n", caller->name,
                        node->is_recursive ? " [peripheries=2]" : "");
        for (int k = 0; k < node->calls.count; k++) {
            const Function *callee = node->calls.items[k]->callee;
            if (last_caller[callee->id] != caller &&
                (is_selected || function_is_selected(options, callee->name)))
                text_printf(out, "    \"%s\" -> \"%s\";\n", caller->name, callee->name);
            last_caller[callee->id] = caller;
        }
    }
    text_add(out, "}\n");
}
