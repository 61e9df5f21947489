/* Strip mining, against running the loop. */
#include "ir/arithmetic.h"
#include "opt/edit/strip_mine.h"
#include "tests/opt/fixture.h"
#include "tests/unit/cli.h"

enum {
    GROUP = 4,
    REACH = 16 /* of the samples, around 0 and around the ends of the integers */
};

/* The test sees the counter `lead` ahead of `i`. */
static const struct {
    const char *test;
    Relation relation;
    int step, lead;
} loops[] = {
    {"i < n", REL_LT, 1, 0},     {"i <= n", REL_LE, 3, 0},       {"i <> n", REL_NE, 2, 0},
    {"i + 2 < n", REL_LT, 1, 2}, {"i > n", REL_GT, -2, 0},       {"i >= n", REL_GE, -1, 0},
    {"i <> n", REL_NE, -1, 0},   {"i - 3 >= n", REL_GE, -3, -3},
};

static bool group_stays(int row, int64_t start, int64_t limit)
{
    for (int i = 0; i < GROUP; i++) {
        Scalar counter = {wrapping_add(start, loops[row].lead + i * loops[row].step)};
        if (!relation_holds(loops[row].relation, TYPE_INTEGER, counter, (Scalar){limit}))
            return false;
    }
    return true;
}

static int64_t sample(int index)
{
    return wrapping_add(index / 2 - REACH, index % 2 ? INT64_MIN : 0);
}

TEST_ROWS(a_group_fits_only_if_each_of_its_iterations_stays, COUNT_OF(loops))
{
    Function *function = procedure_after(
        "--passes=copy-prop",
        arena_printf(test_arena(), "while %s do i := i + (%d)", loops[row].test, loops[row].step));
    Inductions inductions = {.arena = test_arena(), .loop = loops_of(function).items[0]};
    StripMine strip;
    ck_assert(strip_mine_plan(&strip, &inductions, GROUP));
    Builder builder = builder_at_end(function->entry);
    for (int i = 0; i < 16 * REACH * REACH; i++) {
        int64_t start = sample(i % (4 * REACH)), limit = sample(i / (4 * REACH));
        strip.bound.bound = (Linear){.constant = limit};
        Value *first = constant_integer(function->program, start);
        bool runs = is_true_of_constants(group_fits(&builder, &strip.bound, first)) &&
                    is_true_of_constants(group_bound_is_exact(&builder, &strip.bound));
        bool is_plain = start / 100 == 0 && limit / 100 == 0 && loops[row].relation != REL_NE;
        if ((runs || is_plain) && runs != group_stays(row, start, limit))
            ck_abort_msg("from %lld to %lld", (long long)start, (long long)limit);
    }
}

/* The sum of the first n odd numbers is n * n. */
TEST_ROWS(the_groups_and_the_remainder_make_each_iteration_once, 4)
{
    write_test_file("p.pcl", "program p; var n, i, s : integer;\n"
                             "begin while n < 20 do begin i := 0; s := 0;\n"
                             "  while i < n do begin s := s + i + i + 1; i := i + 1 end;\n"
                             "  if (s <> n * n) or (i <> n) then writeInteger(n); n := n + 1\n"
                             "end end.");
    const char *options = arena_printf(
        test_arena(), "--verify --passes=copy-prop,%sunroll-loops --param=unroll-factor=%d",
        row % 2 ? "invert-loops," : "", 2 + row);
    assert_contains(shell_output("pclc -w -i --remarks %s p.pcl 2>&1", options), "unrolled");
    ck_assert_str_eq(shell_output("pclc run -w --interpret %s p.pcl", options), "");
}
