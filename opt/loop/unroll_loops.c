/* Partial loop unrolling.
 *
 *     while i < n do begin s := s + a[i]; i := i + 1 end
 *         =>   while i < n - 3 do begin s := s + a[i] + ... + a[i + 3]; i := i + 4 end;
 *              while i < n do begin s := s + a[i]; i := i + 1 end
 *
 * This saves three steps and three tests out of four, which shows only where the body is a few
 * quadruples and nothing in it is slow. A loop with a second exit is a search, which mostly ends
 * too soon to repay the extra tests around the two loops. */
#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"
#include "target/costs.h"

/* With reals, each iteration waits for the arithmetic of the one before. An exchange under an `if`,
 * as in bubble sort, keeps its branch, and copies of that are predicted worse. */
static bool is_small_and_quick(const Loop *loop, int max_size)
{
    int size = 0, guarded_stores = 0;
    for (int i = 0; i < loop->block_count; i++) {
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            if (quad_is_slow(quad) || (quad->op == OP_PHI && quad->type == TYPE_REAL))
                return false;
            if (quad->op == OP_STORE && !runs_every_iteration(loop, quad->block) &&
                ++guarded_stores > 1)
                return false;
            size += quad_work(quad) > 0 ? quad_code_size(quad) : 0;
        }
    }
    return size <= max_size;
}

static bool unroll_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    int factor = threshold(work->context, PARAM_UNROLL_FACTOR);
    StripMine strip;
    if (loop->height > 0 || loop->has_irregular_cycle ||
        !is_small_and_quick(loop, threshold(work->context, PARAM_UNROLL_MAX_SIZE)) ||
        loop_exits(loop, work->context->arena).count > 1 ||
        !strip_mine_plan(&strip, &work->inductions, factor) ||
        !afford_growth(work, factor * loop_size(loop)) ||
        !may_change(work->context, strip.test.branch,
                    "unrolled the loop %d times, and kept it for the last iterations", factor))
        return false;

    strip_mine_begin(&strip);
    for (int i = 0; i < factor; i++) {
        strip_mine_advance(&strip, i);
        loop_peel_staying(loop, &strip.test, work->context->arena);
    }
    strip_mine_end(&strip);
    loop->header->is_brief = true;
    return true;
}

void pass_unroll_loops(PassContext *context)
{
    rewrite_loops(context, unroll_loop, 1);
}
