/* Vectorisation: several iterations of a loop at once, each in a lane of a vector.
 *
 *     while i < n do begin              while i < n - 4 do begin
 *       c[i] := a[i] + b[i];              c[i..i+3] := a[i..i+3] + b[i..i+3]; i := i + 4
 *       i := i + 1               =>     end;
 *     end                               (the loop as it was)
 *
 * For an innermost loop, plan.h says whether that is legal and pays, and skeleton.h does it.
 * outer.h does both for a loop around an ordered sum, and while_loop.h for one around a `while`.
 *
 * The pass runs twice. The early run takes outer loops before unroll-and-jam does, and loops with
 * `if`s before if-convert and jump-tables disguise them. The late run takes the rest, which those
 * passes have made better, and gives the reasons for what is left. */
#include "opt/passes.h"
#include "opt/vector/outer.h"
#include "opt/vector/skeleton.h"
#include "opt/vector/while_loop.h"

enum {
    FIXED_GROWTH = 30,
    MAX_WHILE_LOOPS = 4 /* that are tried in one outer loop */
};

static const char TOO_LARGE[] = "its subprogram has grown too much already";

/* The loop is not the checked copy that version-loops leaves, nor part of a vector loop's skeleton.
 */
static bool is_undecided(const Loop *loop)
{
    return !loop_is_cold(loop) && !loop->header->is_vectorized &&
           !(loop->parent && loop->parent->header->is_vectorized);
}

static bool holds_vectors(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        if (block_needs_vectors(loop->blocks[i]))
            return true;
    return false;
}

static bool is_candidate(const Loop *loop)
{
    return is_undecided(loop) && !holds_vectors(loop);
}

/* What a remark on the whole loop points at. An inverted loop has its own test last. */
static const Quad *test_of(const Loop *loop)
{
    for (int i = loop->block_count - 1; i > 0; i--)
        for (int j = 0; j < loop->blocks[i]->succs.count; j++)
            if (!loop_contains(loop, successor(loop->blocks[i], j)) &&
                runs_every_iteration(loop, loop->blocks[i]))
                return loop->blocks[i]->last;
    return loop->header->last;
}

