/* Partial loop unrolling.
 *
 *     while i < n do begin s := s + a[i]; i := i + 1 end
 *         =>   while i < n - 3 do begin s := s + a[i] + ... + a[i + 3]; i := i + 4 end;
 *              while i < n do begin s := s + a[i]; i := i + 1 end
 *
 * This saves three steps and three tests out of four, which shows only where the body is a few
 * quadruples and nothing in it is slow. A loop with a second exit is a search, which mostly ends
 * too soon to repay the extra tests around the two loops. */
#include "opt/loop/strided.h"
#include "opt/passes.h"

enum {
    FACTOR = 4,
    MAX_LOOP_COST = 12,
    SLOW = MAX_LOOP_COST + 1
};

/* Roughly, the number of instructions. */
static int quad_cost(const Quad *quad)
{
    switch (quad->op) {
    case OP_PHI:
        /* Each iteration waits for the real arithmetic of the one before. */
        return quad->type == TYPE_REAL ? SLOW : 0;
    case OP_COPY:
    case OP_JUMP:
    case OP_ARRAY:
    case OP_FIELD:
        return 0;
    case OP_DIV:
    case OP_MOD:
    case OP_DIVIDE:
    case OP_CLEAR:
    case OP_MOVE:
    case OP_NEW:
    case OP_DISPOSE:
    case OP_CALL:
    case OP_SWITCH:
        return SLOW;
    default:
        if (quad->op >= OP_SQRT && quad->op <= OP_LN)
            return SLOW;
        return !op_is(quad->op, OP_CHECKS) || quad_is_open_check(quad);
    }
}

static bool is_small(const Loop *loop)
{
    int cost = 0;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            cost += quad_cost(quad);
    return cost <= MAX_LOOP_COST;
}

static bool unroll_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    Strided strided;
    if (loop->height > 0 || loop->has_irregular_cycle || !is_small(loop) ||
        loop_exits(loop, work->context->arena).count > 1 || !strided_plan(&strided, work, FACTOR) ||
        !afford_growth(work, FACTOR * loop_size(loop)) ||
        !may_change(work->context, strided.test.branch,
                    "unrolled the loop %d times, and kept it for the last iterations", FACTOR))
        return false;

    strided_begin(&strided);
    for (int i = 0; i < FACTOR; i++) {
        strided_advance(&strided, i);
        loop_peel_staying(loop, &strided.test, work->context->arena);
    }
    strided_end(&strided);
    loop->header->is_brief = true;
    return true;
}

void pass_unroll_loops(PassContext *context)
{
    rewrite_loops(context, unroll_loop, 1);
}
