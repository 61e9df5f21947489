/* Loop peeling: all the iterations if their count is small and known, else perhaps the first.
 *
 *     i := 0; while i < 3 do begin s := s + a[i]; i := i + 1 end
 *         =>   s := s + a[0]; s := s + a[1]; s := s + a[2]
 *
 * The counter becomes a constant in each copy, so const-prop can fold indexes and checks. Other
 * exits stay in every copy. A nest is peeled from the inside, for as long as it stays small.
 *
 *     j := 0; while j <= n do if j = 0 then A else B   =>   A; j := 1; while j <= n do B
 *
 * The first iteration alone is peeled in two cases:
 *
 * - it takes a branch of its own, as at the border of Pascal's triangle;
 * - it must load what the others can get from the iteration before, such as a running sum that an
 *   `if` restarts. */
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

#include <inttypes.h>

enum {
    CALL_DISCOUNT = 8, /* beside a call, the cost of the loop itself is small */
    MAX_CHOICES = 4,   /* that a loaded value is followed through */
    MAX_ROUNDS = 4,    /* each peels one level of a nest */
    MAX_SEARCH_TRIPS = 4
};

static bool peel_completely(LoopWork *work)
{
    const Loop *loop = work->loop;
    ExitTest test;
    int64_t count;
    if (loop->height > 0 || !find_exit_test(&work->inductions, &test) ||
        !constant_repeat_count(&test, &count) ||
        count > threshold(work->context, PARAM_PEEL_MAX_TRIPS))
        return false;
    /* Each copy of a search's test is one more branch that the processor must learn. */
    if (count > MAX_SEARCH_TRIPS && loop_exits(loop, work->context->arena).count > 1)
        return false;
    int growth = (int)count * loop_size(loop);
    if (growth * (loop_has(loop, OP_CALLS) ? CALL_DISCOUNT : 1) >
            threshold(work->context, PARAM_PEEL_MAX_GROWTH) ||
        !afford_growth(work, growth) ||
        !may_change(work->context, test.branch,
                    "wrote out every iteration of the loop, whose test is made %" PRId64 " time%s",
                    count + 1, count == 0 ? "" : "s"))
        return false;

    loop_write_out(loop, &test, count, work->context->arena);
    return true;
}

/* ---- The first iteration ---- */

/* For a branch that compares a counter with its first value, the edge that all later iterations
 * take. Otherwise NULL. A counter that steps by 1 would need centuries to come back to its first
 * value, or to wrap around from a small one. */
static Edge *edge_after_first(LoopWork *work, const ExitTest *test, const Block *block)
{
    const Quad *branch = block->last;
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER || branch == test->branch)
        return NULL;
    const Affine *x = affine_of(&work->inductions, arg(branch, 0));
    const Affine *y = affine_of(&work->inductions, arg(branch, 1));
    if (!x || !y || !affine_is_invariant(y) || !linear_equal(&x->first, &y->first) ||
        (constant_step(x) != 1 && constant_step(x) != -1))
        return NULL;
    bool is_small =
        linear_is_constant(&x->first) && x->first.constant == (int32_t)x->first.constant;
    Relation relation =
        constant_step(x) > 0 ? branch->relation : relation_swapped(branch->relation);
    if (relation == REL_NE || (is_small && relation == REL_GT))
        return block->succs.items[0];
    return relation == REL_EQ || (is_small && relation == REL_LE) ? block->succs.items[1] : NULL;
}

/* Whether the loop stores, for its next iteration, what `load` reads. */
static bool follows_store(LoopWork *work, const Quad *load)
{
    const Affine *read = affine_of(&work->inductions, arg(load, 0));
    if (!read || constant_step(read) == 0)
        return false;
    int arms = 0;
    for (int i = 0; i < work->loop->block_count; i++)
        for (const Quad *quad = work->loop->blocks[i]->first; quad; quad = quad->next) {
            const Affine *written =
                quad->op == OP_STORE ? affine_of(&work->inductions, arg(quad, 0)) : NULL;
            int64_t distance;
            if (written && affine_distance(written, read, &distance) &&
                distance == constant_step(read))
                arms += runs_every_iteration(work->loop, quad->block) ? 2 : 1;
        }
    return arms >= 2;
}

/* Whether the loop does arithmetic on the value, or on a choice between it and others. */
static bool is_computed_with(const Loop *loop, const Value *value, int depth)
{
    for (const Use *use = value->uses; use && depth < MAX_CHOICES; use = use->next) {
        const Quad *quad = use->quad;
        if (!loop_contains(loop, quad->block) || !quad->result || quad->op == OP_COMPARE)
            continue;
        bool is_passed_on = quad->op == OP_PHI || quad->op == OP_SELECT || quad->op == OP_COPY;
        if (!is_passed_on || is_computed_with(loop, quad->result, depth + 1))
            return true;
    }
    return false;
}

/* load-elim would keep such a value in a variable, but does not load it before the loop if the
 * program reads it under an `if` or after one.
 *
 * That pays if arithmetic waits for the load. A value that is only compared and copied gains
 * nothing, and in a variable it would look to later passes like a maximum that seldom changes. */
static bool reloads_own_store(LoopWork *work, const Block *block)
{
    for (const Quad *quad = block->first; quad; quad = quad->next)
        if (quad->op == OP_LOAD && follows_store(work, quad) &&
            is_computed_with(work->loop, quad->result, 0))
            return true;
    return false;
}

/* A loop with checks waits until version-loops has taken them out. */
static bool peel_first(LoopWork *work)
{
    const Loop *loop = work->loop;
    Arena *arena = work->context->arena;
    ExitTest test;
    if (loop->height > 0 || loop_size(loop) > threshold(work->context, PARAM_PEEL_FIRST_MAX_SIZE) ||
        loop_has(loop, OP_CHECKS | OP_CALLS) || !find_exit_test(&work->inductions, &test))
        return false;
    EdgeVec settled = {0};
    bool reloads = false, is_past_if = false;
    for (int i = 0; i < loop->block_count; i++) {
        Edge *edge = edge_after_first(work, &test, loop->blocks[i]);
        if (edge)
            VEC_PUSH(arena, &settled, edge);
        is_past_if |= i > 0 && (loop->blocks[i]->preds.count > 1 ||
                                !runs_every_iteration(loop, loop->blocks[i]));
        reloads |= is_past_if && reloads_own_store(work, loop->blocks[i]);
    }
    if ((settled.count == 0 && !reloads) || !afford_growth(work, loop_size(loop)) ||
        !may_change(work->context, test.branch, "wrote out the first iteration, which alone %s",
                    reloads ? "cannot reuse a value of the one before" : "takes another branch"))
        return false;
    loop_close(loop, arena);
    loop_peel(loop, arena);
    for (int i = 0; i < settled.count; i++)
        edge_make_only(settled.items[i]);
    return true;
}

void pass_peel_loops(PassContext *context)
{
    rewrite_loops(context, peel_completely, MAX_ROUNDS);
    rewrite_loops(context, peel_first, 1);
}
