/* Tests of affine forms and repeat counts. */
#include "ir/arithmetic.h"
#include "opt/analysis/induction.h"
#include "tests/opt/fixture.h"

static Inductions inductions_in(const char *statements)
{
    Function *function = procedure_after("--passes=rename", statements);
    return (Inductions){.arena = test_arena(), .loop = loops_of(function).items[0]};
}

/* The form of the address that the loop stores to. */
static const Affine *stored_form(const char *place)
{
    Inductions inductions = inductions_in(arena_printf(
        test_arena(), "while i < n do begin %s := 0; i := i + 2; j := j - d end", place));
    for (int i = 0; i < inductions.loop->block_count; i++)
        for (const Quad *quad = inductions.loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->op == OP_STORE)
                return affine_of(&inductions, arg(quad, 0));
    ck_abort_msg("no store");
    return NULL;
}

TEST(an_address_steps_in_bytes)
{
    const Affine *form = stored_form("a[3 * i + 1]");
    ck_assert_int_eq(constant_step(form), 48);
    ck_assert_int_eq(form->first.constant, 8);
    ck_assert_int_eq(constant_step(stored_form("m[i][9 - i]")), 2 * 99 * 8 - 16);
}

TEST(a_step_may_be_invariant)
{
    const Affine *form = stored_form("a[j * n]");
    ck_assert_int_eq(form->step.term_count, 1);
    ck_assert_int_eq(form->step.terms[0].factor, -8);
    ck_assert_ptr_nonnull(form->step.terms[0].times);
}

TEST(squares_and_loads_have_no_form)
{
    ck_assert_ptr_null(stored_form("a[i * i]"));
    ck_assert_ptr_null(stored_form("a[b[i]]"));
}

TEST(a_counter_that_moves_away_from_its_limit_is_not_counted)
{
    Inductions inductions = inductions_in("while i < n do i := i - 1");
    ck_assert(!find_exit_test(&inductions, &(ExitTest){0}));
}

TEST(a_test_that_some_iterations_skip_is_not_counted)
{
    Inductions inductions =
        inductions_in("one: i := i + 1; if a[i] = 0 then if i >= n then goto out; goto one");
    ck_assert(!find_exit_test(&inductions, &(ExitTest){0}));
}

/* ---- Counts, against running the loop, near zero and near both ends of the integers ---- */

enum {
    REACH = 6,
    TOO_LONG = -1
};

/* TOO_LONG also if the counter wraps around. */
static int64_t count_by_running(const ExitTest *test)
{
    Scalar counter = {test->counter.first.constant};
    Scalar limit = {test->limit.constant};
    int64_t count = 0;
    while (relation_holds(test->relation, TYPE_INTEGER, counter, limit))
        if (++count > 4 * REACH ||
            __builtin_add_overflow(counter.integer, test->counter.step.constant, &counter.integer))
            return TOO_LONG;
    return count;
}

static void check_count(Builder *builder, const ExitTest *test)
{
    int64_t expected = count_by_running(test);
    Guard guard = {.arena = test_arena()};
    Value *count = emit_repeat_count(builder, test, &guard);
    if (guard.conditions.count == 0) /* on constants, only false conditions are left */
        ck_assert(expected == TOO_LONG ? count->constant.integer > 4 * REACH
                                       : count->constant.integer == expected);
    else if (test->limit.constant / 100 == 0 && test->counter.first.constant / 100 == 0)
        ck_assert_int_eq(expected, TOO_LONG);
}

static const struct {
    Relation relation;
    int step;
} directions[] = {{REL_LT, 1},  {REL_LT, 3},  {REL_LE, 1},  {REL_LE, 2},
                  {REL_NE, 1},  {REL_NE, 3},  {REL_GT, -1}, {REL_GT, -4},
                  {REL_GE, -1}, {REL_GE, -3}, {REL_NE, -1}, {REL_NE, -2}};

static int64_t sample(int index)
{
    return wrapping_add(index / 2 - REACH, index % 2 ? INT64_MIN : 0);
}

TEST_ROWS(a_count_is_exact_when_its_guard_holds, COUNT_OF(directions))
{
    Builder builder = builder_at_end(procedure_after("--passes=rename", "")->entry);
    ExitTest test = {.relation = directions[row].relation,
                     .counter.step.constant = directions[row].step};
    for (int first = 0; first < 4 * REACH; first++) {
        for (int limit = 0; limit < 4 * REACH; limit++) {
            test.counter.first.constant = sample(first);
            test.limit.constant = sample(limit);
            check_count(&builder, &test);
        }
    }
}
