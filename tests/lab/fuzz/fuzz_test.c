/* Tests of `pclc fuzz`, as users call it. */
#include "tests/unit/cli.h"

TEST(pclc_agrees_with_the_interpreter_and_leaves_no_file)
{
    const char *out = shell_output("pclc fuzz --count=20 -j 2");
    assert_contains(out, "20 programs");
    assert_contains(out, "no findings");
    ck_assert_str_eq(shell_output("ls -A . \"$TMPDIR\" | grep -v ':$' | tr -d '\\n'"), "");
}

TEST(each_config_is_one_build)
{
    assert_contains(
        shell_output("pclc fuzz --count=3 --interpret --config=-O1 --config '-O2 -fno-dce'"),
        " 6 builds");
}

TEST(a_printed_program_compiles)
{
    shell_output("pclc fuzz --seed=5 --print >p.pcl && pclc -w -fsyntax-only p.pcl");
    assert_contains(shell_output("head -n 1 p.pcl"), "program seed5;");
}

/* This `cc` makes an executable that prints nothing. */
TEST(a_finding_of_pclc_comes_with_a_command_that_pclc_takes)
{
    write_test_file("cc", "#!/bin/sh\nfor last; do :; done\ncp /bin/true \"$last\"\n");
    Outcome run = shell("chmod +x cc && PATH=\"$PWD:$PATH\" pclc fuzz --count=2 --portable "
                        "--shrink=0 --config='-O1 -g'");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "Seed 1 goes wrong:\n  pclc run -O1 -g fuzz-findings/seed1.pcl <");
    assert_contains(run.out, ": 1 finding\n");
    shell_output(
        "sh -c \"$(sed -n 2p fuzz-findings/seed1.txt)\" | cmp - fuzz-findings/seed1.result");
}

TEST(an_interrupt_leaves_no_temporary_file)
{
    Outcome run = shell("timeout 0.5 pclc fuzz --time=100 -j 2");
    ck_assert_int_eq(run.status, 124);
    assert_lacks(run.out, "goes wrong");
    ck_assert_str_eq(shell_output("ls -A \"$TMPDIR\""), "");
}

static const struct {
    const char *arguments, *message;
} misuses[] = {
    {"--count=0", "--count"},
    {"--seed=x", "--seed"},
    {"-j", "needs a value"},
    {"p.pcl", "takes no file"},
    {"--config=-fno-such-pass", "such-pass"},
    {"--config=O2", "not an option"},
    {"-o nowhere/found", "cannot save findings"},
    {"-o /dev/null", "cannot save findings"},
    {"--remarks", "report"},
    {"--config=--print=loops", "report"},
    {"--compiler=", "needs a command"},
    {"--compiler=./nowhere", "cannot run"},
    {"--compiler-dir=nowhere", "needs a folder"},
    {"--compiler-dir=.", "no compiler in"},
    {"--compiler=cc -O2", "no use"},
    {"--without=reals,gotos", "not 'gotos'"},
    {"--without=", "reals, pointers"},
    {"--thorough --config=-O2", "exclude"},
};

TEST_ROWS(wrong_usage_is_reported, COUNT_OF(misuses))
{
    Outcome run = shell("pclc fuzz %s", misuses[row].arguments);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, misuses[row].message);
}
