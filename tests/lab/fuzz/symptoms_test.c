/* `pclc fuzz --compiler`, as a student calls it. Each compiler is a script with faults put in. */
#include "tests/unit/cli.h"

#define COMPILES "exec pclc -w \"$1\"\n"
/* Every generated program has a variable, and the two that check the set-up have none. */
#define IF_GENERATED(action) "if grep -q var \"$1\"; then " action "; fi\n"

static void write_script(const char *name, const char *body)
{
    write_test_file(name, arena_printf(test_arena(), "#!/bin/sh\n%s", body));
    shell_output("chmod +x '%s'", name);
}

static Outcome fuzz(const char *options)
{
    return shell("pclc fuzz --portable --shrink=0 --compiler=./cc %s", options);
}

TEST(a_wrong_compiler_is_caught_with_a_small_program_that_repeats_it)
{
    write_script("my cc", "sed -i 's/writeInteger(/writeInteger(1 + /' \"$1\"\n" COMPILES);
    Outcome run = shell("pclc fuzz --portable --count=1 --without=reals,pointers,arrays "
                        "--compiler=\"'./my cc'\" -o 'what I found'");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "1. the program printed the wrong output\nSeed 1 goes wrong");
    assert_contains(run.out, "the output differs in line 1");
    shell_output("cd 'what I found' && test \"$(wc -l <seed1.pcl)\" -le 15 && "
                 "pclc run -w seed1.pcl <seed1.input | cmp - seed1.result");
    const char *repeat = "sh -c \"$(sed -n 2p 'what I found/seed1.txt')\"";
    ck_assert_int_eq(shell("%s | cmp - 'what I found/seed1.result'", repeat).status, 1);
}

TEST(only_a_portable_run_forgives_spacing)
{
    write_script("cc", "sed -i 's/writeChar(.\\\\n.)/writeString(\"  \")/' \"$1\"\n" COMPILES);
    ck_assert_int_eq(fuzz("--count=2").status, 0);
    Outcome strict = shell("pclc fuzz --count=2 --shrink=0 --compiler=./cc");
    ck_assert_int_eq(strict.status, 1);
    assert_contains(strict.out, "--portable");
}

TEST(findings_are_grouped_by_symptom_and_the_smallest_of_each_is_saved)
{
    write_script("cc", "case $(head -n 1 \"$1\") in\n"
                       "*seed[1-4]*) echo \"warning: $$\" >&2\n"
                       "  echo \"line $$: error: x$$ is unknown\" >&2; exit 1;;\n"
                       "*seed[56]*) sh -c 'kill -SEGV $$' 2>/dev/null || exit 1;;\n"
                       "*seed7*) exit 0;;\n"
                       "esac\n" COMPILES);
    Outcome run = fuzz("--count=8 -j2");
    ck_assert_int_eq(run.status, 1);
    const char *smallest = shell_output("for seed in 1 2 3 4; do echo $(pclc fuzz --portable "
                                        "--seed=$seed --print | wc -c) $seed; done | sort -n |"
                                        "awk 'NR == 1 { printf \"%%s\", $2 }'");
    assert_contains(run.out, arena_printf(test_arena(),
                                          "  1.        4           %s  the compiler exited with "
                                          "status 1: line …: error: … is unknown\n",
                                          smallest));
    assert_contains(run.out, "\n2. the compiler crashed: Segmentation fault");
    assert_contains(run.out, "\n3. the compiler made no a.out\nSeed 7 goes wrong");
    assert_contains(run.out, ": 7 findings, with 3 symptoms\n");
    shell_output("test -f fuzz-findings/seed%s.pcl", smallest);
    ck_assert_str_eq(shell_output("ls fuzz-findings/*.pcl | wc -l"), "3\n");
}

