/* `pclc bench` as users call it. No test depends on how long anything takes. */
#include "tests/unit/cli.h"

#define ONCE "pclc bench --runs=1 --warmup=0 --metrics=time "

static void write_doubler(const char *name)
{
    write_test_file(name, "program p; begin writeInteger(2 * readInteger()) end.");
}

/* p.pcl on the input 21, with a C twin whose `main` has this body. */
static Outcome against_twin(const char *body, const char *options)
{
    write_doubler("p.pcl");
    write_test_file("p.input", "21\n");
    write_test_file("p.c", arena_printf(test_arena(),
                                        "#include <stdio.h>\n#include <stdlib.h>\n"
                                        "int main(void) { %s }\n",
                                        body));
    return shell(ONCE "p.pcl --config=-O0 --peer=cc --format=csv %s", options);
}

TEST(the_default_rows_are_the_four_levels)
{
    const char *rows = shell_output(ONCE "queens --size=5 --format=csv | cut -d, -f1-4");
    ck_assert_str_eq(rows, "program,input,configuration,outcome\nqueens,5,pclc -O0,ok\n"
                           "queens,5,pclc -O1,ok\nqueens,5,pclc -O2,ok\nqueens,5,pclc -O3,ok\n");
    ck_assert_str_eq(shell_output("ls -A; ls -A \"$TMPDIR\""), "");
}

TEST(every_program_of_the_suite_is_listed)
{
    const char *listed = shell_output("pclc bench --list | cut -d' ' -f1 | sort");
    ck_assert_str_eq(listed,
                     shell_output("basename -s .pcl \"$ROOT\"/examples/bench/*.pcl | sort"));
}

TEST(every_twin_prints_the_result_of_its_program)
{
    shell_output("for c in \"$ROOT\"/examples/bench/*.c; do cc \"$c\" -lm && "
                 "./a.out <\"${c%%c}input\" | cmp - \"${c%%c}result\" || exit 1; done");
}

TEST(a_known_size_is_checked_against_the_known_result)
{
    write_test_file("liar", "echo '#!/bin/sh\necho 0' >\"$3\"; chmod +x \"$3\"");
    Outcome outcome = shell(ONCE "numbers --size=quick --peer='sh liar' --config=-O2 --format=csv");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.out, "sh liar,failed,,,,,,wrong output: it should end in -218044700");
    assert_contains(outcome.out, "pclc -O2,ok,");
}

TEST(the_same_configuration_twice_is_within_the_noise)
{
    const char *report = shell_output(ONCE "sieve --size=9 --config=-O2 --config=-O2 --format=csv");
    assert_contains(report, ",yes,pclc -O2,");
}

TEST(the_flags_preset_gives_a_table_of_14_rows_for_each_size)
{
    shell_output(ONCE "queens --preset=flags --size=4,5,6 -o study.tex");
    ck_assert_str_eq(shell_output("grep -c 'begin{table}' study.tex"), "3\n");
    ck_assert_str_eq(shell_output("grep -c '^-{}O' study.tex"), "42\n");
}

TEST(an_ablation_skips_the_passes_that_change_nothing)
{
    write_test_file("p.pcl", "program p; function f() : integer; begin result := readInteger() end;"
                             "begin writeInteger(f() + f()) end.");
    write_test_file("p.input", "1 2");
    const char *report = shell_output(ONCE "p.pcl --preset=ablation --format=markdown");
    assert_contains(report, "| -O3 -fno-inline |");
    const char *skipped = strstr(report, "Skipped, since the code is identical to that of -O3");
    ck_assert_ptr_nonnull(skipped);
    assert_contains(skipped, " -fno-licm,");
    assert_lacks(report, "| -O3 -fno-licm |");
}

TEST(a_preset_goes_on_without_a_missing_peer)
{
    const char *report = shell_output(
        "mkdir few && for tool in pclc cc as ld; do ln -s \"$(command -v $tool)\" few; done && "
        "PATH=$PWD/few " ONCE "queens --size=4 --preset=peers");
    assert_contains(report, "No row for clang -O2");
    assert_contains(report, "\n  -O3 ");
}

TEST(a_program_without_a_twin_has_no_peer_rows)
{
    write_doubler("δύο φορές.pcl");
    write_test_file("a b", "1\r\n");
    const char *report = shell_output(ONCE "δύο*.pcl --input='a b' --peer=cc --config=-O1");
    assert_contains(report, "δύο φορές.pcl, input a b\n");
    assert_contains(report, "no C twin");
    assert_lacks(report, "\n  cc ");
}

TEST(an_input_from_a_pipe_reaches_every_program)
{
    write_doubler("p.pcl");
    write_doubler("q.pcl");
    const char *report = shell_output("echo 4 | " ONCE "p.pcl q.pcl --input=- --config=-O0");
    assert_contains(report, "q.pcl, input -");
}

