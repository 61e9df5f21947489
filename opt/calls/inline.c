/* Inline expansion: a call gives way to a copy of its callee.
 *
 *     function square(x : integer) : integer;
 *     begin result := x * x end;
 *     ... y := square(a + 1)                    =>   $1 := a + 1; y := $1 * $1
 *
 * Small functions come first, from the leaves up, where the gain seems worth the growth. Then each
 * function with a single call moves into its caller, from the top down, so that a long chain of
 * them is copied once and not once a link.
 *
 * A nested subprogram needs no care: its link is a parameter like any other. A callee clears its
 * own slots, so the copy does too, each time it runs. */
#include "opt/analysis/call_graph.h"
#include "opt/analysis/frequency.h"
#include "opt/calls/expand.h"
#include "opt/calls/invariant_calls.h"
#include "opt/calls/unused.h"
#include "opt/passes.h"
#include "target/costs.h"

/* In bytes of slots. A recursive function has many frames at once. */
enum {
    MAX_FRAME = 1 << 20,
    MAX_RECURSIVE_FRAME = 128
};

typedef struct {
    int size;
    int depth; /* of copies within copies */
    int64_t frame;
    bool allocates;
    bool runs_often;
    bool is_nest_over_arrays;
    bool has_moved;    /* into its only caller */
    bool *call_is_hot; /* in the order of the call graph's `calls` */
} Summary;

typedef struct {
    PassContext *context;
    const CallGraph *graph;
    Summary *summaries; /* by function id */
    int64_t budget;
    const InvariantCalls *left_for_licm;
} Inliner;

static Summary *summary_of(const Inliner *inliner, const Function *function)
{
    return &inliner->summaries[function->id];
}

/* ---- Measuring ---- */

static void measure(Summary *summary, const Function *function, Arena *arena)
{
    summary->size = blocks_code_size(blocks_of(function, arena));
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            summary->allocates |= quad->op == OP_NEW;
    for (int i = 0; i < function->slots.count; i++)
        summary->frame += function->slots.items[i]->size;
}

/* A call runs often if it is in a loop or a recursion, or if its caller runs often. */
static void find_hot_calls(Inliner *inliner, const Function *function, Arena *scratch)
{
    const CallNode *node = call_node(inliner->graph, function);
    Summary *summary = summary_of(inliner, function);
    summary->runs_often |= node->is_recursive;
    summary->call_is_hot = NEW_ARRAY(inliner->context->arena, bool, node->calls.count);
    const LoopForest *forest = NULL;
    if (!summary->runs_often && node->calls.count > 0)
        forest = loops_find(function, scratch);
    for (int i = 0; i < node->calls.count; i++) {
        const Quad *call = node->calls.items[i];
        summary->call_is_hot[i] = !forest || block_may_be_hot(forest, call->block);
        summary_of(inliner, call->callee)->runs_often |= summary->call_is_hot[i];
    }
}

/* Whether it is a loop nest over several array parameters. Calls may pass the arrays in any
 * combination, so only in a copy can the loop passes tell that they do not overlap. */
static bool is_nest_over_arrays(const Function *function, Arena *scratch)
{
    int pointers = 0;
    for (int i = 0; i < function->params.count; i++)
        pointers += function->params.items[i].value->type == TYPE_POINTER;
    LoopVec loops = pointers >= 2 ? loops_find(function, scratch)->all : (LoopVec){0};
    for (int i = 0; i < loops.count; i++)
        if (loops.items[i]->height > 0)
            return true;
    return false;
}

static Inliner inliner_new(PassContext *context, const CallGraph *graph,
                           const InvariantCalls *left_for_licm)
{
    Inliner inliner = {
        .context = context,
        .graph = graph,
        .summaries = NEW_ARRAY(context->arena, Summary, context->program->function_count),
        .budget = threshold(context, PARAM_INLINE_PROGRAM_GROWTH),
        .left_for_licm = left_for_licm,
    };
    FunctionVec functions = context->program->functions;
    for (int i = 0; i < functions.count; i++) {
        Summary *summary = summary_of(&inliner, functions.items[i]);
        measure(summary, functions.items[i], context->arena);
        inliner.budget += summary->size;
    }
    return inliner;
}