TEST(shrinking_keeps_to_the_symptom)
{
    write_script("cc", "grep -q writeChar \"$1\" && echo 'error: no characters' && exit 1\n" //
                 IF_GENERATED("echo 'error: no variables'; exit 1") COMPILES);
    Outcome run = fuzz("--count=1 --without=reals,pointers,arrays,subprograms --shrink=60");
    assert_contains(run.out, "      error: no characters\n");
    assert_lacks(run.out, "no variables");
}

TEST(a_campaign_stops_once_it_has_enough_to_group)
{
    write_script("cc", IF_GENERATED("exit 1") COMPILES);
    assert_contains(fuzz("--count=27").out, ": 25 findings, with 1 symptom\n");
    assert_contains(fuzz("--count=27 --keep-going").out, ": 27 findings, with 1 symptom\n");
}

static const struct {
    const char *script, *says;
} mistakes[] = {
    {"./helper \"$1\"", "./helper: not found"},
    {"./helper \"$1\" || exit 1", "--compiler-dir"},
    {"./helper \"$1\"; exit 0", "made no a.out"},
    {"echo 'usage: cc -c FILE'; exit 2", "usage: cc -c FILE"},
    {"touch a.out", "the a.out that it made did not start"},
    {IF_GENERATED("./helper || exit") COMPILES, "for some programs"},
};

TEST_ROWS(a_mistake_in_the_set_up_is_no_finding, COUNT_OF(mistakes))
{
    write_script("cc", mistakes[row].script);
    write_script("helper", COMPILES);
    Outcome run = fuzz("");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[row].says);
    ck_assert_str_eq(run.out, "");
    ck_assert_str_eq(shell_output("ls . \"$TMPDIR\" | grep -v ':$' | tr -d '\\n'"), "cchelper");
}

TEST(a_script_with_windows_line_ends_is_named_as_the_cause)
{
    write_test_file("cc", "#!/bin/sh\r\npclc \"$1\"\r\n");
    shell_output("chmod +x cc");
    Outcome run = fuzz("");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "line ends (CR LF)");
}

TEST(a_compiler_finds_its_files_in_a_copy_of_its_folder)
{
    shell_output("mkdir -p 'my work/tmp'");
    write_script("my work/pclc", "./helper \"$1\"");
    write_script("my work/helper", "grep -q seed2 \"$1\" && echo oops && exit 1\n" COMPILES);
    shell_output(
        "cd 'my work' && TMPDIR=tmp pclc fuzz --count=1 --compiler=./pclc --compiler-dir=.");
    Outcome run = shell("pclc fuzz --count=2 --shrink=0 --compiler-dir='my work'");
    assert_contains(run.out, ": 1 finding, with 1 symptom\n");
    ck_assert_str_eq(shell_output("ls 'my work'"), "helper\npclc\ntmp\n");
    ck_assert_str_eq(shell("sh -c \"$(sed -n 2p fuzz-findings/seed2.txt)\"").out, "oops\n");
}

TEST(an_interrupt_while_shrinking_keeps_the_finding)
{
    const char *hangs_third_time = arena_printf(
        test_arena(),
        IF_GENERATED("echo >>'%s'; [ $(wc -l <'%s') = 3 ] && sleep 60; exit 1") COMPILES,
        test_path("calls"), test_path("calls"));
    write_script("cc", hangs_third_time);
    Outcome run = shell("touch calls; pclc fuzz --count=1 --compiler=./cc &\n"
                        "until [ $(wc -l <calls) -ge 3 ]; do sleep 0.05; done; kill $!; wait $!");
    ck_assert_int_eq(run.status, 143);
    assert_contains(run.out, "Seed 1 goes wrong");
    ck_assert_str_eq(shell_output("test -s fuzz-findings/seed1.pcl && ls -A \"$TMPDIR\""), "");
}

TEST(a_reader_that_leaves_ends_the_campaign_and_no_file_stays)
{
    write_script("cc", IF_GENERATED("exit 1") COMPILES);
    fuzz("--count=2 | true");
    ck_assert_str_eq(shell_output("ls -A \"$TMPDIR\""), "");
}
