/* Recursion unrolling, with value numbering of the calls.
 *
 *     fib(n - 1) + fib(n - 2)   =>   (fib(n - 2) + fib(n - 3)) + fib(n - 2)    a call is inlined
 *                               =>   $1 := fib(n - 2); ($1 + fib(n - 3)) + $1   equal calls meet
 *
 * Where a function's calls of itself only add constants to its parameters, different ways down the
 * recursion arrive at the same arguments. A few levels in one body show them side by side, and each
 * result that is shared saves a whole subtree of calls, at every level.
 *
 * The function must only compute (opt/analysis/modref.h). Then memory does not change while it
 * runs, and equal arguments give equal results.
 *
 * The base cases are left out above. Because of them, the first of two equal calls may not have
 * run when the second is reached. So a flag says whether the result is known, and the second call
 * stays for when it is not. No call is added or moved, and one is skipped only after its equal has
 * come back. A check that fails or a call that never returns therefore does so where it did. */
#include "ir/arithmetic.h"
#include "opt/analysis/match.h"
#include "opt/analysis/modref.h"
#include "opt/calls/expand.h"
#include "opt/edit/ssa_repair.h"
#include "opt/passes.h"

#include <string.h>

/* A call, or the copy that has taken its place, between two blocks of its own. */
typedef struct {
    Block *before;
    Quad *result; /* a phi, which opens the block after it */
    Pos pos;
} Site;

/* The calls that add the same constants to the parameters. */
typedef struct {
    const int64_t *shifts;
    VEC(Site) sites;
} EqualCalls;

typedef struct {
    PassContext *context;
    BlockVec body; /* a copy of the function as it was, which nothing leads to */
    VEC(EqualCalls) classes;
} Unrolling;

/* ---- Calls that shift the parameters ---- */

/* What a call of the function itself adds to each parameter; NULL for any other quadruple. */
static const int64_t *shifts_of(const Quad *quad, Arena *arena)
{
    const Function *function = quad->block->function;
    if (quad->op != OP_CALL || quad->callee != function)
        return NULL;
    int64_t *shifts = NEW_ARRAY(arena, int64_t, quad->arg_count);
    for (int i = 0; i < quad->arg_count; i++) {
        Value *value = operand(quad, i);
        while (value->type == TYPE_INTEGER && offset_of(value).base != value) {
            shifts[i] = wrapping_add(shifts[i], offset_of(value).amount);
            value = offset_of(value).base;
        }
        if (value != function->params.items[i].value)
            return NULL;
    }
    return shifts;
}

static QuadVec shifting_calls(BlockVec blocks, Arena *arena)
{
    QuadVec calls = {0};
    for (int i = 0; i < blocks.count; i++)
        for (Quad *quad = blocks.items[i]->first; quad; quad = quad->next)
            if (shifts_of(quad, arena))
                VEC_PUSH(arena, &calls, quad);
    return calls;
}

/* Whether one of the calls can follow another, so that the recursion is a tree and not a chain.
 * The blocks and the calls are in reverse postorder. */
static bool branches_out(BlockVec blocks, QuadVec calls, Arena *arena)
{
    bool *has_called = NEW_ARRAY(arena, bool, blocks.items[0]->function->block_count);
    for (int i = 0, next = 0; next < calls.count; i++) {
        const Block *block = blocks.items[i];
        for (int j = 0; j < block->preds.count; j++)
            has_called[block->id] |= has_called[predecessor(block, j)->id];
        for (; next < calls.count && calls.items[next]->block == block; next++) {
            if (has_called[block->id])
                return true;
            has_called[block->id] = true;
        }
    }
    return false;
}

/* How many levels fit into `room` copies. Shifts add up in any order, so d levels of k calls have
 * at most (d + k choose d) - 1 different ones, and only those are copied. */
static int levels_that_fit(int calls, int room)
{
    int levels = 0;
    for (int64_t bodies = calls + 1; bodies - 1 <= room; levels++)
        bodies = bodies * (levels + 2 + calls) / (levels + 2);
    return levels;
}

/* ---- Unrolling ---- */

