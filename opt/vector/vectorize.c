/* Vectorisation: several iterations of a loop at once, each in a lane of a vector.
 *
 *     while i < n do begin              while i < n - 4 do begin
 *       c[i] := a[i] + b[i];              c[i..i+3] := a[i..i+3] + b[i..i+3]; i := i + 4
 *       i := i + 1               =>     end;
 *     end                               (the loop as it was)
 *
 * For an innermost loop, plan.h says whether that is legal and pays, and transform.h does it.
 * outer.h does both for a loop around an ordered sum.
 *
 * The pass runs twice. The early run takes outer loops before unroll-and-jam does, and loops with
 * `if`s before if-convert and jump-tables disguise them. The late run takes the rest, which those
 * passes have made better, and gives the reasons for what is left. */
#include "opt/passes.h"
#include "opt/vector/outer.h"
#include "opt/vector/transform.h"

enum {
    FIXED_GROWTH = 30
};

/* Not a checked copy, and neither a vector loop nor the scalar loop beside one. */
static bool is_candidate(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        if (block_needs_vectors(loop->blocks[i]))
            return false;
    return !loop_is_cold(loop) && !loop->header->is_vectorized &&
           !(loop->parent && loop->parent->header->is_vectorized);
}

static bool give_up(LoopWork *work, const Quad *culprit, const char *reason)
{
    if (work->context->is_late)
        note_missed(work->context, culprit, "the loop is not vectorised: %s", reason);
    return false;
}

static bool afford(LoopWork *work, int growth)
{
    return afford_growth(work, growth) ||
           give_up(work, work->loop->header->last, "its subprogram has grown too much already");
}

static bool may_use_long_vectors(const PassContext *context)
{
    return longest_vector(context->march) == LONG_VECTOR;
}

/* ---- Outer loops ---- */

static int growth_of(const Nest *nest)
{
    return nest->lane_count * (nest->size - loop_size(nest->inner)) / 2;
}

/* The nest stays behind the new loop, and so is there for the short vectors to take. */
static bool vectorize_outer_long(LoopWork *work)
{
    Nest nest;
    if (work->loop->height != 1 || !is_candidate(work->loop) ||
        !plan_long_outer_loop(&nest, work) || !afford_growth(work, growth_of(&nest)) ||
        !may_change_at(work->context, nest.strided.test.branch->pos,
                       "vectorised the outer loop for AVX-512: %d iterations at a time",
                       nest.lane_count))
        return false;
    vectorize_nest(&nest, TYPE_INTEGER8);
    return true;
}

static bool vectorize_outer(LoopWork *work)
{
    const Loop *loop = work->loop;
    if (loop->height == 0 || !is_candidate(loop))
        return false;
    Nest nest;
    const char *obstacle = loop->height > 1 ? "only the two innermost loops of a nest can be"
                                            : plan_outer_loop(&nest, work);
    if (obstacle)
        return give_up(work, loop->header->last, obstacle);
    if (!afford(work, growth_of(&nest)) ||
        !may_change_at(work->context, nest.strided.test.branch->pos,
                       "vectorised the outer loop: %d iterations at a time, each with its own sum",
                       nest.lane_count))
        return false;
    vectorize_nest(&nest, TYPE_INTEGER4);
    loop->header->is_vectorized = true;
    return true;
}

/* ---- Innermost loops ---- */

static bool branches_inside(const Loop *loop)
{
    for (int i = 1; i < loop->block_count; i++)
        if (!runs_every_iteration(loop, loop->blocks[i]))
            return true;
    return false;
}

/* if-convert turns a new minimum into a select, which needs no escape. But it would guard an access
 * under an `if` by selecting its address, which no vector can follow. */
static bool had_better_wait(const Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++) {
        QuadVec accesses = plan->cells.items[i]->accesses;
        for (int j = 0; j < accesses.count; j++)
            if (!runs_every_iteration(plan->loop, accesses.items[j]->block))
                return false;
    }
    return plan->has_rare_path;
}

static const char *long_groups_of(const Plan *plan)
{
    if (!plan->longer || group_size(plan->longer) == group_size(plan))
        return "";
    return arena_printf(plan_arena(plan), " (%d with AVX-512)", group_size(plan->longer));
}

static const char *description_of(const Plan *plan)
{
    if (plan->has_early_exit)
        return ", until one would leave the loop";
    if (plan->has_rare_path)
        return ", as long as none takes a rare `if`";
    if (plan->divisions.count > 0)
        return ", as long as what it divides is from 0 to 2^31 - 1";
    return plan->overlaps.count > 0 ? ", where its arrays do not overlap" : "";
}

static void carry_out(const Plan *plan, Block *first_test)
{
    plan->loop->header->is_vectorized = true;
    if (first_test)
        vectorize_scan(plan, first_test);
    else if (plan->joining == JOIN_IN_TURNS)
        vectorize_in_turns(plan);
    else if (plan->joining == JOIN_AS_SEARCH)
        vectorize_search(plan);
    else
        vectorize_ahead(plan);
}

static bool vectorize_innermost(LoopWork *work)
{
    PassContext *context = work->context;
    const Loop *loop = work->loop;
    if (loop->height > 0 || !(context->is_late || branches_inside(loop)) || !is_candidate(loop))
        return false;
    Plan plan;
    if (!make_plan(&plan, work))
        return give_up(work, plan.culprit, plan.reason);
    if ((!context->is_late && had_better_wait(&plan)) ||
        !afford(work, FIXED_GROWTH + (plan.parts + 1 + plan.head_start / 2) * loop_size(loop)))
        return false;
    /* A scan mostly ends within one group, so long vectors have nothing to add. */
    Block *first_test = find_first_test(&plan);
    if (!first_test && may_use_long_vectors(context))
        plan.longer = plan_long_vectors(&plan);
    if (!may_change_at(context, loop->header->last->pos,
                       "vectorised the loop: %d iterations at a time%s%s", group_size(&plan),
                       long_groups_of(&plan), description_of(&plan)))
        return false;
    carry_out(&plan, first_test);
    return true;
}

void pass_vectorize(PassContext *context)
{
    if (context->march == MARCH_X86_64)
        return;
    if (may_use_long_vectors(context))
        rewrite_loops(context, vectorize_outer_long, 1);
    rewrite_loops(context, vectorize_outer, 1);
    rewrite_loops(context, vectorize_innermost, 1);
}
