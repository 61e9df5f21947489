/* Complete peeling of a recursion whose depth is a small constant.
 *
 *     procedure place(row : integer);
 *     begin if row = 8 then ... else while ... do place(row + 1) end;
 *     ... place(0)                                                      =>   eight nested loops
 *
 * The outside call is inlined, then the call in that copy, and so on down to the base case. In each
 * copy the parameter is a constant, so const-prop decides the test, the indexes that depend on it
 * are known, and the loops that count from it have known lengths.
 *
 * This is only inlining, so a wrong guess of the depth costs room and nothing else: the last copy
 * keeps its call until const-prop has shown that it cannot run. */
#include "ir/arithmetic.h"
#include "opt/analysis/call_graph.h"
#include "opt/analysis/match.h"
#include "opt/calls/expand.h"
#include "opt/passes.h"

/* The steps from `start` until the branch on the parameter first goes the other way; or 0. */
static int steps_until_turn(const Quad *branch, int64_t start, int64_t step, int most)
{
    Scalar value = {start}, limit = arg(branch, 1)->constant;
    bool at_start = relation_holds(branch->relation, TYPE_INTEGER, value, limit);
    for (int steps = 1; steps < most; steps++) {
        value.integer = wrapping_add(value.integer, step);
        if (relation_holds(branch->relation, TYPE_INTEGER, value, limit) != at_start)
            return steps;
    }
    return 0;
}

/* How many levels the outside call opens, going by a parameter that starts as a constant, that the
 * inside call steps, and that is compared with a constant. 0 if there is none within `most`. */
static int depth_of(const Quad *outside, const Quad *inside, int most)
{
    int steps = 0;
    for (int i = 0; i < outside->arg_count; i++) {
        const Value *param = inside->callee->params.items[i].value, *start = operand(outside, i);
        Offset next = offset_of(operand(inside, i));
        if (param->type != TYPE_INTEGER || !is_constant(start) || next.base != param)
            continue;
        for (const Use *use = param->uses; use; use = use->next)
            if (use->quad->op == OP_BRANCH && is_constant(arg(use->quad, 1))) {
                int found = steps_until_turn(use->quad, start->constant.integer, next.amount, most);
                steps = MAX(steps, found);
            }
    }
    return steps > 0 ? steps + 1 : 0;
}

static Quad *call_in(BlockVec blocks, const Function *callee)
{
    for (int i = 0; i < blocks.count; i++)
        for (Quad *quad = blocks.items[i]->first; quad; quad = quad->next)
            if (quad->op == OP_CALL && quad->callee == callee)
                return quad;
    return NULL;
}

/* A function that reads a constant table is left alone. Its loop gains more from unroll-tables, and
 * a nest of such loops would be too large for that pass. */
static void peel(PassContext *context, Quad *outside, const Quad *inside)
{
    const Function *function = inside->callee;
    int depth = depth_of(outside, inside, threshold(context, PARAM_RECURSION_MAX_DEPTH));
    if (depth == 0 || function->slots.count > 0 || names_a_table(function))
        return;
    BlockVec body = blocks_of(function, context->arena);
    context->function = outside->block->function;
    if (depth * blocks_code_size(body) > threshold(context, PARAM_RECURSION_PEEL_GROWTH) ||
        !may_change(context, outside, "all %d levels of '%s' are inlined", depth, function->name))
        return;
    for (Quad *call = outside; depth > 0; depth--) {
        BlockVec copy = copy_for_call(call, body, context->arena);
        replace_call(call, copy);
        call = call_in(copy, function);
    }
}

/* Callers come first, so a copy adds no call of a function that has had its turn. The calls that it
 * does add are not in the graph, and stay. */
void pass_peel_recursion(PassContext *context)
{
    const CallGraph *graph = call_graph_find(context->program, context->arena);
    for (int i = graph->callees_first.count - 1; i >= 0; i--) {
        const Function *function = graph->callees_first.items[i];
        QuadVec sites = call_node(graph, function)->call_sites;
        if (sites.count != 2)
            continue;
        int inside = sites.items[1]->block->function == function;
        if (sites.items[inside]->block->function == function &&
            sites.items[!inside]->block->function != function)
            peel(context, sites.items[!inside], sites.items[inside]);
    }
}
