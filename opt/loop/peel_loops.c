/* Complete peeling of loops with a small, known count.
 *
 *     i := 0; while i < 3 do begin s := s + a[i]; i := i + 1 end
 *         =>   s := s + a[0]; s := s + a[1]; s := s + a[2]
 *
 * The counter becomes a constant in each copy, so const-prop can fold indexes and checks. Other
 * exits stay in every copy. A nest is peeled from the inside, for as long as it stays small. */
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

#include <inttypes.h>

enum {
    MAX_REPEATS = 16,
    MAX_PEELED_SIZE = 256,
    /* Beside a call, the cost of the loop itself is small. */
    MAX_PEELED_SIZE_WITH_CALLS = 32,
    MAX_ROUNDS = 4
};

static bool peel_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    ExitTest test;
    int64_t count;
    if (loop->height > 0 || !find_exit_test(&work->inductions, &test) ||
        !constant_repeat_count(&test, &count) || count > MAX_REPEATS)
        return false;
    int growth = (int)count * loop_size(loop);
    if (growth > (loop_has(loop, OP_CALLS) ? MAX_PEELED_SIZE_WITH_CALLS : MAX_PEELED_SIZE) ||
        !afford_growth(work, growth) ||
        !may_change(work->context, test.branch,
                    "wrote out every iteration of the loop, whose test is made %" PRId64 " time%s",
                    count + 1, count == 0 ? "" : "s"))
        return false;

    Arena *arena = work->context->arena;
    loop_close(loop, arena);
    for (int i = 0; i < count; i++)
        loop_peel_staying(loop, &test, arena);
    loop_run_once(loop, &test);
    return true;
}

void pass_peel_loops(PassContext *context)
{
    rewrite_loops(context, peel_loop, MAX_ROUNDS);
}
