/* Graphs as text for Graphviz: the flow graph, def-use chains and the call graph. */
#include "opt/print/dataflow.h"
#include "opt/print/tables.h"

#include "ir/cfg.h"
#include "opt/analysis/call_graph.h"
#include "opt/analysis/loops.h"

static void open_graph(Text *out, const char *name)
{
    text_printf(out, "digraph \"%s\" {\n    node [shape=box, fontname=monospace];\n", name);
}

/* One line of a label, set flush left. A char constant may hold a quote or a backslash. */
static void add_label_line(Text *out, const Listing *listing, int number)
{
    text_printf(out, "%d: ", number);
    for (const char *next = listed_number(listing, number)->text; *next; next++) {
        if (*next == '"' || *next == '\\')
            text_add_char(out, '\\');
        text_add_char(out, *next);
    }
    text_add(out, "\\l");
}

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

/* ---- Def-use chains ---- */

typedef struct {
    Text *out;
    Dataflow flow;
    QuadVec definitions;
    IntVec *of_variable; /* by value id: indices in `definitions` */
    const Quad **latest; /* by value id: its last definition so far in the text */
    bool *is_drawn;      /* by the number of a quadruple, from the function's first */
} Chains;

static int draw_quad(const Chains *chains, const Quad *quad)
{
    const Sheet *sheet = chains->flow.sheet;
    int number = listed_quad(sheet->listing, quad)->number;
    if (!chains->is_drawn[number - sheet->first[0]]) {
        chains->is_drawn[number - sheet->first[0]] = true;
        text_printf(chains->out, "    q%d [label=\"", number);
        add_label_line(chains->out, sheet->listing, number);
        text_add(chains->out, "\"];\n");
    }
    return number;
}

static void draw_chain(const Chains *chains, const Quad *definition, const Quad *use)
{
    int from = draw_quad(chains, definition), to = draw_quad(chains, use);
    text_printf(chains->out, "    q%d -> q%d [label=\"%s\"];\n", from, to,
                definition->result->name);
}

static void draw_chains_to(const Chains *chains, const Quad *use, int operand)
{
    const Value *value = arg(use, operand);
    if (!is_variable(value) || (operand > 0 && value == arg(use, 0)))
        return;
    const Quad *latest = chains->latest[value->id];
    if (latest && latest->block == use->block) {
        draw_chain(chains, latest, use);
        return;
    }
    IntVec candidates = chains->of_variable[value->id];
    for (int i = 0; i < candidates.count; i++)
        if (bitset_has(sets_of(&chains->flow, use->block)->in, candidates.items[i]))
            draw_chain(chains, chains->definitions.items[candidates.items[i]], use);
}

static void draw_chains(Chains *chains)
{
    const Sheet *sheet = chains->flow.sheet;
    int line_count = sheet->last[sheet->blocks.count - 1] - sheet->first[0] + 1;
    chains->of_variable = NEW_ARRAY(sheet->arena, IntVec, sheet->function->value_count);
    chains->latest = NEW_ARRAY(sheet->arena, const Quad *, sheet->function->value_count);
    chains->is_drawn = NEW_ARRAY(sheet->arena, bool, line_count);
    for (int i = 0; i < chains->definitions.count; i++)
        VEC_PUSH(sheet->arena, &chains->of_variable[chains->definitions.items[i]->result->id], i);
    for (const Block *block = sheet->function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                draw_chains_to(chains, quad, i);
            if (quad->result)
                chains->latest[quad->result->id] = quad;
        }
    }
}

void print_def_use(Text *out, const Sheet *sheet)
{
    Chains chains = {out, .flow.sheet = sheet};
    open_graph(out, sheet->function->name);
    if (pose_reaching_definitions(&chains.flow, &chains.definitions)) {
        while (dataflow_round(&chains.flow))
            continue;
        draw_chains(&chains);
    } else {
        text_add(out, "    \"too large to draw\";\n");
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
