/* Peeling the first iteration of an inner loop that goes on only while elements match.
 *
 *     j := 0; while a[i + j] = b[j] do j := j + 1
 *         =>   j := 0; if a[i] = b[0] then begin j := 1; while a[i + j] = b[j] do j := j + 1 end
 *
 * That iteration is mostly the only one. The code that sets up the loop then runs only if there is
 * a second, and what the first reads may not depend on the outer loop at all. */
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

/* How often the loop is taken to go on. */
enum {
    PERCENT_FIRST_MATCH = 10,
    PERCENT_LATER_MATCH = 50
};

/* The hint on the loop's own edge also tells a later run that the loop has been peeled. */
static bool peel_likely_last(LoopWork *work)
{
    const Loop *loop = work->loop;
    Arena *arena = work->context->arena;
    Edge *match = edge_on_match(loop);
    if (!match || match->percent || !loop->parent ||
        loop_size(loop) > threshold(work->context, PARAM_PEEL_FIRST_MAX_SIZE) ||
        loop_has(loop, OP_CALLS) || !afford_growth(work, loop_size(loop)) ||
        !may_change(work->context, match->from->last,
                    "wrote out the first iteration, which is likely to be the last"))
        return false;
    loop_close(loop, arena);
    Clone first = loop_peel(loop, arena);
    cloned_edge(&first, match)->percent = PERCENT_FIRST_MATCH;
    match->percent = PERCENT_LATER_MATCH;
    return true;
}

void pass_peel_matches(PassContext *context)
{
    rewrite_loops(context, peel_likely_last, 1);
}
