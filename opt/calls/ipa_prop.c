/* Interprocedural propagation.
 *
 *     procedure fill(var a : array of integer; x : integer);   =>   procedure fill(x : integer);
 *     ... fill(table, 0); fill(table, 1)                            (* on `table` itself *)
 *
 * pclc sees the whole program, so what all the calls of a function agree on holds inside it: a
 * constant, an address, an array's length. What all its returns agree on holds after each call.
 * A parameter or a result that nobody needs then goes. ipa_prop.h lists the other parts of the
 * pass, each of which can be read alone. */
#include "opt/calls/ipa_prop.h"

#include "ir/arithmetic.h"
#include "opt/calls/unused.h"
#include "opt/passes.h"

enum {
    MAX_RELATED_PARAMS = 16 /* of one function, that are compared in pairs */
};

/* ---- What the calls, or the returns, agree on ---- */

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
            Value *passed = operand(call_sites.items[j], i);
            if (passed != param)
                vote(&consensus, passed);
        }
        if (param->uses && agreed_value(&consensus) &&
            may_change_at(context, function->pos, "every call passes the same '%s'",
                          param_name(param)))
            replace_uses(param, consensus.value);
    }
}

/* Whether every call passes the parameter `other` what it passes `one`, plus the same constant. */
static bool differ_by_constant(QuadVec call_sites, int one, int other, int64_t *distance)
{
    bool is_known = false;
    for (int i = 0; i < call_sites.count; i++) {
        const Quad *call = call_sites.items[i];
        const Param *params = call->callee->params.items;
        if (operand(call, one) == params[one].value && operand(call, other) == params[other].value)
            continue;
        Offset x = offset_of(operand(call, one)), y = offset_of(operand(call, other));
        int64_t found = wrapping_sub(y.amount, x.amount);
        if (is_constant(x.base) && is_constant(y.base))
            found = wrapping_add(found,
                                 wrapping_sub(y.base->constant.integer, x.base->constant.integer));
        else if (x.base != y.base)
            return false;
        if (is_known && found != *distance)
            return false;
        *distance = found;
        is_known = true;
    }
    return is_known;
}

static bool is_used_integer(const Value *param)
{
    return param->type == TYPE_INTEGER && param->uses;
}

/* After `new [n] p`, the call sum(p^, n) passes n twice. Once the callee knows, its test i < n
 * proves that a[i] is in bounds. */
static void propagate_differences(PassContext *context, Function *function, QuadVec call_sites)
{
    const Param *params = function->params.items;
    for (int other = 1; other < MIN(function->params.count, MAX_RELATED_PARAMS); other++)
        for (int one = 0; one < other && is_used_integer(params[other].value); one++) {
            int64_t distance = 0;
            if (!is_used_integer(params[one].value) ||
                !differ_by_constant(call_sites, one, other, &distance) ||
                !may_change_at(context, function->pos, "in every call '%s' follows from '%s'",
                               param_name(params[other].value), param_name(params[one].value)))
                continue;
            Builder builder = builder_at_start(function->entry);
            replace_uses(params[other].value, emit_moved(&builder, params[one].value, distance));
        }
}

static void propagate_result(PassContext *context, const Function *function, QuadVec call_sites)
{
    Consensus consensus = {0};
    for (const Block *block = function->entry; block; block = block->next)
        if (block->last->op == OP_RETURN && block->last->arg_count > 0)
            vote(&consensus, operand(block->last, 0));
    for (int i = 0; agreed_value(&consensus) && i < call_sites.count; i++) {
        Quad *call = call_sites.items[i];
        context->function = call->block->function;
        if (call->result->uses &&
            may_change(context, call, "'%s' always gives the same result", function->name))
            replace_uses(call->result, consensus.value);
    }
}

/* ---- Unused parameters and results ---- */

/* The search for the variables that a recursive function needs for more than passing to itself. */
typedef struct {
    bool *is_needed; /* by value id */
    ValueVec pending;
    Arena *arena;
} Needs;

