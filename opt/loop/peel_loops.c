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
    MAX_ROUNDS = 4,    /* each peels one level of a nest */
    MAX_SEARCH_TRIPS = 4
};

/* Whether the value is a counter, or near one, that steps by 1 from a small number. It would need
 * centuries to come near to wrapping around. */
static bool is_near_counter(const LoopForest *forest, Value *value)
{
    Offset offset = offset_of(value);
    const Quad *phi = defined_by(offset.base, OP_PHI);
    const Loop *loop =
        phi && magnitude(offset.amount) <= INT32_MAX ? loop_headed_by(forest, phi->block) : NULL;
    if (!loop || phi->arg_count != 2)
        return false;
    const Value *first = entry_value(loop, phi);
    Offset next = offset_of(next_value(loop, phi));
    return is_constant(first) && magnitude(first->constant.integer) <= INT32_MAX &&
           next.base == phi->result && magnitude(next.amount) == 1;
}

/* In `for y from j - 1 to j + 1` the limit is a constant away from the start. Unless j + 1 may be
 * near to wrapping around, the count is the same as from -1 to 1. */
static bool find_count(const Loop *loop, const ExitTest *test, int64_t *count)
{
    ExitTest from_zero = *test;
    from_zero.counter.first = from_zero.limit = (Linear){0};
    return constant_repeat_count(test, count) ||
           (linear_distance(&test->limit, &test->counter.first, &from_zero.limit.constant) &&
            magnitude(from_zero.limit.constant) <= INT32_MAX &&
            is_near_counter(loop->forest, arg(test->branch, 1 - test->counter_arg)) &&
            constant_repeat_count(&from_zero, count));
}

/* Such a loop stands behind a test of `j - 1 <= j + 1`, which holds for the same reason. */
static void drop_entry_test(const Loop *loop)
{
    const Block *preheader = loop_preheader(loop);
    const Quad *branch = preheader->preds.count == 1 ? predecessor(preheader, 0)->last : NULL;
    if (!branch || branch->op != OP_BRANCH || branch->type != TYPE_INTEGER)
        return;
    Offset x = offset_of(arg(branch, 0)), y = offset_of(arg(branch, 1));
    Program *program = preheader->function->program;
    Value *amounts[] = {constant_integer(program, x.amount), constant_integer(program, y.amount)};
    if (x.base == y.base && is_near_counter(loop->forest, arg(branch, 0)) &&
        is_near_counter(loop->forest, arg(branch, 1)) &&
        edge_taken(branch, amounts) == preheader->preds.items[0])
        edge_make_only(preheader->preds.items[0]);
}

static bool peel_completely(LoopWork *work)
{
    const Loop *loop = work->loop;
    ExitTest test;
    int64_t count;
    if (loop->height > 0 || !find_exit_test(&work->inductions, &test) ||
        !find_count(loop, &test, &count) || count > threshold(work->context, PARAM_PEEL_MAX_TRIPS))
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

    drop_entry_test(loop);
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

/* load-elim would keep such a value in a variable, but does not load it before the loop if the
 * program reads it under an `if` or after one. */
static bool reloads_own_store(LoopWork *work, const Block *block)
{
    for (const Quad *quad = block->first; quad; quad = quad->next)
        if (quad->op == OP_LOAD && follows_store(work, quad))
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
