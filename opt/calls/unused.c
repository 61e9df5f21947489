/* Removing unused functions and globals. */
#include "opt/calls/unused.h"

#include "opt/analysis/call_graph.h"

/* Callers go before their callees, and functions that call each other together, so that wherever
 * may_change first says no, every call still has its callee. */
void remove_unused_functions(PassContext *context)
{
    Program *program = context->program;
    const CallGraph *graph = call_graph_find(program, context->arena);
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
    program->functions.count = kept;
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