/* ---- Expanding ---- */

static void put_in_place(Inliner *inliner, Quad *call, BlockVec copy)
{
    Summary *caller = summary_of(inliner, call->block->function);
    const Summary *callee = summary_of(inliner, call->callee);
    caller->size += MAX(callee->size - quad_code_size(call), 1);
    caller->depth = MAX(caller->depth, callee->depth + 1);
    caller->frame += callee->frame;
    caller->allocates |= callee->allocates;
    replace_call(call, copy);
}

/* Returns the blocks of the copy, which last until `scratch` is emptied. */
static BlockVec expand(Inliner *inliner, Quad *call, Arena *scratch)
{
    arena_reset(scratch);
    BlockVec copy = copy_for_call(call, blocks_of(call->callee, scratch), scratch);
    put_in_place(inliner, call, copy);
    return copy;
}

/* ---- Deciding ---- */

/* Why the caller should not take the callee in, even at its only call; or NULL. */
static const char *lasting_obstacle(const Inliner *inliner, const Quad *call)
{
    const Function *function = call->block->function;
    const Summary *caller = summary_of(inliner, function);
    const Summary *callee = summary_of(inliner, call->callee);
    bool is_recursive = call_node(inliner->graph, function)->is_recursive;
    if (is_invariant_call(inliner->left_for_licm, call))
        return "the whole call may move out of its loop";
    if (callee->frame > 0 && is_recursive && caller->frame + callee->frame > MAX_RECURSIVE_FRAME)
        return "its variables would take room in every frame of a recursion";
    if (callee->frame > 0 && caller->frame + callee->frame > MAX_FRAME)
        return "the caller's frame would be too large";
    if (callee->size > quad_code_size(call) &&
        caller->size + callee->size > threshold(inliner->context, PARAM_INLINE_MAX_CALLER_SIZE))
        return "the caller would be too large";
    return NULL;
}

static int at_level(const Inliner *inliner, int allowed)
{
    Level level = inliner->context->level;
    if (level == LEVEL_S)
        return 0;
    return level >= LEVEL_3 ? 2 * allowed : allowed;
}

static int allowance(const Inliner *inliner, const Quad *call, bool is_hot)
{
    const Summary *callee = summary_of(inliner, call->callee);
    const PassContext *context = inliner->context;
    int allowed = threshold(context, PARAM_INLINE_GROWTH);
    if (is_hot || callee->is_nest_over_arrays)
        allowed += threshold(context, PARAM_INLINE_HOT_GROWTH);
    if (callee->allocates)
        allowed += threshold(context, PARAM_INLINE_NEW_GROWTH);
    for (int i = 0; i < call->arg_count; i++)
        if (!is_variable(arg(call, i)) && call->callee->params.items[i].value->uses)
            allowed += threshold(context, PARAM_INLINE_CONSTANT_GROWTH);
    return MIN(at_level(inliner, allowed), threshold(context, PARAM_INLINE_MAX_GROWTH));
}

static int growth_from(const Inliner *inliner, const Quad *call)
{
    return summary_of(inliner, call->callee)->size - quad_code_size(call);
}

/* Why the callee should not be copied, or NULL. */
static const char *obstacle(const Inliner *inliner, const Quad *call, bool is_hot)
{
    int growth = growth_from(inliner, call);
    if (call_node(inliner->graph, call->callee)->is_recursive)
        return "it is recursive";
    if (summary_of(inliner, call->callee)->depth >=
        threshold(inliner->context, PARAM_INLINE_MAX_DEPTH))
        return "it holds too many levels of inlined calls";
    if (growth > allowance(inliner, call, is_hot)) {
        if (inliner->context->level == LEVEL_S)
            return "the code would grow";
        return is_hot ? "it is too large" : "it is too large for a call outside any loop";
    }
    if (growth > 0 && growth > inliner->budget)
        return "the program has grown enough";
    return lasting_obstacle(inliner, call);
}

static bool has_one_call(const Inliner *inliner, const Function *function)
{
    return call_node(inliner->graph, function)->call_sites.count == 1;
}