static EqualCalls *class_of(Unrolling *unrolling, const Quad *call)
{
    Arena *arena = unrolling->context->arena;
    const int64_t *shifts = shifts_of(call, arena);
    for (int i = 0; i < unrolling->classes.count; i++)
        if (!memcmp(unrolling->classes.items[i].shifts, shifts, call->arg_count * sizeof *shifts))
            return &unrolling->classes.items[i];
    VEC_PUSH(arena, &unrolling->classes, (EqualCalls){.shifts = shifts});
    return &VEC_LAST(&unrolling->classes);
}

static Site isolate(Quad *call)
{
    Site site = {.before = call->block, .pos = call->pos};
    block_split_before(call);
    site.result = phi_new(block_split_before(call->next), NULL, call->result->type);
    replace_uses(call->result, site.result->result);
    quad_set_arg(site.result, 0, call->result);
    return site;
}

/* Takes the calls in the order in which they run. Of equal ones only the first is inlined, since
 * the others will seldom be made. */
static void unroll(Unrolling *unrolling, QuadVec calls, int levels)
{
    Arena *arena = unrolling->context->arena;
    for (int i = 0; i < calls.count; i++) {
        Quad *call = calls.items[i];
        EqualCalls *class = class_of(unrolling, call);
        VEC_PUSH(arena, &class->sites, isolate(call));
        if (levels == 0 || class->sites.count > 1)
            continue;
        BlockVec copy = copy_for_call(call, unrolling->body, arena);
        replace_call(call, copy);
        unroll(unrolling, shifting_calls(copy, arena), levels - 1);
    }
}

/* ---- Sharing results ---- */

/* The flag and the result are two new variables, which each site sets. Both start as zero. */
static void share_result(PassContext *context, const EqualCalls *class)
{
    Value *yes = constant_boolean(context->program, true);
    SsaRepair is_known = {.arena = context->arena, .name = "known", .type = TYPE_BOOLEAN};
    SsaRepair result = {.arena = context->arena, .type = context->function->result_type};
    for (int i = 0; i < class->sites.count; i++) {
        const Quad *phi = class->sites.items[i].result;
        repair_define_at_start(&is_known, phi->block, yes);
        repair_define_at_start(&result, phi->block, phi->result);
    }
    for (int i = 1; i < class->sites.count; i++) {
        Site site = class->sites.items[i];
        Value *flag = repair_value_at_end(&is_known, site.before);
        if (flag == constant_boolean(context->program, false) ||
            !may_change_at(context, site.pos, "this call is skipped if an equal one has been made"))
            continue;
        Value *earlier = repair_value_at_end(&result, site.before);
        Block *call = successor(site.before, 0);
        block_remove_terminator(site.before);
        Builder builder = {.block = site.before, .pos = site.pos};
        emit_branch(&builder, REL_EQ, flag, yes, site.result->block, call);
        quad_set_arg(site.result, site.before->succs.items[0]->index, earlier);
    }
}

void pass_unroll_recursion(PassContext *context)
{
    Function *function = context->function;
    Arena *arena = context->arena;
    /* Each copy would add its slots to every frame of the recursion. */
    if (function->result_type == TYPE_NONE || function->slots.count > 0 ||
        !function_only_computes(context->modref, function))
        return;
    BlockVec blocks = reverse_postorder(function, arena);
    QuadVec calls = shifting_calls(blocks, arena);
    if (!branches_out(blocks, calls, arena))
        return;
    int room = threshold(context, PARAM_RECURSION_MAX_GROWTH) / blocks_code_size(blocks);
    int levels = levels_that_fit(calls.count, room);
    if (levels == 0) {
        note_missed(context, calls.items[0], "'%s' is too large to unroll", function->name);
        return;
    }
    if (!may_change(context, calls.items[0], "'%s' is inlined into itself, %d level%s deep",
                    function->name, levels, levels == 1 ? "" : "s"))
        return;
    Unrolling unrolling = {context, .body = detached_copy(blocks, arena)};
    unroll(&unrolling, calls, levels);
    for (int i = 0; i < unrolling.classes.count; i++)
        share_result(context, &unrolling.classes.items[i]);
}
