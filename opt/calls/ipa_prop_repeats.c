/* Repeated calls.
 *
 *     if f(i) > best then best := f(i)     =>   $1 := f(i); if $1 > best then best := $1
 *
 * A function that only computes gives the same result for the same arguments and the same memory.
 * It may have checks and loops: the second call runs only if the first came back. */
#include "opt/analysis/alias.h"
#include "opt/calls/ipa_prop.h"

enum {
    MAX_LOOK_BACK = 100 /* quadruples */
};

static bool is_same_call(const Quad *earlier, const Quad *call)
{
    if (!quad_same_operator(earlier, call))
        return false;
    for (int i = 0; i < call->arg_count; i++)
        if (operand(earlier, i) != operand(call, i))
            return false;
    return true;
}

static bool may_disturb(const Aliases *aliases, const Quad *quad, const Footprint *read)
{
    Footprint written = quad_footprint(aliases->modref, aliases->pointers, quad, ACCESS_WRITE);
    return (written.types & read->types) && regions_meet(&written.regions, &read->regions);
}

/* Where ways meet, one that is not looked at may have written memory. */
static const Quad *find_same_call(const Aliases *aliases, const Dominators *dominators,
                                  const Quad *call)
{
    Footprint read = quad_footprint(aliases->modref, aliases->pointers, call, ACCESS_READ);
    const Quad *quad = call;
    for (int seen = 0; seen < MAX_LOOK_BACK; seen++) {
        const Block *block = quad->block;
        if (quad->prev)
            quad = quad->prev;
        else if (block->preds.count == 1 || (block->preds.count > 1 && !read.types))
            quad = immediate_dominator(dominators, block)->last;
        else
            return NULL;
        if (is_same_call(quad, call))
            return quad;
        if (read.types && may_disturb(aliases, quad, &read))
            return NULL;
    }
    return NULL;
}

/* `last_caller` tells, by function id, which function was last seen to call it. */
static QuadVec calls_that_may_repeat(const PassContext *context, QuadVec calls,
                                     const Function **last_caller)
{
    QuadVec found = {0};
    for (int i = 0; i < calls.count; i++) {
        Quad *call = calls.items[i];
        if (call->result && last_caller[call->callee->id] == context->function &&
            function_only_computes(context->modref, call->callee))
            VEC_PUSH(context->arena, &found, call);
        last_caller[call->callee->id] = context->function;
    }
    return found;
}

static void reuse_results(PassContext *context, QuadVec calls, Arena *scratch)
{
    const Aliases *aliases = aliases_find(context->modref, context->function, scratch);
    const Dominators *dominators = dominators_find(context->function, scratch);
    for (int i = 0; i < calls.count; i++) {
        const Quad *earlier = find_same_call(aliases, dominators, calls.items[i]);
        if (earlier && may_change(context, calls.items[i], "this repeats the call on line %d",
                                  earlier->pos.line))
            quad_replace(calls.items[i], earlier->result);
    }
}

bool remove_repeated_calls(PassContext *context, const CallGraph *graph)
{
    const Program *program = context->program;
    int64_t changes_before = context->journal->change_count;
    const Function **last_caller =
        NEW_ARRAY(context->arena, const Function *, program->function_count);
    Arena scratch = {0};
    for (int i = 0; i < program->functions.count; i++) {
        context->function = program->functions.items[i];
        QuadVec calls =
            calls_that_may_repeat(context, call_node(graph, context->function)->calls, last_caller);
        if (calls.count > 0)
            reuse_results(context, calls, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return context->journal->change_count > changes_before;
}
