/* Vectorisation: several iterations of a loop at once, each in a lane of a vector.
 *
 *     while i < n do begin              while i < n - 4 do begin
 *       c[i] := a[i] + b[i];              c[i..i+3] := a[i..i+3] + b[i..i+3]; i := i + 4
 *       i := i + 1               =>     end;
 *     end                               (the loop as it was)
 *
 * For an innermost loop, plan.h says whether that is legal and pays, and transform.h does it.
 * outer.h does both for a loop around an ordered sum. */
#include "opt/passes.h"
#include "opt/vector/outer.h"
#include "opt/vector/transform.h"

enum {
    FIXED_GROWTH = 30
};

static bool has_vectors(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad_needs_vectors(quad))
                return true;
    return false;
}

static bool give_up(LoopWork *work, const Quad *culprit, const char *reason)
{
    note_missed(work->context, culprit, "the loop is not vectorised: %s", reason);
    return false;
}

static bool afford(LoopWork *work, int growth)
{
    return afford_growth(work, growth) ||
           give_up(work, work->loop->header->last, "its subprogram has grown too much already");
}

static bool vectorize_outer(LoopWork *work)
{
    const Loop *loop = work->loop;
    if (loop->height == 0 || loop_is_cold(loop) || has_vectors(loop))
        return false;
    Nest nest;
    const char *obstacle = loop->height > 1 ? "only the two innermost loops of a nest can be"
                                            : plan_outer_loop(&nest, work);
    if (obstacle)
        return give_up(work, loop->header->last, obstacle);
    if (!afford(work, nest.lane_count * (nest.size - loop_size(nest.inner)) / 2) ||
        !may_change(work->context, nest.strided.test.branch,
                    "vectorised the outer loop: %d iterations at a time, each with its own sum",
                    nest.lane_count))
        return false;
    vectorize_nest(&nest);
    return true;
}

static const char *description_of(const Plan *plan)
{
    if (plan->has_early_exit)
        return "until one would leave the loop";
    if (plan->can_escape)
        return "wherever its `if` is false for all of them";
    return plan->overlaps.count > 0 ? "if its arrays turn out not to overlap" : "in vectors";
}

static bool vectorize_innermost(LoopWork *work)
{
    PassContext *context = work->context;
    const Loop *loop = work->loop;
    if (loop->height > 0 || loop_is_cold(loop) || has_vectors(loop))
        return false;
    Plan plan;
    if (!make_plan(&plan, work)) {
        return give_up(work, plan.culprit, plan.reason);
    }
    if (!afford(work, FIXED_GROWTH + plan.parts * loop_size(loop)) ||
        !may_change_at(context, loop->header->last->pos,
                       "vectorised the loop: %d iterations at a time, %s", group_size(&plan),
                       description_of(&plan)))
        return false;
    Block *first_test = find_first_test(&plan);
    if (first_test)
        vectorize_scan(&plan, first_test);
    else if (plan.can_escape || has_changing_overlap(&plan))
        vectorize_in_turns(&plan);
    else
        vectorize_ahead(&plan);
    return true;
}

void pass_vectorize(PassContext *context)
{
    if (context->march == MARCH_X86_64)
        return;
    rewrite_loops(context, vectorize_outer, 1);
    rewrite_loops(context, vectorize_innermost, 1);
}
