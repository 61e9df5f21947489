/* The walk that the passes which reshape loops have in common. */
#include "opt/loop/rewrite.h"

#include "opt/edit/loop_form.h"
#include "support/bitset.h"

/* A pass may add a fixed amount and a share of the size, so that a function with thousands of
 * loops does not multiply. */
enum {
    GROWTH_SHARE = 8
};

static bool rewrite_round(LoopWork *work, LoopRewrite *rewrite)
{
    Arena *arena = work->pass_arena, *loop_arena = work->context->arena;
    const LoopForest *forest = loops_normalize(work->context->function, arena);
    Bitset stale = bitset_new(arena, forest->all.count);
    bool changed = false;
    work->ranges = NULL;
    for (int i = 0; i < forest->shallow.count; i++) {
        const Loop *loop = forest->shallow.items[i];
        if (bitset_has(stale, loop->id))
            continue;
        arena_reset(loop_arena);
        work->loop = loop;
        work->inductions = (Inductions){.arena = loop_arena, .loop = loop};
        if (!rewrite(work))
            continue;
        changed = true;
        journal_rewrote(work->context->journal, loop->header);
        for (; loop && !bitset_has(stale, loop->id); loop = loop->parent)
            bitset_add(stale, loop->id);
    }
    return changed;
}

void rewrite_loops(PassContext *context, LoopRewrite *rewrite, int max_rounds)
{
    Function *function = context->function;
    PassContext loop_context = *context;
    loop_context.arena = arena_child(context->arena);
    LoopWork work = {.context = &loop_context,
                     .pass_arena = context->arena,
                     .growth_left = threshold(context, PARAM_LOOP_FUNCTION_GROWTH) +
                                    function->value_count / GROWTH_SHARE};
    for (int round = 0; round < max_rounds && rewrite_round(&work, rewrite); round++)
        remove_unreachable_blocks(function, context->arena);
}

bool afford_growth(LoopWork *work, int growth)
{
    if (growth > work->growth_left ||
        (growth > 0 && (loop_is_cold(work->loop) || work->loop->header->is_brief)))
        return false;
    work->growth_left -= growth;
    return true;
}

const Aliases *work_aliases(LoopWork *work)
{
    const PassContext *context = work->context;
    if (!work->aliases)
        work->aliases = aliases_find(context->modref, context->function, work->pass_arena);
    return work->aliases;
}

const Ranges *work_ranges(LoopWork *work)
{
    if (!work->ranges)
        work->ranges = ranges_find(work->context->function, work->pass_arena);
    return work->ranges;
}

bool loop_has(const Loop *loop, unsigned flags)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (op_is(quad->op, flags) && (!op_is(quad->op, OP_CHECKS) || quad_is_open_check(quad)))
                return true;
    return false;
}
