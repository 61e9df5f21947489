/* Exit tests, and how often they let a loop repeat.
 *
 * Take `i < n` with a step of 3. The counter stops at n + 2 at the latest: the *slack* is 2, and
 * n + 2 is the *bound*. If the bound does not wrap around and the counter starts at or before it,
 * the test stays (bound - first) div 3 times. A downward loop is the mirror image. */
#include "opt/analysis/induction.h"

#include "ir/arithmetic.h"
#include "ir/cfg.h"

/* Small multiples of a step below this cannot overflow. */
#define MAX_STEP INT32_MAX

enum {
    MAX_GUARD_DISTANCE = 8 /* in blocks */
};

bool is_true_of_constants(Condition condition)
{
    const Value *x = condition.x, *y = condition.y;
    return is_constant(x) && is_constant(y) &&
           relation_holds(condition.relation, x->type, x->constant, y->constant);
}

void guard_require(Guard *guard, Relation relation, Value *x, Value *y)
{
    Condition condition = {relation, x, y};
    if (is_true_of_constants(condition))
        return;
    for (int i = 0; i < guard->conditions.count; i++)
        if (conditions_equal(guard->conditions.items[i], condition))
            return;
    VEC_PUSH(guard->arena, &guard->conditions, condition);
}

/* ---- Finding the test ---- */

static bool moves_towards_limit(Relation relation, int64_t step)
{
    if (step == 0 || step > MAX_STEP || step < -MAX_STEP || relation == REL_EQ)
        return false;
    return relation == REL_NE || (step > 0) == (relation == REL_LT || relation == REL_LE);
}

/* Whether the edge is taken only if `counter` passes the test. */
static bool edge_passes_test(Inductions *inductions, const Edge *edge, const ExitTest *test,
                             const Linear *counter)
{
    const Quad *branch = edge->from->last;
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER)
        return false;
    Relation relation = relation_along(edge);
    int side = relation == test->relation ? 0 : 1;
    if (side == 1 && relation_swapped(relation) != test->relation)
        return false;
    const Affine *x = affine_of(inductions, arg(branch, side));
    const Affine *y = affine_of(inductions, arg(branch, 1 - side));
    return x && y && linear_equal(&x->first, counter) && linear_equal(&y->first, &test->limit);
}

/* Dominators would see further, but go stale when a pass copies an earlier loop. */
static bool has_guard(Inductions *inductions, const ExitTest *test)
{
    Linear earlier = test->counter.first;
    linear_add(&earlier, &test->counter.step, -1);
    const Block *block = loop_preheader(inductions->loop);
    for (int i = 0; block->preds.count == 1 && i < MAX_GUARD_DISTANCE; i++) {
        if (edge_passes_test(inductions, block->preds.items[0], test, &earlier))
            return true;
        block = predecessor(block, 0);
    }
    return false;
}

/* Fills in all but `is_guarded`, whatever the step and the relation are. */
static bool read_exit_test(Inductions *inductions, Block *block, ExitTest *test)
{
    const Loop *loop = inductions->loop;
    Quad *branch = block->last;
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER ||
        innermost_loop(loop->forest, block) != loop || !runs_every_iteration(loop, block))
        return false;
    bool stays_if_true = loop_contains(loop, successor(block, 0));
    if (stays_if_true == loop_contains(loop, successor(block, 1)))
        return false;
    const Affine *x = affine_of(inductions, arg(branch, 0));
    const Affine *y = affine_of(inductions, arg(branch, 1));
    if (!x || !y || affine_is_invariant(x) == affine_is_invariant(y))
        return false;

    bool is_swapped = affine_is_invariant(x);
    Relation relation = stays_if_true ? branch->relation : relation_negated(branch->relation);
    *test = (ExitTest){
        .branch = branch,
        .stay = block->succs.items[stays_if_true ? 0 : 1],
        .exit = block->succs.items[stays_if_true ? 1 : 0],
        .counter_arg = is_swapped ? 1 : 0,
        .counter = is_swapped ? *y : *x,
        .relation = is_swapped ? relation_swapped(relation) : relation,
        .limit = is_swapped ? x->first : y->first,
    };
    return true;
}

bool exit_test_at(Inductions *inductions, Block *block, ExitTest *test)
{
    if (!read_exit_test(inductions, block, test) ||
        !moves_towards_limit(test->relation, constant_step(&test->counter)))
        return false;
    test->is_guarded = test->relation != REL_NE && has_guard(inductions, test);
    return true;
}

bool find_exit_test(Inductions *inductions, ExitTest *test)
{
    const Loop *loop = inductions->loop;
    for (int i = loop->block_count - 1; i >= 0; i--)
        if (exit_test_at(inductions, loop->blocks[i], test))
            return true;
    return false;
}

