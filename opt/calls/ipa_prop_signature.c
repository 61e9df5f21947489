/* Changing what a function takes and gives. Every call is known, so all can follow suit. Callees
 * come first: what they stop needing, their callers may stop needing too. */
#include "opt/analysis/speculation.h"
#include "opt/calls/ipa_prop.h"

enum {
    MAX_BY_VALUE = 16 /* parameters of one function that are tried */
};

/* A recursive call that hands a parameter on unchanged does not use it. */
static bool is_handed_on(const Use *use, int index)
{
    const Quad *quad = use->quad;
    return quad->op == OP_CALL && quad->callee == quad->block->function &&
           use == &quad->args[index];
}

/* ---- `var` parameters that are only read ---- */

/* One of the parameter's loads, if it is used for nothing but loading one scalar. */
static const Quad *typical_load(const Param *param, int index)
{
    const Quad *load = NULL;
    for (const Use *use = param->value->uses; use; use = use->next) {
        const Quad *quad = use->quad;
        if (is_handed_on(use, index))
            continue;
        if (quad->op != OP_LOAD || quad->size != type_size(quad->type) ||
            (load && load->type != quad->type))
            return NULL;
        load = quad;
    }
    return load;
}

/* The callers will make the load, also in the calls that would not have. */
static bool can_load_before_call(const Aliases *aliases, const Quad *load)
{
    Location location = location_of(aliases, load);
    if (!can_speculate(aliases, &location, aliases->function->entry->first))
        return false;
    for (const Block *block = aliases->function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad_may_access(aliases, quad, &location, ACCESS_WRITE))
                return false;
    return true;
}

static void make_value_param(Function *function, int index, const Quad *load, QuadVec call_sites)
{
    Param *param = &function->params.items[index];
    Value *reference = param->value;
    Type type = load->type;
    *param =
        (Param){variable_new(function, reference->name, load->result->type), FULL_RANGE, false};
    for (int i = 0; i < call_sites.count; i++) {
        Quad *call = call_sites.items[i];
        Builder builder = builder_before(call);
        quad_set_arg(call, index, emit_load(&builder, type, arg(call, index)));
    }
    while (reference->uses)
        quad_replace(reference->uses->quad, param->value);
}

static void unwrap_references_of(PassContext *context, Function *function, QuadVec call_sites,
                                 Arena *scratch)
{
    const Aliases *aliases = NULL;
    IntVec chosen = {0};
    for (int i = 0; i < MIN(function->params.count, MAX_BY_VALUE); i++) {
        const Param *param = &function->params.items[i];
        const Quad *load = param->by_reference ? typical_load(param, i) : NULL;
        if (load && !aliases)
            aliases = aliases_find(context->modref, function, scratch);
        if (load && can_load_before_call(aliases, load))
            VEC_PUSH(scratch, &chosen, i);
    }
    context->function = function;
    for (int i = 0; i < chosen.count; i++) {
        int index = chosen.items[i];
        const Param *param = &function->params.items[index];
        const Quad *load = typical_load(param, index);
        if (load && may_change_at(context, function->pos,
                                  "'%s' cannot change during the call, so it is passed by value",
                                  param_name(param->value)))
            make_value_param(function, index, load, call_sites);
    }
}

void unwrap_read_only_references(PassContext *context, const CallGraph *graph)
{
    Arena scratch = {0};
    for (int i = 0; i < graph->callees_first.count; i++) {
        Function *function = graph->callees_first.items[i];
        unwrap_references_of(context, function, call_node(graph, function)->call_sites, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

/* ---- Unused parameters and results ---- */

static bool is_unused(const Param *param, int index)
{
    for (const Use *use = param->value->uses; use; use = use->next)
        if (!is_handed_on(use, index))
            return false;
    return true;
}

/* Leaves the quadruple the operands with these indexes, which ascend. */
static void keep_operands(Quad *quad, IntVec kept)
{
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(quad, i, i < kept.count ? arg(quad, kept.items[i]) : NULL);
    quad->arg_count = kept.count;
}

static void drop_unused_params(PassContext *context, Function *function, QuadVec call_sites)
{
    IntVec kept = {0};
    for (int i = 0; i < function->params.count; i++) {
        const Param *param = &function->params.items[i];
        if (!is_unused(param, i) ||
            !may_change_at(context, function->pos, "'%s' need not be passed",
                           param_name(param->value)))
            VEC_PUSH(context->arena, &kept, i);
    }
    if (kept.count == function->params.count)
        return;
    for (int i = 0; i < call_sites.count; i++)
        keep_operands(call_sites.items[i], kept);
    for (int i = 0; i < kept.count; i++)
        function->params.items[i] = function->params.items[kept.items[i]];
    function->params.count = kept.count;
}

static void drop_unused_result(PassContext *context, Function *function, QuadVec call_sites)
{
    if (function->result_type == TYPE_NONE)
        return;
    for (int i = 0; i < call_sites.count; i++)
        if (call_sites.items[i]->result->uses)
            return;
    if (!may_change_at(context, function->pos, "no caller uses the result"))
        return;
    for (int i = 0; i < call_sites.count; i++)
        quad_set_result(call_sites.items[i], NULL);
    for (const Block *block = function->entry; block; block = block->next)
        if (block->last->op == OP_RETURN)
            keep_operands(block->last, (IntVec){0});
    function->result_type = TYPE_NONE;
    function->result_range = FULL_RANGE;
}

void drop_unused_params_and_results(PassContext *context, const CallGraph *graph)
{
    for (int i = 0; i < graph->callees_first.count; i++) {
        Function *function = graph->callees_first.items[i];
        context->function = function;
        drop_unused_result(context, function, call_node(graph, function)->call_sites);
        drop_unused_params(context, function, call_node(graph, function)->call_sites);
    }
}
