/* The call graph, and its components by Tarjan's algorithm. The search keeps a stack of its own,
 * since a chain of calls may be as long as the program. */
#include "opt/analysis/call_graph.h"

typedef struct {
    int number; /* in the order of discovery, from 1 */
    int lowest; /* the least number that it reaches among the functions still open */
    int next_call;
    bool is_open; /* it has no component yet */
} Visit;

typedef struct {
    Arena *arena;
    CallGraph *graph;
    Visit *visits; /* by function id */
    FunctionVec path, open;
    int discovered, components;
} Search;

static void collect_calls(CallGraph *graph, const Function *function, Arena *arena)
{
    CallNode *node = call_node(graph, function);
    for (Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->call_count ? block->first : NULL; quad; quad = quad->next) {
            if (!is_program_call(quad))
                continue;
            VEC_PUSH(arena, &node->calls, quad);
            VEC_PUSH(arena, &call_node(graph, quad->callee)->call_sites, quad);
            node->is_recursive |= quad->callee == function;
        }
}

static void discover(Search *search, Function *function)
{
    int number = ++search->discovered;
    search->visits[function->id] = (Visit){.number = number, .lowest = number, .is_open = true};
    VEC_PUSH(search->arena, &search->path, function);
    VEC_PUSH(search->arena, &search->open, function);
}

static void close_component(Search *search, const Function *root)
{
    bool has_several = VEC_LAST(&search->open) != root;
    for (Function *member = NULL; member != root;) {
        member = VEC_POP(&search->open);
        search->visits[member->id].is_open = false;
        CallNode *node = call_node(search->graph, member);
        node->component = search->components;
        node->is_recursive |= has_several;
        VEC_PUSH(search->arena, &search->graph->callees_first, member);
    }
    search->components++;
}

static void search_from(Search *search, Function *start)
{
    discover(search, start);
    while (search->path.count > 0) {
        Function *function = VEC_LAST(&search->path);
        Visit *visit = &search->visits[function->id];
        const QuadVec *calls = &call_node(search->graph, function)->calls;
        if (visit->next_call == calls->count) {
            search->path.count--;
            if (visit->lowest == visit->number)
                close_component(search, function);
            continue;
        }
        /* A call that discovers its callee is looked at again when the search returns. */
        Function *callee = calls->items[visit->next_call]->callee;
        const Visit *next = &search->visits[callee->id];
        if (next->number == 0) {
            discover(search, callee);
            continue;
        }
        if (next->is_open)
            visit->lowest = MIN(visit->lowest, next->lowest);
        visit->next_call++;
    }
}

CallGraph *call_graph_find(const Program *program, Arena *arena)
{
    CallGraph *graph = NEW(arena, CallGraph);
    graph->nodes = NEW_ARRAY(arena, CallNode, program->function_count);
    for (int i = 0; i < program->functions.count; i++)
        collect_calls(graph, program->functions.items[i], arena);

    Search search = {.arena = arena, .graph = graph};
    search.visits = NEW_ARRAY(arena, Visit, program->function_count);
    search_from(&search, program->main);
    for (int i = 0; i < graph->callees_first.count; i++)
        call_node(graph, graph->callees_first.items[i])->is_reachable = true;
    for (int i = 0; i < program->functions.count; i++)
        if (search.visits[program->functions.items[i]->id].number == 0)
            search_from(&search, program->functions.items[i]);
    return graph;
}
