/* The region of a loop, and the ways out of it.
 *
 * A way out that depends only on the counters, such as `i < n` or the bounds check of a[i], becomes
 * a range test, which is made once for a whole group. Any other is an early exit, which is tested
 * in each lane. */
#include "opt/vector/plan.h"

enum {
    CHAR_COUNT = 256
};

SmallSet block_bit(const Loop *loop, const Block *block)
{
    if (!loop_contains(loop, block))
        return 0;
    const int *place = loop->forest->place;
    return UINT64_C(1) << (place[block->id] - place[loop->header->id]);
}

/* The blocks of `open` that the header reaches without leaving it. */
static SmallSet reached_over(const Loop *loop, SmallSet open)
{
    SmallSet reached = open & block_bit(loop, loop->header);
    for (int i = 0; i < loop->block_count; i++)
        for (int j = 0;
             reached & block_bit(loop, loop->blocks[i]) && j < loop->blocks[i]->succs.count; j++)
            reached |= open & block_bit(loop, successor(loop->blocks[i], j));
    return reached;
}

/* The blocks of `open` that reach the latch without leaving it. */
static SmallSet reaching_latch(const Loop *loop, SmallSet open)
{
    SmallSet reaching = open & block_bit(loop, loop_back_edge(loop)->from);
    for (int i = loop->block_count - 1; i > 0; i--)
        for (int j = 0;
             reaching & block_bit(loop, loop->blocks[i]) && j < loop->blocks[i]->preds.count; j++)
            reaching |= open & block_bit(loop, predecessor(loop->blocks[i], j));
    return reaching;
}

bool always_meets(const VectorPlan *plan, SmallSet marked, SmallSet over)
{
    const Loop *loop = plan->loop;
    return !(reached_over(loop, over & ~marked) & block_bit(loop, loop_back_edge(loop)->from));
}

/* The one value that the region brings to a phi that is not the header's, or NULL. */
static Value *only_alternative(const VectorPlan *plan, const Quad *phi)
{
    Value *only = NULL;
    for (int i = 0; i < phi->arg_count; i++) {
        if (!in_region(plan, predecessor(phi->block, i)))
            continue;
        if (only && only != copied_value(arg(phi, i)))
            return NULL;
        only = copied_value(arg(phi, i));
    }
    return only;
}

Value *resolved(const VectorPlan *plan, Value *value)
{
    for (;;) {
        value = copied_value(value);
        const Quad *phi = defined_by(value, OP_PHI);
        bool is_merge = phi && phi->block != plan->loop->header && in_region(plan, phi->block);
        Value *only = is_merge ? only_alternative(plan, phi) : NULL;
        if (!only)
            return value;
        value = only;
    }
}

/* ---- Branches ---- */

bool needs_mask(const VectorPlan *plan, const Edge *edge)
{
    const Block *block = edge->from;
    if (block->last->op != OP_BRANCH)
        return false;
    const Block *other = successor(block, edge == block->succs.items[0]);
    return loop_contains(plan->loop, other) || !runs_every_iteration(plan->loop, block);
}

const Edge *side_of(const Quad *branch, const Edge *into)
{
    if (into->from != branch->block && into->from->preds.count == 1 && into->from->succs.count == 1)
        into = into->from->preds.items[0];
    return into->from == branch->block ? into : NULL;
}

const Block *if_that_ends_at(const VectorPlan *plan, const Block *block)
{
    const Block *head = immediate_dominator(plan->loop->forest->dominators, block);
    bool is_join = block->preds.count == 2 && head->last->op == OP_BRANCH &&
                   side_of(head->last, block->preds.items[0]) &&
                   side_of(head->last, block->preds.items[1]);
    return is_join ? head : NULL;
}

static bool take_counted_exit(VectorPlan *plan, Block *block)
{
    ExitTest test;
    if (!exit_test_at(&plan->work->inductions, block, &test))
        return false;
    /* A counter that is short of its bound also differs from it. */
    if (test.relation == REL_NE)
        test.relation = constant_step(&test.counter) > 0 ? REL_LT : REL_GT;
    RangeTest range = {arg(test.branch, test.counter_arg), test.relation, test.limit,
                       .is_tested_once = false};
    VEC_PUSH(plan_arena(plan), &plan->range_tests, range);
    VEC_PUSH(plan_arena(plan), &plan->counted_stays, test.stay);
    return true;
}

static bool take_terminator(VectorPlan *plan, Block *block)
{
    if (block->last->op == OP_SWITCH)
        return refuse(plan, block->last, "it jumps through a table");
    if (take_counted_exit(plan, block))
        return true;
    for (int i = 0; i < block->succs.count; i++) {
        if (in_region(plan, successor(block, i)))
            continue;
        VEC_PUSH(plan_arena(plan), &plan->early_exits, block->succs.items[i]);
        plan->is_search |= !loop_contains(plan->loop, successor(block, i));
    }
    return true;
}

bool find_region(VectorPlan *plan)
{
    const Loop *loop = plan->loop;
    plan->region = reaching_latch(loop, reached_over(loop, ~plan->attempt.excluded));
    if (!plan->region)
        return refuse(plan, loop->header->last, "no way through it can be vectorised");
    for (int i = 0; i < loop->block_count; i++)
        if (in_region(plan, loop->blocks[i]) && !take_terminator(plan, loop->blocks[i]))
            return false;
    return true;
}

/* ---- Checks ---- */

bool require_in_range(VectorPlan *plan, Value *index, Value *length)
{
    const Affine *form = form_of(plan, index), *bound = form_of(plan, length);
    int64_t step = form ? constant_step(form) : 0;
    if (!bound || !affine_is_invariant(bound) || step > MAX_STEP || step < -MAX_STEP ||
        (step == 0 && !is_uniform(plan, index)))
        return false;
    for (int i = 0; i < plan->range_tests.count; i++) {
        const RangeTest *known = &plan->range_tests.items[i];
        if (known->is_length && known->counter == index &&
            linear_equal(&known->bound, &bound->first))
            return true;
    }
    RangeTest lower = {index, REL_GE, {0}, .is_tested_once = step >= 0};
    RangeTest upper = {index, REL_LT, bound->first, .is_tested_once = step <= 0, .is_length = true};
    VEC_PUSH(plan_arena(plan), &plan->range_tests, lower);
    VEC_PUSH(plan_arena(plan), &plan->range_tests, upper);
    return true;
}

static bool take_check(VectorPlan *plan, Quad *check)
{
    Value *x = arg(check, 0);
    if (check->op == OP_CHECK_BOUNDS)
        return require_in_range(plan, x, arg(check, 1)) ||
               refuse(plan, check, "an index does not move by a fixed step, or its array changes");
    if (check->op == OP_CHECK_NIL)
        return refuse(plan, check, "it follows a pointer that may be nil");
    if (check->op != OP_CHECK_CHAR && check->op != OP_CHECK_DIVISOR &&
        check->op != OP_CHECK_INTEGER)
        return refuse(plan, check, "it makes, copies or disposes of a whole object");
    if (check->op != OP_CHECK_CHAR || !require_in_range(plan, x, plan_number(plan, CHAR_COUNT)))
        VEC_PUSH(plan_arena(plan), &plan->lane_checks, check);
    return true;
}

bool take_checks(VectorPlan *plan)
{
    for (int i = 0; i < plan->loop->block_count; i++) {
        const Block *block = plan->loop->blocks[i];
        for (Quad *quad = block->first; in_region(plan, block) && quad; quad = quad->next)
            if (quad_is_open_check(quad) && !take_check(plan, quad))
                return false;
    }
    return true;
}