static void need(Needs *needs, Value *value)
{
    if (!is_variable(value) || needs->is_needed[value->id])
        return;
    needs->is_needed[value->id] = true;
    VEC_PUSH(needs->arena, &needs->pending, value);
}

static void need_operands(Needs *needs, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        need(needs, arg(quad, i));
}

static bool only_passes_on(const Quad *quad)
{
    return quad->op == OP_PHI || quad_is_pure(quad);
}

/* As in dce, nothing is needed until it proves to be. A program that only counts the moves of the
 * towers of Hanoi does not need its three pegs, though each call permutes them. */
static const bool *needed_in_recursion(const Function *function, Arena *arena)
{
    Needs needs = {NEW_ARRAY(arena, bool, function->value_count), .arena = arena};
    Map params = {0};
    for (int i = 0; i < function->params.count; i++)
        map_put(arena, &params, pointer_key(function->params.items[i].value),
                &function->params.items[i]);
    QuadVec own_calls = {0};
    for (const Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_CALL && quad->callee == function)
                VEC_PUSH(arena, &own_calls, quad);
            else if (!only_passes_on(quad))
                need_operands(&needs, quad);
    while (needs.pending.count > 0) {
        const Value *value = VEC_POP(&needs.pending);
        if (value->def && only_passes_on(value->def))
            need_operands(&needs, value->def);
        const Param *param = map_get(&params, pointer_key(value));
        for (int i = 0; param && i < own_calls.count; i++)
            need(&needs, arg(own_calls.items[i], (int)(param - function->params.items)));
    }
    return needs.is_needed;
}

/* Leaves the quadruple the operands with these indexes, which ascend. */
static void keep_operands(Quad *quad, IntVec kept)
{
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(quad, i, i < kept.count ? arg(quad, kept.items[i]) : NULL);
    quad->arg_count = kept.count;
}

static void drop_unused_params(PassContext *context, Function *function, const CallNode *node)
{
    QuadVec call_sites = node->call_sites;
    const bool *is_needed =
        node->is_recursive ? needed_in_recursion(function, context->arena) : NULL;
    IntVec kept = {0};
    for (int i = 0; i < function->params.count; i++) {
        Value *param = function->params.items[i].value;
        if ((is_needed ? is_needed[param->id] : param->uses != NULL) ||
            !may_change_at(context, function->pos, "'%s' need not be passed", param_name(param)))
            VEC_PUSH(context->arena, &kept, i);
        else
            replace_uses(param, constant_zero(context->program, param->type));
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

/* Callees come first: what they stop needing, their callers may stop needing too. */
static void drop_unused_params_and_results(PassContext *context, const CallGraph *graph)
{
    for (int i = 0; i < graph->callees_first.count; i++) {
        Function *function = graph->callees_first.items[i];
        context->function = function;
        drop_unused_result(context, function, call_node(graph, function)->call_sites);
        drop_unused_params(context, function, call_node(graph, function));
    }
}

void pass_ipa_prop(PassContext *context)
{
    const CallGraph *graph = remove_unused_functions(context);
    if (remove_repeated_calls(context, graph))
        graph = call_graph_find(context->program, context->arena);
    FunctionVec order = graph->callees_first;
    Map stores_of_globals = propagate_globals_set_once(context);
    propagate_common_lengths(context, graph, &stores_of_globals);
    for (int i = order.count - 1; i >= 0; i--) {
        QuadVec call_sites = call_node(graph, order.items[i])->call_sites;
        propagate_arguments(context, order.items[i], call_sites);
        propagate_differences(context, order.items[i], call_sites);
    }
    for (int i = 0; i < order.count; i++)
        propagate_result(context, order.items[i], call_node(graph, order.items[i])->call_sites);
    drop_unused_params_and_results(context, graph);
    propagate_ranges(context, graph);
    remove_unused_globals(context);
}
