/* Guards for the checks of a loop.
 *
 * An index that moves by a fixed step takes values from `low` to `low + width`, where `width` is
 * the step times the repeat count. They all lie in the array if
 *
 *     low >= 0  and  width < length - low
 *
 * The guard also keeps the count and the step small, unless the width is the count itself. The
 * width then cannot wrap, so this holds even if the arithmetic that computes the index does.
 * Indexes a constant apart, as in a stencil, share one such window. A test around the access, `if j
 * >= w then a[j - w]`, trims it. */
#include "opt/checks/version_guard.h"

#include "ir/cfg.h"

enum {
    MAX_GROUPS = 16,
    MAX_SPREAD = 1 << 20,   /* between indexes that share a window */
    MAX_FACTOR = INT32_MAX, /* for the repeat count, and for a step */
};

/* A check runs only where `tested relation bound`, and `tested` moves in step with its index. */
typedef struct {
    const Affine *tested;
    Relation relation;
    const Affine *bound;
} Restriction;

struct CheckGroup {
    Opcode op;
    const Affine *operand, *length;
    int64_t below, above; /* how far the other indexes of the group lie from `operand` */
    bool skips_last;      /* the checks come after the exit test, so the last iteration has none */
    VEC(Restriction) restrictions;
};

/* ---- Planning ---- */

static void note_restriction(GuardPlan *plan, CheckGroup *group, const Edge *edge)
{
    const Quad *branch = edge->from->last;
    if (edge == plan->test.stay) {
        group->skips_last = true;
        return;
    }
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER ||
        constant_step(group->operand) == 0)
        return;
    const Affine *x = affine_of(&plan->inductions, arg(branch, 0));
    const Affine *y = affine_of(&plan->inductions, arg(branch, 1));
    if (!x || !y)
        return;
    Relation relation = relation_along(edge);
    Restriction restriction = affine_is_invariant(y)
                                  ? (Restriction){x, relation, y}
                                  : (Restriction){y, relation_swapped(relation), x};
    if (affine_is_invariant(restriction.bound) &&
        constant_step(restriction.tested) == constant_step(group->operand))
        VEC_PUSH(plan->inductions.arena, &group->restrictions, restriction);
}

/* Looks at the branches that lead from the header to the block. */
static void note_restrictions(GuardPlan *plan, CheckGroup *group, const Block *block)
{
    const Loop *loop = plan->inductions.loop;
    for (; block != loop->header; block = immediate_dominator(loop->forest->dominators, block))
        if (block->preds.count == 1)
            note_restriction(plan, group, block->preds.items[0]);
}

/* Describes the check as a group of one. Returns false if no guard can cover it. */
static bool describe(GuardPlan *plan, const Quad *check, CheckGroup *group)
{
    if (check->op != OP_CHECK_BOUNDS && check->op != OP_CHECK_NIL && check->op != OP_CHECK_DIVISOR)
        return false;
    *group = (CheckGroup){check->op, .operand = affine_of(&plan->inductions, arg(check, 0))};
    if (!group->operand)
        return false;
    if (check->op != OP_CHECK_BOUNDS)
        return affine_is_invariant(group->operand);

    group->length = affine_of(&plan->inductions, arg(check, 1));
    if (!group->length || !affine_is_invariant(group->length))
        return false;
    if (affine_is_invariant(group->operand))
        return true;
    int64_t step = constant_step(group->operand);
    bool has_end =
        plan->is_counted || (plan->is_limited && step == 0 &&
                             linear_equal(&group->operand->step, &plan->test.counter.step));
    if (!has_end || step > MAX_FACTOR || step < -MAX_FACTOR)
        return false;
    note_restrictions(plan, group, check->block);
    return true;
}

static bool try_to_join(CheckGroup *group, const CheckGroup *newcomer)
{
    int64_t distance;
    if (group->op != newcomer->op || group->skips_last != newcomer->skips_last ||
        group->restrictions.count > 0 || newcomer->restrictions.count > 0 ||
        !affine_distance(newcomer->operand, group->operand, &distance))
        return false;
    if (group->op != OP_CHECK_BOUNDS)
        return distance == 0;
    if (!linear_equal(&group->length->first, &newcomer->length->first) || distance > MAX_SPREAD ||
        distance < -MAX_SPREAD)
        return false;
    group->below = MAX(group->below, -distance);
    group->above = MAX(group->above, distance);
    return true;
}

