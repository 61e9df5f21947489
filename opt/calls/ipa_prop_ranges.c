/* Ranges across calls: a parameter lies within what its calls pass, and a result within what the
 * returns give. Range analysis reads both from the function's header.
 *
 * Callers come first. A function that calls itself starts from what its other callers pass, and
 * widens that guess until its own calls keep within it. */
#include "opt/analysis/ranges.h"
#include "opt/calls/ipa_prop.h"

enum {
    MAX_GUESSES = 4
};

typedef struct {
    PassContext *context;
    const CallGraph *graph;
    Range **passed; /* by function id and parameter: by the callers seen so far */
    Arena scratch;
    const Ranges *ranges; /* of the function in hand; NULL until they are needed */
} RangeFlow;

static Range range_before(RangeFlow *flow, Value *value, const Quad *at)
{
    if (is_constant(value))
        return (Range){value->constant.integer, value->constant.integer};
    if (!flow->ranges)
        flow->ranges = ranges_find(at->block->function, &flow->scratch);
    return range_at(flow->ranges, value, at);
}

static void forget_ranges(RangeFlow *flow)
{
    flow->ranges = NULL;
    arena_reset(&flow->scratch);
}

static void add_arguments(RangeFlow *flow, const Quad *call, Range *passed)
{
    for (int i = 0; i < call->arg_count; i++)
        if (arg(call, i)->type == TYPE_INTEGER && !range_within(FULL_RANGE, passed[i]))
            passed[i] = range_union(passed[i], range_before(flow, arg(call, i), call));
}

/* Widening: a bound of the guess that did not hold is given up. A lower bound first drops to zero,
 * which is enough for the bounds check of an index. */
static Range widened(Range guess, Range found)
{
    if (found.least < guess.least)
        guess.least = found.least >= 0 ? 0 : INT64_MIN;
    if (found.most > guess.most)
        guess.most = INT64_MAX;
    return guess;
}

/* Takes the parameters to lie in their present ranges, and puts in `found` what all calls then
 * pass. Returns whether that bears the guess out; if not, widens it. */
static bool try_guess(RangeFlow *flow, Function *function, Range *found)
{
    QuadVec calls = call_node(flow->graph, function)->calls;
    for (int i = 0; i < function->params.count; i++)
        found[i] = flow->passed[function->id][i];
    forget_ranges(flow);
    for (int i = 0; i < calls.count; i++)
        if (calls.items[i]->callee == function)
            add_arguments(flow, calls.items[i], found);
    bool holds = true;
    for (int i = 0; i < function->params.count; i++) {
        Range *guess = &function->params.items[i].range;
        holds &= range_within(found[i], *guess);
        *guess = widened(*guess, found[i]);
    }
    return holds;
}

/* Adds to `passed` what the function passes itself. Returns false if no guess held. */
static bool add_own_calls(RangeFlow *flow, Function *function)
{
    int count = function->params.count;
    Range *before = NEW_ARRAY(flow->context->arena, Range, count);
    Range *found = NEW_ARRAY(flow->context->arena, Range, count);
    for (int i = 0; i < count; i++) {
        before[i] = function->params.items[i].range;
        if (!range_is_empty(flow->passed[function->id][i]))
            function->params.items[i].range = flow->passed[function->id][i];
    }
    bool holds = false;
    for (int guesses = 0; guesses < MAX_GUESSES && !holds; guesses++)
        holds = try_guess(flow, function, found);
    for (int i = 0; i < count; i++)
        function->params.items[i].range = before[i];
    flow->passed[function->id] = found;
    forget_ranges(flow);
    return holds;
}

static void narrow(PassContext *context, Range *known, Range found, const char *name)
{
    Range both = range_intersection(*known, found);
    if (!range_is_empty(both) && !range_within(*known, both) &&
        may_change_at(context, context->function->pos, "'%s' always lies between %lld and %lld",
                      name, (long long)both.least, (long long)both.most))
        *known = both;
}

static void narrow_params(RangeFlow *flow, Function *function)
{
    if (call_node(flow->graph, function)->is_recursive && !add_own_calls(flow, function))
        return;
    for (int i = 0; i < function->params.count; i++) {
        Param *param = &function->params.items[i];
        narrow(flow->context, &param->range, flow->passed[function->id][i],
               param_name(param->value));
    }
}

static void narrow_result(RangeFlow *flow, Function *function)
{
    Range returned = EMPTY_RANGE;
    for (const Block *block = function->entry; block; block = block->next)
        if (block->last->op == OP_RETURN)
            returned = range_union(returned, range_before(flow, arg(block->last, 0), block->last));
    narrow(flow->context, &function->result_range, returned, "result");
}

static bool is_mutually_recursive(const CallGraph *graph, const Function *function)
{
    const CallNode *node = call_node(graph, function);
    for (int i = 0; i < node->calls.count; i++) {
        const Function *callee = node->calls.items[i]->callee;
        if (callee != function && call_node(graph, callee)->component == node->component)
            return true;
    }
    return false;
}

static void visit(RangeFlow *flow, Function *function)
{
    QuadVec calls = call_node(flow->graph, function)->calls;
    flow->context->function = function;
    /* A parameter's range needs all the callers to have been seen. In a mutual recursion that
     * cannot be so for every function. */
    if (!is_mutually_recursive(flow->graph, function))
        narrow_params(flow, function);
    for (int i = 0; i < calls.count; i++)
        if (calls.items[i]->callee != function)
            add_arguments(flow, calls.items[i], flow->passed[calls.items[i]->callee->id]);
    if (function->result_type == TYPE_INTEGER)
        narrow_result(flow, function);
    forget_ranges(flow);
}

void propagate_ranges(PassContext *context, const CallGraph *graph)
{
    FunctionVec order = graph->callees_first;
    RangeFlow flow = {context, graph,
                      .passed =
                          NEW_ARRAY(context->arena, Range *, context->program->function_count)};
    for (int i = 0; i < order.count; i++) {
        const Function *function = order.items[i];
        flow.passed[function->id] = NEW_ARRAY(context->arena, Range, function->params.count);
        for (int j = 0; j < function->params.count; j++)
            flow.passed[function->id][j] = EMPTY_RANGE;
    }
    for (int i = order.count - 1; i >= 0; i--)
        visit(&flow, order.items[i]);
    arena_free(&flow.scratch);
}
