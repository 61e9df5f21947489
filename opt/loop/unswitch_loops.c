/* Loop unswitching.
 *
 *     while c do if flag then s1 else s2   =>   if flag then while c do s1 else while c do s2
 *
 * The loop cannot change `flag`, and a comparison cannot fault, so it may be made first. Each round
 * takes one condition out of one level of a nest and doubles that loop, so only small loops are
 * unswitched, and only a few times. */
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

static Condition condition_of(const Quad *branch)
{
    return (Condition){branch->relation, operand(branch, 0), operand(branch, 1)};
}

/* A branch that only some iterations reach is seldom worth a copy of the loop. */
static Quad *find_invariant_branch(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++) {
        Quad *branch = loop->blocks[i]->last;
        if (branch->op != OP_BRANCH || !runs_every_iteration(loop, branch->block))
            continue;
        Condition condition = condition_of(branch);
        if (is_invariant(loop, condition.x) && is_invariant(loop, condition.y) &&
            (is_variable(condition.x) || is_variable(condition.y)))
            return branch;
    }
    return NULL;
}

/* Settles every branch on the condition: it holds in the original, and fails in the copy. */
static void settle_branches(const Loop *loop, const Clone *copy, Condition condition)
{
    for (int i = 0; i < loop->block_count; i++) {
        Block *block = loop->blocks[i];
        if (block->last->op != OP_BRANCH || !conditions_equal(condition_of(block->last), condition))
            continue;
        edge_make_only(cloned_edge(copy, block->succs.items[1]));
        edge_make_only(block->succs.items[0]);
    }
}

static bool unswitch_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    Quad *branch = find_invariant_branch(loop);
    if (!branch)
        return false;
    int size = loop_size(loop);
    if (size > threshold(work->context, PARAM_UNSWITCH_MAX_SIZE) || !afford_growth(work, size) ||
        !may_change(work->context, branch,
                    "made this test before the loop, with a copy of the loop for each outcome"))
        return false;

    Condition condition = condition_of(branch);
    Guard guard = {.arena = work->context->arena};
    guard_require(&guard, condition.relation, condition.x, condition.y);
    Clone copy = loop_duplicate(loop, &guard, work->context->arena);
    settle_branches(loop, &copy, condition);
    return true;
}

void pass_unswitch_loops(PassContext *context)
{
    rewrite_loops(context, unswitch_loop, threshold(context, PARAM_UNSWITCH_MAX_ROUNDS));
}