static bool add_to_groups(GuardPlan *plan, const CheckGroup *newcomer)
{
    for (int i = 0; i < plan->groups.count; i++)
        if (try_to_join(plan->groups.items[i], newcomer))
            return true;
    if (plan->groups.count == MAX_GROUPS)
        return false;
    Arena *arena = plan->inductions.arena;
    VEC_PUSH(arena, &plan->groups, NEW(arena, CheckGroup));
    *VEC_LAST(&plan->groups) = *newcomer;
    return true;
}

/* In a loop with inner loops, a guard that fails costs them their own. So it covers only checks
 * that every iteration makes, where failing means that an error is on its way. */
static bool is_worth_covering(const Loop *loop, const Block *block)
{
    return innermost_loop(loop->forest, block) == loop &&
           (loop->height == 0 || runs_every_iteration(loop, block));
}

GuardPlan plan_guard(const Loop *loop, Arena *arena)
{
    GuardPlan plan = {.inductions = {.arena = arena, .loop = loop}};
    plan.is_counted = find_exit_test(&plan.inductions, &plan.test);
    plan.is_limited = !plan.is_counted && find_upper_limit(&plan.inductions, &plan.test);
    for (int i = 0; i < loop->block_count; i++) {
        if (!is_worth_covering(loop, loop->blocks[i]))
            continue;
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            CheckGroup group;
            if (quad_is_open_check(quad) && describe(&plan, quad, &group) &&
                add_to_groups(&plan, &group))
                VEC_PUSH(arena, &plan.checks, quad);
        }
    }
    return plan;
}

/* ---- Emitting ---- */

typedef struct {
    GuardPlan *plan;
    Builder *builder;
    Guard guard;
    Value *repeat_count; /* made when first needed */
} Emitter;

/* The values from `low` to `low + width`, modulo 2^64. */
typedef struct {
    Value *low, *width;
} Window;

static Value *number(const Emitter *emitter, int64_t integer)
{
    return constant_integer(builder_program(emitter->builder), integer);
}

static Value *plus(const Emitter *emitter, Value *x, Value *y)
{
    return emit_folded(emitter->builder, OP_ADD, x, y);
}

static Value *minus(const Emitter *emitter, Value *x, Value *y)
{
    return emit_folded(emitter->builder, OP_SUB, x, y);
}

static Value *first_value(const Emitter *emitter, const Affine *form)
{
    return emit_linear(emitter->builder, &form->first);
}

static Value *last_iteration(Emitter *emitter, const CheckGroup *group)
{
    if (!emitter->repeat_count)
        emitter->repeat_count =
            emit_repeat_count(emitter->builder, &emitter->plan->test, &emitter->guard);
    bool width_is_count = magnitude(constant_step(group->operand)) == 1 &&
                          group->below + group->above == 0 && group->restrictions.count == 0;
    if (!width_is_count)
        guard_require(&emitter->guard, REL_LE, emitter->repeat_count, number(emitter, MAX_FACTOR));
    return emit_moved(emitter->builder, emitter->repeat_count, group->skips_last ? -1 : 0);
}

/* A step such as -n is taken to go downward, and any other variable step upward. */
static bool moves_downward(const Affine *form)
{
    return (form->step.term_count > 0 ? form->step.terms[0].factor : form->step.constant) < 0;
}

/* The index moves as the counter does, by a step that is known only at run time. The counter cannot
 * wrap around, and passes the test only up to the limit. */
static Value *width_up_to_limit(Emitter *emitter, const CheckGroup *group)
{
    const ExitTest *test = &emitter->plan->test;
    Guard *guard = &emitter->guard;
    Value *zero = number(emitter, 0), *first = first_value(emitter, &test->counter);
    Value *stride = emit_linear(emitter->builder, &test->counter.step);
    Value *limit = emit_linear(emitter->builder, &test->limit);
    guard_require(guard, REL_GE, stride, zero);
    guard_require(guard, REL_LE, stride, number(emitter, MAX_FACTOR));
    guard_require(guard, REL_GE, first, zero);
    guard_require(guard, REL_GE, limit, zero);
    guard_require(guard, REL_LE, limit, number(emitter, INT64_MAX / 2));
    Value *width = emit_moved(emitter->builder, minus(emitter, limit, first),
                              test->relation == REL_LT ? -1 : 0);
    if (!group->skips_last)
        width = plus(emitter, width, stride);
    guard_require(guard, REL_GE, width, zero);
    return width;
}