bool find_upper_limit(Inductions *inductions, ExitTest *test)
{
    const Loop *loop = inductions->loop;
    for (int i = loop->block_count - 1; i >= 0; i--)
        if (read_exit_test(inductions, loop->blocks[i], test) &&
            (test->relation == REL_LT || test->relation == REL_LE))
            return true;
    return false;
}

/* ---- Counting ---- */

static bool is_upward(const ExitTest *test)
{
    return test->counter.step.constant > 0;
}

static int64_t stride(const ExitTest *test)
{
    return is_upward(test) ? test->counter.step.constant : -test->counter.step.constant;
}

/* Negative in a downward loop. */
static int64_t slack(const ExitTest *test)
{
    if (test->relation == REL_NE)
        return 0;
    bool is_strict = test->relation == REL_LT || test->relation == REL_GT;
    int64_t size = stride(test) - (is_strict ? 1 : 0);
    return is_upward(test) ? size : -size;
}

static bool constant_bound(const ExitTest *test, int64_t *bound)
{
    return linear_is_constant(&test->limit) &&
           !__builtin_add_overflow(test->limit.constant, slack(test), bound);
}

bool constant_repeat_count(const ExitTest *test, int64_t *count)
{
    int64_t bound;
    if (!linear_is_constant(&test->counter.first) || !constant_bound(test, &bound))
        return false;
    int64_t first = test->counter.first.constant;
    int64_t span;
    if (__builtin_sub_overflow(is_upward(test) ? bound : first, is_upward(test) ? first : bound,
                               &span))
        return false;
    *count = MAX(span, 0) / stride(test);
    return test->relation != REL_NE || (span >= 0 && span % stride(test) == 0);
}

bool exit_test_must_leave(const ExitTest *test)
{
    int64_t known;
    return constant_repeat_count(test, &known) ||
           (stride(test) == 1 && (slack(test) == 0 || constant_bound(test, &known)));
}

/* The quantities of the opening comment, computed before the loop. */
typedef struct {
    Value *first, *limit, *bound;
    Value *span; /* from the first value to the bound */
    Value *count;
} CountParts;

static CountParts emit_count_parts(Builder *builder, const ExitTest *test)
{
    Program *program = builder_program(builder);
    CountParts parts = {.first = emit_linear(builder, &test->counter.first)};
    parts.limit = emit_linear(builder, &test->limit);
    parts.bound = emit_moved(builder, parts.limit, slack(test));
    parts.span = is_upward(test) ? emit_folded(builder, OP_SUB, parts.bound, parts.first)
                                 : emit_folded(builder, OP_SUB, parts.first, parts.bound);
    int shift = exact_log2((uint64_t)stride(test));
    parts.count =
        shift >= 0
            ? emit_folded(builder, OP_SHIFT_RIGHT, parts.span, constant_integer(program, shift))
            : emit_folded(builder, OP_DIV, parts.span, constant_integer(program, stride(test)));
    return parts;
}

Value *emit_repeat_count(Builder *builder, const ExitTest *test, Guard *guard)
{
    Program *program = builder_program(builder);
    int64_t count;
    if (constant_repeat_count(test, &count))
        return constant_integer(program, count);

    CountParts parts = emit_count_parts(builder, test);
    Value *zero = constant_integer(program, 0);
    Relation not_past = is_upward(test) ? REL_LE : REL_GE;
    int64_t edge = is_upward(test) ? INT64_MAX : INT64_MIN;
    if (slack(test) != 0)
        guard_require(guard, not_past, parts.limit, constant_integer(program, edge - slack(test)));
    if (!test->is_guarded)
        guard_require(guard, not_past, parts.first, parts.bound);
    const Value *lower = is_upward(test) ? parts.first : parts.bound;
    if (!is_constant(lower) || lower->constant.integer < 0)
        guard_require(guard, REL_GE, parts.span, zero);
    if (test->relation == REL_NE && stride(test) > 1) {
        Value *size = constant_integer(program, stride(test));
        guard_require(guard, REL_EQ, emit_folded(builder, OP_MUL, parts.count, size), parts.span);
    }
    return parts.count;
}

bool linear_repeat_count(const ExitTest *test, Linear *count)
{
    if (stride(test) != 1 || (test->relation != REL_NE && !test->is_guarded))
        return false;
    int64_t direction = constant_step(&test->counter);
    *count = (Linear){.constant = direction * slack(test)};
    return linear_add(count, &test->limit, direction) &&
           linear_add(count, &test->counter.first, -direction);
}

Value *emit_finite_repeat_count(Builder *builder, const ExitTest *test)
{
    Program *program = builder_program(builder);
    int64_t count;
    if (constant_repeat_count(test, &count))
        return constant_integer(program, count);

    CountParts parts = emit_count_parts(builder, test);
    if (test->relation == REL_NE || test->is_guarded)
        return parts.count;
    Value *repeats = emit_compare(builder, test->relation, parts.first, parts.limit);
    return emit_select(builder, parts.count, constant_integer(program, 0), repeats);
}
