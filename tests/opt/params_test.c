/* --param, and the table of thresholds. */
#include "driver/options.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

TEST_ROWS(a_row_has_a_name_of_its_own_and_a_default_in_range, PARAM_COUNT)
{
    const ParamInfo *param = &param_table[row];
    ck_assert_int_eq(param_find(param->name), row);
    ck_assert(param->least <= param->by_default && param->by_default <= param->most);
}

static const char doubling[] = "program p; function f(x : integer) : integer;"
                               "begin result := 2 * x end;"
                               "begin writeInteger(f(readInteger()) + f(readInteger())) end.";

TEST(both_spellings_work_and_the_last_one_counts)
{
    assert_lacks(optimize_with("-O2", doubling), "call, -, -, f");
    assert_contains(optimize_with("-O2 --param inline-max-depth=0", doubling), "call, -, -, f");
    assert_lacks(
        optimize_with("--param inline-max-depth=0 --param=inline-max-depth=1 -O2", doubling),
        "call, -, -, f");
}

static const struct {
    const char *words, *message;
} mistakes[] = {
    {"--param inline-grwth=1", "did you mean 'inline-growth'?"},
    {"--param=zzz=1", "'pclc passes --params' lists them"},
    {"--param inline-growth=-1", "from 0 to 1000, not '-1'"},
    {"--param inline-growth=1001", "from 0 to 1000, not '1001'"},
    {"--param inline-growth=", "from 0 to 1000, not ''"},
    {"--param inline-growth", "takes NAME=VALUE"},
    {"--param", "needs a value"},
};

TEST_ROWS(a_mistake_is_a_usage_error, COUNT_OF(mistakes))
{
    Outcome run =
        shell("pclc --target=x86_64 -f \"$ROOT\"/examples/hello.pcl %s", mistakes[row].words);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[row].message);
}

TEST(the_list_gives_the_name_the_default_the_range_and_the_meaning)
{
    ck_assert_int_eq(occurrences(shell_output("pclc passes --params"), "\n"), PARAM_COUNT);
    assert_contains(shell_output("pclc passes --params | tr -s ' '"),
                    "\ninline-max-depth 12 0..32 the most levels");
}

TEST(the_manual_lists_the_parameters_as_the_table_has_them)
{
    assert_contains(read_whole_file("docs/passes.md"),
                    shell_output("pclc passes --params --markdown"));
}

TEST(a_configuration_may_set_one)
{
    write_test_file("p.pcl", doubling);
    const char *report =
        shell_output("pclc diff -O2 --config= --config='--param inline-max-depth=0' p.pcl");
    assert_lacks(report, "The code is the same");
}

/* Each parameter changes the code of one of these. */
static const char programs[] =
    "examples/passes/promote examples/passes/strength-reduce examples/passes/unroll-and-jam "
    "examples/passes/interchange-loops examples/bench/collatz "
    "examples/life examples/calculator examples/functions examples/caesar examples/hanoi "
    "examples/passes/align-loops examples/passes/jump-tables tests/opt/idioms/distances "
    "tests/opt/idioms/ranks tests/opt/idioms/distinct tests/opt/idioms/digits "
    "tests/opt/idioms/packing tests/opt/idioms/coins tests/opt/idioms/alignment "
    "tests/programs/sparse-cases tests/programs/loop-remainders examples/bench/lcs "
    "examples/passes/peel-recursion examples/passes/memoize tests/opt/idioms/leaps "
    "examples/passes/unroll-tables "
    "examples/bench/dijkstraheap examples/passes/loop-idiom "
    "examples/bench/tape ";

TEST_ROWS(an_end_of_its_range_changes_some_code, PARAM_COUNT)
{
    const ParamInfo *param = &param_table[row];
    bool needs_profile = row == PARAM_IF_CONVERT_MISS_PERCENT;
    if (needs_profile)
        shell_output("p=\"$ROOT\"/examples/bench/lcs; "
                     "pclc run --interpret -fprofile-generate=counts \"$p\".pcl <\"$p\".input");
    Outcome search =
        shell("for level in %s; do for name in %s; do p=\"$ROOT\"/$name.pcl; "
              "pclc --target=x86_64 -f $level \"$p\" >plain; for value in %d %d; do "
              "pclc --target=x86_64 -f $level --param %s=$value \"$p\" >turned || exit 2; "
              "cmp -s plain turned || exit 0; done; done; done; exit 1",
              needs_profile ? "'-O3 -w -fprofile-use=counts'" : "-O3 -Os -O2", programs,
              param->least, param->most, param->name);
    ck_assert_msg(search.status == 0, "no program of the list shows %s%s", param->name, search.err);
}

TEST_ROWS(the_ends_of_all_ranges_keep_the_output, 2)
{
    const char *settings = "";
    for (const ParamInfo *param = param_table; param < param_table + PARAM_COUNT; param++)
        settings = arena_printf(test_arena(), "%s --param=%s=%d", settings, param->name,
                                row ? param->most : param->least);
    shell_output("pclc grade --config='--interpret -O3 --verify=ir%s' \"$ROOT\"/examples/passes",
                 settings);
}
