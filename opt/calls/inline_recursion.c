/* Recursive inlining: a small function takes in copies of itself.
 *
 *     if n > 0 then walk(n - 1); visit(n)
 *         =>   if n > 0 then begin if n > 1 then walk(n - 2); visit(n - 1) end; visit(n)
 *
 * Each round doubles the levels that one call serves. Fewer calls are made, and fewer are open at
 * once, so the processor can predict more of the returns. The levels share the registers, though,
 * so a last round pays only in a function that stores nothing, whose time is all in its calls. */
#include "opt/analysis/frequency.h"
#include "opt/analysis/modref.h"
#include "opt/calls/expand.h"
#include "opt/passes.h"

/* In reverse order, which is the cheapest for replacing them: see expand.h. */
static QuadVec calls_of_itself(const Function *function, Arena *arena)
{
    QuadVec calls = {0};
    for (const Block *block = function->last_block; block; block = block->prev)
        for (Quad *quad = block->last; quad; quad = quad->prev)
            if (quad->op == OP_CALL && quad->callee == function)
                VEC_PUSH(arena, &calls, quad);
    return calls;
}

static bool starts_at_constant(const Quad *phi)
{
    for (int i = 0; i < phi->arg_count; i++)
        if (is_constant(arg(phi, i)))
            return true;
    return false;
}

/* Whether the call stands in a loop like `while u < n do if edge[v][u] then visit(u)`. The
 * vectoriser can speed that loop up, but not once a copy of it has taken the place of the call. */
static bool is_rare_arm_of_scan(const Quad *call, Arena *arena)
{
    const LoopForest *forest = loops_find(call->callee, arena);
    const Loop *loop = innermost_loop(forest, call->block);
    if (!loop || loop_recursion(loop) == BACKTRACKS)
        return false;
    for (int i = 0; i < call->arg_count; i++) {
        const Quad *phi = defined_by(arg(call, i), OP_PHI);
        if (phi && phi->block == loop->header && starts_at_constant(phi))
            return true;
    }
    return false;
}

/* Why the function should not take in copies at these calls, or NULL. */
static const char *obstacle(const PassContext *context, QuadVec calls, BlockVec body)
{
    bool is_level_3 = context->level >= LEVEL_3;
    int allowed = threshold(context, PARAM_INLINE_RECURSIVE_GROWTH) * (is_level_3 ? 2 : 1);
    if (context->function->slots.count > 0)
        return "its variables would take room in every frame";
    if ((int64_t)calls.count * blocks_code_size(body) > allowed)
        return "it is too large";
    if (is_level_3 && is_rare_arm_of_scan(calls.items[0], context->arena))
        return "its loop is better vectorised";
    return NULL;
}

/* All the copies are made before the first is put in, so that none contains another. Returns
 * whether there were any. */
static bool take_in_copies(PassContext *context, QuadVec calls, BlockVec body)
{
    VEC(BlockVec) copies = {0};
    for (int i = 0;
         i < calls.count && may_change(context, calls.items[i], "'%s' is inlined into itself",
                                       context->function->name);
         i++)
        VEC_PUSH(context->arena, &copies, copy_for_call(calls.items[i], body, context->arena));
    for (int i = 0; i < copies.count; i++)
        replace_call(calls.items[i], copies.items[i]);
    return copies.count > 0;
}

void pass_inline_recursion(PassContext *context)
{
    const Function *function = context->function;
    int rounds = threshold(context, PARAM_INLINE_RECURSIVE_ROUNDS) +
                 function_only_computes(context->modref, function);
    for (int round = 0; round < rounds; round++) {
        QuadVec calls = calls_of_itself(function, context->arena);
        if (calls.count == 0)
            return;
        BlockVec body = blocks_of(function, context->arena);
        const char *reason = obstacle(context, calls, body);
        if (reason && round == 0)
            note_missed(context, calls.items[0], "'%s' is not inlined into itself: %s",
                        function->name, reason);
        if (reason || !take_in_copies(context, calls, body))
            return;
    }
}