static bool give_up(LoopWork *work, const Quad *culprit, const char *reason)
{
    if (!work->context->is_early)
        note_missed(work->context, culprit, "the loop is not vectorised: %s", reason);
    return false;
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

/* Makes the AVX-512 version of an outer loop. The original nest stays after it, and can then be
 * vectorised again for AVX2. */
static bool vectorize_outer_long(LoopWork *work)
{
    Nest nest;
    if (work->loop->height != 1 || !is_candidate(work->loop) ||
        !plan_long_outer_loop(&nest, work) || !afford_growth(work, growth_of(&nest)) ||
        !may_change_at(work->context, nest.strip.test.branch->pos,
                       "vectorised the outer loop for AVX-512: %d iterations at a time",
                       nest.lane_count))
        return false;
    vectorize_nest(&nest, TYPE_INTEGER8);
    return true;
}

static bool vectorize_outer(LoopWork *work)
{
    Nest nest;
    if (work->loop->height != 1 || !is_candidate(work->loop) || plan_outer_loop(&nest, work) ||
        !afford_growth(work, growth_of(&nest)) ||
        !may_change_at(work->context, nest.strip.test.branch->pos,
                       "vectorised the outer loop: %d iterations at a time, each with its own sum",
                       nest.lane_count))
        return false;
    vectorize_nest(&nest, TYPE_INTEGER4);
    work->loop->header->is_vectorized = true;
    return true;
}

/* The first loop directly inside the work's that has a plan. If there is none, returns why not. */
static const char *plan_some_while_loop(WhilePlan *plan, LoopWork *work)
{
    const Loop *outer = work->loop;
    const char *first = NULL;
    for (int i = 1, tries = 0; i < outer->block_count && tries < MAX_WHILE_LOOPS; i++) {
        const Loop *inner = loop_headed_by(outer->forest, outer->blocks[i]);
        if (!inner || inner->parent != outer || inner->height > 0 || !is_undecided(inner))
            continue;
        const char *obstacle = plan_while_loop(plan, work, inner);
        if (!obstacle)
            return NULL;
        first = tries++ == 0 ? obstacle : first;
    }
    return first ? first : "only the two innermost loops of a nest can be";
}

static bool vectorize_around_while(LoopWork *work)
{
    WhilePlan plan;
    if (work->loop->height == 0 || !is_candidate(work->loop) || plan_some_while_loop(&plan, work))
        return false;
    int lanes = while_group_size(&plan, TYPE_INTEGER4);
    if (!afford_growth(work,
                       FIXED_GROWTH + lanes * (int)(plan.origins.count + plan.replayed.count)) ||
        !may_change_at(work->context, plan.strip.test.branch->pos,
                       "vectorised the outer loop around a `while`: %d iterations at a time, each "
                       "until its own inner loop would end",
                       lanes))
        return false;
    vectorize_while_loop(&plan);
    return true;
}

static const char *obstacle_to_outer(LoopWork *work)
{
    if (holds_vectors(work->loop))
        return "a loop inside it is vectorised instead";
    if (work->loop->height > 1)
        return "only the two innermost loops of a nest can be";
    Nest nest;
    WhilePlan plan;
    const char *obstacle = has_nest_shape(&nest, work) ? plan_outer_loop(&nest, work)
                                                       : plan_some_while_loop(&plan, work);
    return obstacle ? obstacle : TOO_LARGE;
}

static bool explain_outer(LoopWork *work)
{
    return work->loop->height > 0 && is_undecided(work->loop) &&
           give_up(work, test_of(work->loop), obstacle_to_outer(work));
}

/* ---- Loops with a plan ---- */

static bool branches_inside(const Loop *loop)
{
    for (int i = 1; i < loop->block_count; i++)
        if (!runs_every_iteration(loop, loop->blocks[i]))
            return true;
    return false;
}

/* Whether the late run will do better. By then if-convert has made a new minimum a select, which
 * needs no early exit. But it guards an access under an `if` by selecting its address, and no
 * vector can follow that, so such a loop must be taken now. A table's row is the exception: its
 * arms store into one element, and unify-code will make that one store. */
static bool had_better_wait(const VectorPlan *plan)
{
    if (count_recurrences(plan, PREFIX_RECURRENCE) > 0 && !plan->trailing)
        return true;
    for (int i = 0; i < plan->references.count; i++) {
        QuadVec accesses = plan->references.items[i]->accesses;
        for (int j = 0; j < accesses.count; j++)
            if (!runs_every_iteration(plan->loop, accesses.items[j]->block))
                return false;
    }
    return plan->has_rare_path;
}

static const char *long_groups_of(const VectorPlan *plan)
{
    if (has_long_vectors(plan))
        return " (only with AVX-512)";
    if (!plan->longer || group_size(plan->longer) == group_size(plan))
        return "";
    return arena_printf(plan_arena(plan), " (%d with AVX-512)", group_size(plan->longer));
}

static const char *description_of(const VectorPlan *plan)
{
    if (plan->is_search)
        return ", until one would leave the loop";
    if (plan->has_rare_path)
        return ", as long as none takes a rare `if`";
    if (count_recurrences(plan, PREFIX_RECURRENCE) > 0)
        return ", with its recurrence as a parallel prefix";
    if (count_recurrences(plan, CARRY) > 0)
        return ", with carries that are guessed and then checked";
    if (count_recurrences(plan, ORDERED_SUM) > 0)
        return ", with its reals still added in order";
    if (count_recurrences(plan, MODULAR_SUM) > 0)
        return ", with one remainder of the whole sum";
    if (plan->divisions.count > 0)
        return ", as long as what it divides is small enough";
    return plan->overlaps.count > 0 ? ", where its arrays do not overlap" : "";
}

static void carry_out(const VectorPlan *plan)
{
    plan->loop->header->is_vectorized = true;
    if (is_scan(plan) && !has_long_vectors(plan))
        vectorize_scan(plan);
    else if (plan->skeleton == SKELETON_ALTERNATING)
        vectorize_alternating(plan);
    else if (plan->skeleton == SKELETON_SEARCH)
        vectorize_search(plan);
    else
        vectorize_counted(plan);
}

static bool afford_plan(const VectorPlan *plan)
{
    int copies = plan->parts + 1 + plan->prologue_unroll / 2;
    return afford_growth(plan->work, FIXED_GROWTH + copies * loop_size(plan->loop));
}

/* A scan mostly ends within one group, so long vectors have nothing to add to it. */
static bool vectorize_by_plan(VectorPlan *plan)
{
    PassContext *context = plan->work->context;
    if (!is_scan(plan) && !has_long_vectors(plan) && may_use_long_vectors(context))
        plan->longer = plan_long_vectors(plan);
    if (!may_change_at(context, test_of(plan->loop)->pos,
                       "vectorised the loop: %d iterations at a time%s%s", group_size(plan),
                       long_groups_of(plan), description_of(plan)))
        return false;
    carry_out(plan);
    return true;
}

static bool vectorize_innermost(LoopWork *work)
{
    bool is_late = !work->context->is_early;
    const Loop *loop = work->loop;
    if (loop->height > 0 || !(is_late || branches_inside(loop)) || !is_candidate(loop))
        return false;
    if (loop_recursion(loop) == BACKTRACKS)
        return give_up(work, test_of(loop), "it backtracks, and so is short");
    VectorPlan plan;
    if (!make_plan(&plan, work))
        return give_up(work, plan.culprit, plan.reason);
    if (!is_late && had_better_wait(&plan))
        return false;
    return afford_plan(&plan) ? vectorize_by_plan(&plan) : give_up(work, test_of(loop), TOO_LARGE);
}

/* Whether an inner loop goes on only at a match, as in comparing strings. Matches are too common
 * for that loop to count as a rare arm. */
static bool holds_matching_loop(const Loop *loop)
{
    for (int i = 1; i < loop->block_count; i++) {
        const Loop *inner = loop_headed_by(loop->forest, loop->blocks[i]);
        if (inner && edge_on_match(inner))
            return true;
    }
    return false;
}

/* An outer loop whose inner loops are scalar and stand in a rare arm, which the region excludes. */
static bool vectorize_around_arm(LoopWork *work)
{
    VectorPlan plan;
    return work->loop->height > 0 && is_candidate(work->loop) && !holds_matching_loop(work->loop) &&
           loop_recursion(work->loop) != BACKTRACKS && make_plan(&plan, work) &&
           afford_plan(&plan) && vectorize_by_plan(&plan);
}

void pass_vectorize(PassContext *context)
{
    if (context->march == MARCH_X86_64)
        return;
    if (may_use_long_vectors(context))
        rewrite_loops(context, vectorize_outer_long, 1);
    rewrite_loops(context, vectorize_outer, 1);
    rewrite_loops(context, join_inner_arms, 1);
    rewrite_loops(context, vectorize_innermost, 1);
    if (context->is_early)
        return;
    rewrite_loops(context, vectorize_around_while, 1);
    rewrite_loops(context, vectorize_around_arm, 1);
    rewrite_loops(context, explain_outer, 1);
}
