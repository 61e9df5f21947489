/* Propagation across calls.
 *
 *     procedure fill(var a : array of integer; x : integer);   =>   procedure fill(x : integer);
 *     ... fill(table, 0); fill(table, 1)                            (* on `table` itself *)
 *
 * pclc sees the whole program, so what all the calls of a function agree on holds inside it: a
 * constant, an address, an array's length. What all its returns agree on holds after each call.
 * The other files of this pass do the same for globals, and then trim the parameter lists. */
#include "opt/calls/ipa_prop.h"

#include "opt/calls/unused.h"
#include "opt/memory/available.h"
#include "opt/passes.h"

/* The search for one value that is known everywhere, and that several places agree on. */
typedef struct {
    Value *value;
    bool has_failed;
} Consensus;

static void vote(Consensus *consensus, Value *value)
{
    consensus->has_failed |=
        !is_known_everywhere(value) || (consensus->value && consensus->value != value);
    consensus->value = value;
}

static Value *agreed_value(const Consensus *consensus)
{
    return consensus->has_failed ? NULL : consensus->value;
}

/* A recursive call that passes the parameter on agrees with anything. */
static void propagate_arguments(PassContext *context, Function *function, QuadVec call_sites)
{
    context->function = function;
    for (int i = 0; i < function->params.count; i++) {
        Value *param = function->params.items[i].value;
        Consensus consensus = {0};
        for (int j = 0; j < call_sites.count && !consensus.has_failed; j++) {
            Value *passed = copied_value(arg(call_sites.items[j], i));
            if (passed != param)
                vote(&consensus, passed);
        }
        if (param->uses && agreed_value(&consensus) &&
            may_change_at(context, function->pos, "every call passes the same '%s'",
                          param_name(param)))
            replace_uses(param, consensus.value);
    }
}

static void propagate_result(PassContext *context, const Function *function, QuadVec call_sites)
{
    Consensus consensus = {0};
    for (const Block *block = function->entry; block; block = block->next)
        if (block->last->op == OP_RETURN && block->last->arg_count > 0)
            vote(&consensus, copied_value(arg(block->last, 0)));
    for (int i = 0; agreed_value(&consensus) && i < call_sites.count; i++) {
        Quad *call = call_sites.items[i];
        context->function = call->block->function;
        if (call->result->uses &&
            may_change(context, call, "'%s' always gives the same result", function->name))
            replace_uses(call->result, consensus.value);
    }
}

void pass_ipa_prop(PassContext *context)
{
    remove_unused_functions(context);
    const CallGraph *graph = call_graph_find(context->program, context->arena);
    FunctionVec order = graph->callees_first;
    propagate_globals_set_once(context);
    unwrap_read_only_references(context, graph);
    for (int i = order.count - 1; i >= 0; i--)
        propagate_arguments(context, order.items[i], call_node(graph, order.items[i])->call_sites);
    for (int i = 0; i < order.count; i++)
        propagate_result(context, order.items[i], call_node(graph, order.items[i])->call_sites);
    drop_unused_params_and_results(context, graph);
    remove_unused_globals(context);
}
