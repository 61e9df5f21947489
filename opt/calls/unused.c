/* Removing unused functions and globals. */
#include "opt/calls/unused.h"

/* Those that go are the last of the graph. */
static void forget_functions(CallGraph *graph, const bool *goes)
{
    FunctionVec *order = &graph->callees_first;
    while (goes[call_node(graph, VEC_LAST(order))->component])
        order->count--;
    for (int i = 0; i < order->count; i++) {
        QuadVec *sites = &call_node(graph, order->items[i])->call_sites;
        int kept = 0;
        for (int j = 0; j < sites->count; j++)
            if (!goes[call_node(graph, sites->items[j]->block->function)->component])
                sites->items[kept++] = sites->items[j];
        sites->count = kept;
    }
}

/* Callers go before their callees, and functions that call each other together, so that wherever
 * may_change first says no, every call still has its callee. */
const CallGraph *remove_unused_functions(PassContext *context)
{
    Program *program = context->program;
    CallGraph *graph = call_graph_find(program, context->arena);
    bool *goes = NEW_ARRAY(context->arena, bool, graph->callees_first.count); /* by component */
    for (int i = graph->callees_first.count - 1; i >= 0; i--) {
        Function *function = graph->callees_first.items[i];
        const CallNode *node = call_node(graph, function);
        if (node->is_reachable || goes[node->component])
            continue;
        context->function = function;
        if (!may_change_at(context, function->pos, "no call of '%s' is left, so it is removed",
                           function->name))
            break;
        goes[node->component] = true;
    }
    int kept = 0;
    for (int i = 0; i < program->functions.count; i++)
        if (!goes[call_node(graph, program->functions.items[i])->component])
            program->functions.items[kept++] = program->functions.items[i];
    if (kept < program->functions.count)
        forget_functions(graph, goes);
    program->functions.count = kept;
    return graph;
}

static void mark_named_objects(const Function *function, bool *is_named)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            for (int i = 0; i < quad->arg_count; i++)
                if (arg(quad, i)->kind == VALUE_ADDRESS)
                    is_named[arg(quad, i)->object->id] = true;
}

void remove_unused_globals(PassContext *context)
{
    Program *program = context->program;
    bool *is_named = NEW_ARRAY(context->arena, bool, program->object_count);
    for (int i = 0; i < program->functions.count; i++)
        mark_named_objects(program->functions.items[i], is_named);
    context->function = program->main;
    int kept = 0;
    for (int i = 0; i < program->globals.count; i++) {
        Object *global = program->globals.items[i];
        if (is_named[global->id] ||
            !may_change_at(context, program->main->pos, "'%s' needs no memory", global->name))
            program->globals.items[kept++] = global;
    }
    program->globals.count = kept;
}
