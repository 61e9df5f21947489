/* Tests of `pclc fuzz`, as users call it. */
#include "tests/unit/cli.h"

/* A compiler that is pclc, except that it first edits the program with a script for sed. */
static void write_compiler(const char *sed_script)
{
    write_test_file("my compiler",
                    arena_printf(test_arena(),
                                 "#!/bin/sh\nsed -i '%s' \"$1\"\nexec pclc -w \"$1\"\n",
                                 sed_script));
    shell_output("chmod +x 'my compiler'");
}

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

TEST(a_wrong_compiler_is_caught_with_a_small_program_that_repeats_it)
{
    write_compiler("s/writeInteger(/writeInteger(1 + /");
    Outcome run = shell("pclc fuzz --portable --compiler=\"'./my compiler'\" -o 'what I found'");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "Seed 1 goes wrong");
    assert_contains(run.out, "the output differs in line 1");
    shell_output("cd 'what I found' && test \"$(wc -l <seed1.pcl)\" -le 15 && "
                 "pclc run -w seed1.pcl <seed1.input | cmp - seed1.result");
    const char *repeat = "sh -c \"$(sed -n 2p 'what I found/seed1.txt')\"";
    ck_assert_int_eq(shell("%s | cmp - 'what I found/seed1.result'", repeat).status, 1);
}

TEST(only_a_portable_run_forgives_spacing)
{
    write_compiler("s/writeChar(.\\\\n.)/writeString(\"  \")/");
    const char *command = "pclc fuzz --count=2 --shrink=0 --compiler=\"'./my compiler'\"";
    ck_assert_int_eq(shell("%s --portable", command).status, 0);
    ck_assert_int_eq(shell("%s", command).status, 1);
}

TEST(a_compiler_that_fails_is_a_finding_for_each_program)
{
    Outcome run = shell("pclc fuzz --count=3 --keep-going --shrink=0 --compiler=false");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "the compiler exits with 1");
    assert_contains(run.out, "3 findings");
}

TEST(an_interrupt_leaves_no_temporary_file)
{
    Outcome run = shell("timeout 0.5 pclc fuzz --time=100 -j 2");
    ck_assert_int_eq(run.status, 124);
    assert_lacks(run.out, "goes wrong");
    ck_assert_str_eq(shell_output("ls -A \"$TMPDIR\""), "");
}

TEST(a_reader_that_leaves_ends_the_campaign_and_no_file_stays)
{
    shell("pclc fuzz --time=100 --keep-going --shrink=0 --compiler=false | true");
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
    {"--compiler=cc -O2", "no use"},
    {"--thorough --config=-O2", "exclude"},
};

TEST_ROWS(wrong_usage_is_reported, COUNT_OF(misuses))
{
    Outcome run = shell("pclc fuzz %s", misuses[row].arguments);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, misuses[row].message);
}