static Window whole_window(Emitter *emitter, const CheckGroup *group)
{
    const Affine *index = group->operand;
    Window window = {first_value(emitter, index), number(emitter, 0)};
    if (affine_is_invariant(index))
        return window;
    if (emitter->plan->is_limited)
        return (Window){window.low, width_up_to_limit(emitter, group)};
    Value *stride = emit_linear(emitter->builder, &index->step);
    if (moves_downward(index))
        stride = minus(emitter, number(emitter, 0), stride);
    guard_require(&emitter->guard, REL_GE, stride, number(emitter, 0));
    guard_require(&emitter->guard, REL_LE, stride, number(emitter, MAX_FACTOR));
    window.width = emit_folded(emitter->builder, OP_MUL, last_iteration(emitter, group), stride);
    if (moves_downward(index))
        window.low = minus(emitter, window.low, window.width);
    return window;
}

/* How much of the window lies beyond the bound at one end: `end` is the tested value there, and
 * `outside` is < at the low end and > at the high one. `gap` is how far the next value lies from
 * `end`, at least. */
static Value *excess(const Emitter *emitter, const Restriction *restriction, Value *end,
                     Relation outside, int64_t gap)
{
    Builder *builder = emitter->builder;
    Value *none = number(emitter, 0), *bound = first_value(emitter, restriction->bound);
    Relation relation = restriction->relation, inside = relation_swapped(outside);
    if (relation == REL_NE)
        return emit_select(builder, number(emitter, gap), none,
                           emit_compare(builder, REL_EQ, end, bound));
    if (relation == inside)
        bound = emit_moved(builder, bound, outside == REL_LT ? 1 : -1);
    else if (relation != REL_EQ && relation != relation_negated(outside))
        return none;
    Value *beyond = outside == REL_LT ? minus(emitter, bound, end) : minus(emitter, end, bound);
    return emit_select(builder, beyond, none, emit_compare(builder, outside, end, bound));
}

/* Where this arithmetic wraps, the restriction lets no iteration through, and any window will do.
 * The tested value itself must not wrap within the window. */
static Window trimmed(Emitter *emitter, const CheckGroup *group, const Restriction *restriction,
                      Window window)
{
    Value *apart = minus(emitter, first_value(emitter, restriction->tested),
                         first_value(emitter, group->operand));
    Value *low = plus(emitter, window.low, apart), *high = plus(emitter, low, window.width);
    guard_require(&emitter->guard, REL_LE, low, number(emitter, INT64_MAX / 2));
    /* Once a window has been trimmed, its ends may lie between the values of two iterations. */
    int64_t step = constant_step(restriction->tested);
    int64_t gap = restriction == group->restrictions.items ? MAX(step, -step) : 1;
    Value *skipped = excess(emitter, restriction, low, REL_LT, gap);
    Value *cut = excess(emitter, restriction, high, REL_GT, gap);
    return (Window){plus(emitter, window.low, skipped),
                    minus(emitter, minus(emitter, window.width, skipped), cut)};
}

static void guard_bounds(Emitter *emitter, const CheckGroup *group)
{
    Window window = whole_window(emitter, group);
    for (int i = 0; i < group->restrictions.count; i++)
        window = trimmed(emitter, group, &group->restrictions.items[i], window);
    Value *low = emit_moved(emitter->builder, window.low, -group->below);
    Value *width = emit_moved(emitter->builder, window.width, group->below + group->above);
    guard_require(&emitter->guard, REL_GE, low, number(emitter, 0));
    guard_require(&emitter->guard, REL_LT, width,
                  minus(emitter, first_value(emitter, group->length), low));
}

Guard emit_guard(GuardPlan *plan, Builder *builder)
{
    Emitter emitter = {plan, builder, .guard = {.arena = plan->inductions.arena}};
    for (int i = 0; i < plan->groups.count; i++) {
        const CheckGroup *group = plan->groups.items[i];
        if (group->op == OP_CHECK_BOUNDS) {
            guard_bounds(&emitter, group);
            continue;
        }
        Value *operand = first_value(&emitter, group->operand);
        guard_require(&emitter.guard, REL_NE, operand,
                      constant_zero(builder_program(builder), operand->type));
    }
    return emitter.guard;
}
