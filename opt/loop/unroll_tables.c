/* Complete unrolling of a loop over a constant table.
 *
 *     dx[0] := 1; dx[1] := -1; ...
 *     while k < 2 do begin visit(x + dx[k]); k := k + 1 end   =>   visit(x + 1); visit(x - 1)
 *
 * PCL has no constant arrays, so the moves of a game or the neighbours in a grid are stored into
 * globals at the start, which ipa-prop finds out. In each copy of the body the index is a constant,
 * and load-elim puts the table's entry in the place of its load. Tests of the bounds then fold or
 * are shared, and each move gets branches of its own, which predict better.
 *
 * That pays even beside a call, so this pass copies larger loops than peel-loops does. */
#include "opt/analysis/match.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    MAX_ROUNDS = 2
};

/* The constant table that the quadruple loads from, at a known place in each iteration; or NULL. */
static const Object *table_stepped_through(LoopWork *work, const Quad *quad)
{
    const Affine *address = quad->op == OP_LOAD ? affine_of(&work->inductions, arg(quad, 0)) : NULL;
    if (!address || constant_step(address) == 0 || address->first.term_count > 0)
        return NULL;
    const Value *base = address->first.base;
    return base && base->kind == VALUE_ADDRESS && base->object->entries ? base->object : NULL;
}

static const Object *table_of_loop(LoopWork *work)
{
    for (int i = 0; i < work->loop->block_count; i++)
        for (const Quad *quad = work->loop->blocks[i]->first; quad; quad = quad->next) {
            const Object *table = table_stepped_through(work, quad);
            if (table)
                return table;
        }
    return NULL;
}

/* Marks each arm that stores as taken once in `moves` times. A search of a grid or a game visits
 * each place once, so on average only one of the moves from a place finds a new one to record. */
static void hint_at_rare_arms(const Loop *loop, int64_t moves)
{
    for (int i = 0; i < loop->block_count; i++) {
        const Block *block = loop->blocks[i];
        if (block->preds.count != 1 || predecessor(block, 0)->last->op != OP_BRANCH ||
            runs_every_iteration(loop, block))
            continue;
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_STORE)
                block->preds.items[0]->percent = (int)(100 / MAX(moves, 2));
    }
}

static bool unroll_over_table(LoopWork *work)
{
    ExitTest test;
    int64_t count;
    if (!find_exit_test(&work->inductions, &test) || !constant_repeat_count(&test, &count) ||
        count > threshold(work->context, PARAM_PEEL_MAX_TRIPS))
        return false;
    const Object *table = table_of_loop(work);
    int growth = (int)count * loop_size(work->loop);
    if (!table || growth > threshold(work->context, PARAM_TABLE_MAX_GROWTH) ||
        !afford_growth(work, growth) ||
        !may_change(work->context, test.branch,
                    "wrote out every iteration of the loop over the constant table '%s'",
                    table->name))
        return false;
    hint_at_rare_arms(work->loop, count);
    loop_write_out(work->loop, &test, count, work->context->arena);
    return true;
}

/* Most programs have no table, and their loops need no analysis. */
void pass_unroll_tables(PassContext *context)
{
    if (names_a_table(context->function))
        rewrite_loops(context, unroll_over_table, MAX_ROUNDS);
}
