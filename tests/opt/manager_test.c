/* Choosing passes, reporting on them, and the example that each has. */
#include "driver/options.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static const struct {
    const char *options;
    PassId pass;
    bool is_on;
} choices[] = {
    {"", PASS_DCE, false},
    {"-O", PASS_DCE, true},
    {"-O1", PASS_GCSE, false},
    {"-O3 -O1", PASS_INLINE, false},
    {"-fgcse -O1", PASS_GCSE, true},
    {"-O2", PASS_UNROLL_LOOPS, false},
    {"-Ofast", PASS_UNROLL_LOOPS, true},
    {"-Og", PASS_INLINE, false},
    {"-Os", PASS_ALIGN_FUNCTIONS, false},
    {"-fno-move-loop-invariants -O3", PASS_LICM, false},
    {"-fno-dse -fdse", PASS_STORE_ELIM, true},
    {"-O3 --passes=dce", PASS_CSE, false},
    {"-O3 --passes=", PASS_REGALLOC, true},
};

TEST_ROWS(flags_act_on_top_of_the_last_level, COUNT_OF(choices))
{
    Options options = {0};
    ck_assert_int_eq(options_take_string(&options, test_arena(), choices[row].options), STATUS_OK);
    ck_assert(pass_is_on(&options.opt, choices[row].pass) == choices[row].is_on);
}

static const char two_functions[] = "program p;\n"
                                    "procedure f(); begin writeInteger(1 + 2) end;\n"
                                    "begin f(); writeInteger(3 * 4) end.";

TEST(reports_go_to_standard_error_and_can_be_narrowed)
{
    write_test_file("p.pcl", two_functions);
    Outcome run = shell("pclc -i --passes=const-prop --print-after=const-prop --remarks "
                        "--function=f -ftime-report p.pcl");
    assert_contains(run.err, "; after const-prop\nunit f()");
    assert_contains(run.err, "p.pcl:2:37: remark: ");
    assert_contains(run.err, "\ntotal ");
    assert_lacks(run.err, "unit p");
    assert_lacks(run.err, "p.pcl:3:");
    assert_contains(run.out, "par, 12, V");
}

TEST(a_limit_on_changes_stops_the_passes_between_two)
{
    const char *after = optimize_with("--passes=const-prop --max-changes=1", two_functions);
    assert_contains(after, "par, 3, V");
    assert_contains(after, "*, 3, 4");
}

TEST_ROWS(switching_a_pass_changes_the_code_of_its_example, PASS_COUNT)
{
    const char *name = pass_table[row].name;
    shell_output("p=\"$ROOT\"/examples/passes/%s.pcl; "
                 "level=$(sed -n '1s/^(\\* %s at \\(-O[a-z0-9]*\\): .*/\\1/p' \"$p\"); "
                 "[ -n \"$level\" ] && pclc --target=x86_64 -f $level -f%s \"$p\" >on && "
                 "pclc --target=x86_64 -f $level -fno-%s \"$p\" >off && ! cmp -s on off",
                 name, name, name, name);
}

TEST_ROWS(explain_shows_a_pass_at_work, PASS_COUNT)
{
    const char *text = shell_output("pclc explain %s", pass_table[row].name);
    const char *change = strstr(text, "\nWhat the pass removes (-) and adds (+):\n");
    ck_assert_msg(change && (strstr(change, "\n- ") || strstr(change, "\n+ ")), "%.3000s", text);
}

TEST(the_manual_lists_the_passes_as_the_table_has_them)
{
    assert_contains(read_whole_file("docs/passes.md"), shell_output("pclc passes --markdown"));
}