static void note_left_alone(PassContext *context, const Quad *call, const char *reason)
{
    note_missed(context, call, "'%s' is not inlined: %s", call->callee->name, reason);
}

static void inline_small_callees(Inliner *inliner, Function *caller, Arena *scratch)
{
    PassContext *context = inliner->context;
    QuadVec calls = call_node(inliner->graph, caller)->calls;
    context->function = caller;
    for (int i = calls.count - 1; i >= 0; i--) {
        Quad *call = calls.items[i];
        const char *reason = obstacle(inliner, call, summary_of(inliner, caller)->call_is_hot[i]);
        if (reason && !has_one_call(inliner, call->callee) && call->callee != caller)
            note_left_alone(context, call, reason);
        if (reason ||
            !may_change(context, call, "'%s' is inlined: it is small", call->callee->name))
            continue;
        inliner->budget -= MAX(growth_from(inliner, call), 0);
        expand(inliner, call, scratch);
    }
}

static void push_calls(QuadVec *calls, const Block *block, Arena *arena)
{
    for (Quad *quad = block->call_count ? block->first : NULL; quad; quad = quad->next)
        if (is_program_call(quad))
            VEC_PUSH(arena, calls, quad);
}

static void inline_only_calls(Inliner *inliner, Function *caller, Arena *scratch)
{
    PassContext *context = inliner->context;
    QuadVec pending = {0};
    for (const Block *block = caller->entry; block; block = block->next)
        push_calls(&pending, block, context->arena);
    context->function = caller;
    while (pending.count > 0) {
        Quad *call = VEC_POP(&pending);
        if (!has_one_call(inliner, call->callee) || call->callee == caller)
            continue;
        const char *reason = lasting_obstacle(inliner, call);
        if (reason)
            note_left_alone(context, call, reason);
        if (reason || !may_change(context, call, "'%s' is inlined: this is its only call",
                                  call->callee->name))
            continue;
        summary_of(inliner, call->callee)->has_moved = true;
        BlockVec body = expand(inliner, call, scratch);
        for (int i = 0; i < body.count; i++)
            push_calls(&pending, body.items[i], context->arena);
    }
}

static void copy_small_functions(PassContext *context, const CallGraph *graph,
                                 const InvariantCalls *left_for_licm, Arena *scratch)
{
    Inliner inliner = inliner_new(context, graph, left_for_licm);
    FunctionVec order = inliner.graph->callees_first;
    for (int i = order.count - 1; i >= 0; i--) {
        find_hot_calls(&inliner, order.items[i], scratch);
        summary_of(&inliner, order.items[i])->is_nest_over_arrays =
            context->level >= LEVEL_3 && is_nest_over_arrays(order.items[i], scratch);
        arena_reset(scratch);
    }
    for (int i = 0; i < order.count; i++)
        inline_small_callees(&inliner, order.items[i], scratch);
}

static void move_functions_called_once(PassContext *context, const CallGraph *graph,
                                       const InvariantCalls *left_for_licm, Arena *scratch)
{
    Inliner inliner = inliner_new(context, graph, left_for_licm);
    FunctionVec order = inliner.graph->callees_first;
    for (int i = order.count - 1; i >= 0; i--)
        if (!summary_of(&inliner, order.items[i])->has_moved)
            inline_only_calls(&inliner, order.items[i], scratch);
}

static bool has_function_called_once(const CallGraph *graph)
{
    for (int i = 0; i < graph->callees_first.count; i++)
        if (call_node(graph, graph->callees_first.items[i])->call_sites.count == 1)
            return true;
    return false;
}

void pass_inline(PassContext *context)
{
    Arena scratch = {0};
    const CallGraph *graph = remove_unused_functions(context);
    InvariantCalls left_for_licm = invariant_calls_find(context->program, graph, context->arena);
    copy_small_functions(context, graph, &left_for_licm, &scratch);
    graph = remove_unused_functions(context);
    if (has_function_called_once(graph)) {
        move_functions_called_once(context, graph, &left_for_licm, &scratch);
        remove_unused_functions(context);
    }
    arena_free(&scratch);
}
