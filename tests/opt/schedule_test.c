/* The schedule meets its constraints, and what `pclc passes --schedule` prints can be replayed. */
#include "driver/options.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static const char *const levels[] = {"-O0", "-Og", "-O1", "-Os", "-O2", "-O3", "-Ofast"};

static StepVec steps_of(const char *words)
{
    Options options = {0};
    ck_assert_int_eq(options_take_string(&options, test_arena(), words), STATUS_OK);
    return choose_steps(&options.opt, test_arena());
}

/* The places of the first and the last run of a step, or -1. */
typedef struct {
    int first, last;
} Runs;

static Runs runs_of(StepVec steps, const char *name)
{
    Runs runs = {-1, -1};
    for (int i = 0; i < steps.count; i++)
        if (strcmp(step_name(steps.items[i], test_arena()), name) == 0)
            runs = (Runs){runs.first < 0 ? i : runs.first, i};
    return runs;
}

static bool meets(StepVec steps, const OrderConstraint *constraint)
{
    Runs earlier = runs_of(steps, constraint->earlier), later = runs_of(steps, constraint->later);
    if (earlier.first < 0 || later.first < 0)
        return true;
    return constraint->kind == PREPARES  ? earlier.first < later.first
           : constraint->kind == FOLLOWS ? earlier.last < later.last
                                         : earlier.last < later.first;
}

TEST_ROWS(every_level_meets_the_constraints, COUNT_OF(levels))
{
    StepVec steps = steps_of(levels[row]);
    for (const OrderConstraint *rule = order_constraints; rule->earlier; rule++)
        ck_assert_msg(meets(steps, rule), "'%s' must come before '%s': %s", rule->earlier,
                      rule->later, rule->reason);
}

TEST(each_constraint_names_two_steps_and_forbids_their_other_order)
{
    for (const OrderConstraint *rule = order_constraints; rule->earlier; rule++) {
        const char *list = arena_printf(test_arena(), "--passes=%s,%s", rule->later, rule->earlier);
        ck_assert_msg(!meets(steps_of(list), rule), "%s breaks nothing", list);
    }
}

TEST(every_pass_on_quadruples_has_a_place)
{
    StepVec steps = steps_of("-O3");
    for (const Pass *pass = pass_table; pass < pass_table + PASS_COUNT; pass++)
        ck_assert_msg(!pass->run || runs_of(steps, pass->name).first >= 0, "%s", pass->name);
}

static const struct {
    const char *options, *line;
} printed[] = {
    {"", "\n"},
    {"-frename", "rename\n"},
    {"-flicm", "rename,licm,licm,licm,licm\n"},
    {"-Og --stop-after=algebra", "rename,const-prop,algebra:early\n"},
    {"-O3 --passes=tree-dce,cse,algebra:early -fno-cse", "rename,dce,algebra:early\n"},
    {"--passes=regalloc,dce p.pcl", "rename,dce,regalloc\n"},
};

TEST_ROWS(the_schedule_is_one_line, COUNT_OF(printed))
{
    ck_assert_str_eq(shell_output("pclc passes --schedule %s", printed[row].options),
                     printed[row].line);
}

static void assert_replays(const char *options, const char *programs)
{
    shell_output("list=$(pclc passes --schedule %s) || exit; "
                 "for p in \"$ROOT\"/examples/%s.pcl; do "
                 "pclc --target=x86_64 -f %s \"$p\" >own && pclc --target=x86_64 -f %s "
                 "--passes=$list \"$p\" >replayed && "
                 "cmp own replayed || { echo \"$p\" >&2; exit 1; }; done",
                 options, programs, options, options);
}

TEST_ROWS(a_level_is_replayed_byte_for_byte, COUNT_OF(levels))
{
    assert_replays(levels[row], "bench/[fhmq]*");
}

TEST_ROWS(so_is_a_level_with_a_flag, PASS_COUNT)
{
    const char *name = pass_table[row].name;
    const char *example = arena_printf(test_arena(), "passes/%s", name);
    assert_replays(arena_printf(test_arena(), "-O3 -fno-%s", name), example);
    assert_replays(arena_printf(test_arena(), "-Og -f%s", name), example);
}

TEST(an_early_step_holds_back)
{
    const char *program = "program p; begin writeInteger(readInteger() div 7) end.";
    assert_contains(optimize_with("-O2 --passes=algebra:early", program), "div, ");
    assert_lacks(optimize_with("-O2 --passes=algebra", program), "div, ");
}

TEST(a_step_that_does_not_exist_is_a_usage_error)
{
    Outcome run = shell("pclc passes --schedule --passes=dce:early");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "'dce' has only one form");
    assert_contains(shell("pclc --passes=algebra:late p.pcl").err, "mean 'algebra:early'?");
}

TEST(a_listed_pass_is_dumped_each_time)
{
    write_test_file("p.pcl", "program p; begin end.");
    Outcome run = shell("pclc -i --passes=dce,dce,dce --print-after=dce p.pcl");
    ck_assert_int_eq(occurrences(run.err, "; after dce"), 3);
}

TEST(no_inline_bars_every_pass_that_inlines_unless_it_is_named)
{
    const char *steps = shell_output("pclc passes --schedule -O3 -fno-inline -fpeel-recursion");
    assert_lacks(steps, "inline");
    assert_contains(steps, "peel-recursion");
}