TEST(the_interpreter_gives_exact_counts)
{
    write_test_file("p.pcl", "program p; var a : array [9] of integer; i : integer;"
                             "begin while i < 9 do begin a[i] := i; i := i + 1 end end.");
    const char *report = shell_output("pclc bench p.pcl --metrics=bounds-checks --format=csv "
                                      "--config=-O0 --config='-O0 -fno-checks'");
    assert_contains(report, "pclc -O0,ok,9,1.0000,no,");
    assert_contains(report, "pclc -O0 -fno-checks,ok,0,0.0000,no,");
}

TEST(code_size_counts_only_the_program)
{
    /* A function that is one `ret`, and a `main` of xor eax, eax and ret. */
    write_test_file("p.c", "__asm__(\".globl main; f: ret; main: xor %eax, %eax; ret\");");
    write_test_file("p.pcl", "program p; begin end.");
    const char *report =
        shell_output("pclc bench p.pcl --metrics=size --peer=cc --config=-O0 --format=csv");
    assert_contains(report, "p.pcl,,cc,ok,4,");
}

TEST(peak_memory_is_that_of_the_program)
{
    write_test_file("p.pcl", "program p; var a : ^array of integer; i, n : integer; begin "
                             "n := readInteger(); new [n] a;"
                             "while i < n do begin a^[i] := 1; i := i + 1 end end.");
    const char *verdicts = shell_output(
        "pclc bench p.pcl --size=1,4000000 --config=-O0 --metrics=memory --runs=1 --format=csv | "
        "awk -F, 'NR > 1 { bytes[NR] = $5 } END { print (bytes[3] >= 32e6), (bytes[2] < bytes[3]) "
        "}'");
    ck_assert_str_eq(verdicts, "1 1\n");
}

TEST(a_twin_that_agrees_is_timed)
{
    Outcome outcome = against_twin("printf(\"42\");", "");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "p.pcl,p.input,cc,ok,");
}

static const struct {
    const char *body, *options, *problem;
} failures[] = {
    {"printf(\"41\");", "", "wrong output: it differs from that of -O0"},
    {"abort();", "", "crashed: "},
    {"fputs(\"alas\", stderr); return 3;", "", "exit status 3: alas"},
    {"for (;;) {}", "--timeout=0.5", "timed out"},
};

TEST_ROWS(a_failed_run_gets_no_time, COUNT_OF(failures))
{
    Outcome outcome = against_twin(failures[row].body, failures[row].options);
    ck_assert_int_eq(outcome.status, 1);
    const char *line = arena_printf(test_arena(), "cc,failed,,,,,,%s", failures[row].problem);
    assert_contains(outcome.out, line);
}

TEST(an_interrupt_reports_what_was_measured_and_leaves_no_file)
{
    /* The twin stands in for the user's Ctrl-C. */
    Outcome outcome = against_twin("extern int kill(int, int), getppid(void), pause(void);"
                                   "kill(getppid(), 15); pause();",
                                   "");
    ck_assert_int_eq(outcome.status, 128 + 15);
    assert_contains(outcome.out, "pclc -O0,ok,");
    assert_lacks(outcome.out, ",cc,");
    assert_contains(outcome.err, "Interrupted");
    ck_assert_str_eq(shell_output("ls -A \"$TMPDIR\""), "");
}

TEST(a_reader_that_leaves_causes_no_file_to_stay)
{
    shell("pclc bench queens --size=4 --runs=1 --config=-O0 --metrics=time | true");
    ck_assert_str_eq(shell_output("ls -A \"$TMPDIR\""), "");
}

static const struct {
    const char *arguments;
    int status;
    const char *message;
} refusals[] = {
    {"--config='-O2 -fnonsense'", 2, "nonsense"},
    {"--config='-O2 -S'", 2, "may only say how to compile"},
    {"--config=--print=loops", 2, "may only say how to compile"},
    {"--config=", 2, "needs a value"},
    {"-O2", 2, "--config="},
    {"--peer=\"'cc\"", 2, "quote"},
    {"queens --peer=./nothing", 2, "cannot run './nothing'"},
    {"--preset=none", 2, "unknown preset"},
    {"--metrics=time,girth", 2, "unknown metric 'girth'"},
    {"--format=pdf", 2, "unknown format"},
    {"--size=10,,20", 2, "--size"},
    {"--runs=0", 2, "--runs"},
    {"--timeout=soon", 2, "--timeout"},
    {"--baseline=-O7", 2, "none of the rows"},
    {"--load=r.json queens", 2, "measures nothing"},
    {"quicksrot", 2, "--list"},
    {"gone.pcl", 2, "cannot read 'gone.pcl'"},
    {"p.pcl --input=gone", 2, "cannot read 'gone'"},
    {"-o ''", 2, "needs a value"},
    {"-o nowhere/r.csv", 2, "cannot write"},
    {"p.pcl -o ./p.pcl", 2, "would replace"},
    {"p.pcl", 1, "p.pcl:1:"},
};

TEST_ROWS(a_wrong_request_is_refused_before_any_timing, COUNT_OF(refusals))
{
    write_test_file("p.pcl", "program p; begin x := 1 end.");
    Outcome outcome = shell("pclc bench %s", refusals[row].arguments);
    ck_assert_int_eq(outcome.status, refusals[row].status);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, refusals[row].message);
}
