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
    skip_without_x86();
    shell_output(ONCE "queens --preset=flags --size=4,5,6 -o study.tex");
    ck_assert_str_eq(shell_output("grep -c 'begin{table}' study.tex"),
                     "5\n"); /* with the summary */
    ck_assert_str_eq(shell_output("grep -c '^-{}O' study.tex"), "70\n");
}

TEST(an_ablation_skips_the_passes_that_change_nothing)
{
    skip_without_x86(); /* LLVM would inline what pclc has left */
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
    skip_without_x86();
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
    {"for (;;) {}", "--timeout=0.44", "timed out after 0.44 s"},
};

TEST_ROWS(a_failed_run_gets_no_time, COUNT_OF(failures))
{
    Outcome outcome = against_twin(failures[row].body, failures[row].options);
    ck_assert_int_eq(outcome.status, 1);
    const char *line = arena_printf(test_arena(), "cc,failed,,,,,,%s", failures[row].problem);
    assert_contains(outcome.out, line);
}

TEST(a_wrong_first_row_is_the_only_one_blamed)
{
    against_twin("printf(\"41\");", "");
    Outcome outcome = shell(ONCE "p.pcl --peer=cc --config=-O1 --format=csv");
    assert_contains(outcome.out, "cc,failed,,,,,,wrong output: it differs from that of -O0");
    assert_contains(outcome.out, "pclc -O1,ok,");
}

TEST(a_result_file_is_the_reference_for_its_input_only)
{
    write_test_file("p.result", "\xEF\xBB\xBF"
                                "41");
    Outcome outcome = against_twin("printf(\"41\");", "");
    assert_contains(outcome.out, "pclc -O0,failed,,,,,,wrong output: it differs from p.result");
    assert_contains(outcome.out, "cc,ok,");
    assert_contains(shell_output(ONCE "p.pcl --size=3 --config=-O0 --format=csv"), "-O0,ok,");
}

TEST(rows_have_labels_and_an_option_with_a_value_is_none)
{
    const char *rows = shell_output(
        ONCE "queens --size=4 --config='so fast=-O3 --param=inline-growth=1' "
             "--config=-march=native --peer='cc -DN=1' --peer='C=cc -DN=1' --baseline='so fast' "
             "-o r.json && pclc bench --load=r.json --format=csv | cut -d, -f3");
    ck_assert_str_eq(rows, "configuration\nso fast\npclc -march=native\ncc -DN=1\nC\n");
    assert_contains(shell_output("pclc bench --load=r.json"), "; C = cc -DN=1\n");
}

static const struct {
    const char *script, *line;
} compilers[] = {
    {"pclc -O1 \"$1\"", "mine,ok,"},
    {"echo ' 42 ' >answer; printf '#!/bin/sh\\ncat answer' >a.out; chmod +x a.out", "mine,ok,"},
    {"printf '#!/bin/sh\\necho 4 2' >a.out; chmod +x a.out", "mine,failed,,,,,,,,wrong output"},
    {"echo alas >&2; exit 1", "mine,failed,,,,,,,,compiler: exit status 1: alas"},
    {"true", "mine,failed,,,,,,,,compiler: it made no a.out"},
};

TEST_ROWS(another_compiler_is_checked_by_tokens_and_stops_nobody, COUNT_OF(compilers))
{
    write_doubler("p.pcl");
    write_test_file("my compiler", compilers[row].script);
    Outcome outcome = shell(ONCE "p.pcl --size=21 --compiler='mine=sh \"my compiler\"' "
                                 "--config=-O0 --metrics=compile-time --format=csv");
    assert_contains(outcome.out, compilers[row].line);
    assert_contains(outcome.out, "pclc -O0,ok,");
    ck_assert_str_eq(shell_output("ls -A; ls -A \"$TMPDIR\""), "my compiler\np.pcl\n");
}

TEST(a_sweep_names_its_best_value)
{
    write_test_file("p.pcl", "program p; function f(x : integer) : integer; begin result := x end;"
                             "begin writeInteger(f(1) + f(2)) end.");
    shell_output("pclc bench p.pcl --metrics=quads --runs=1 --config=two=-O2 "
                 "--sweep=inline-max-depth=0,1,2 -o r.json");
    const char *report = shell_output("pclc bench --load=r.json --format=markdown");
    assert_contains(report, "| two, inline-max-depth=2 |");
    assert_contains(report, "| two | quads | inline-max-depth=1 |");
    assert_contains(report, "not told apart from 2");
    assert_contains(shell_output("pclc bench --load=r.json --format=svg"), "two (best at 1)");
}

TEST(the_profile_is_taken_on_the_training_input)
{
    write_test_file("p.pcl", "program p; begin writeInteger(8 div readInteger()) end.");
    write_test_file("zero", "0");
    const char *report = shell_output(ONCE "p.pcl --size=2 --preset=profile --metrics=quads");
    assert_contains(report, "\n  -O3 -fprofile-use ");
    assert_contains(report, "an input that is also timed");
    assert_contains(shell(ONCE "p.pcl --size=2 --preset=profile --train=zero").err,
                    "the training run of p.pcl failed");
}

TEST(a_repetition_shows_what_moved_and_spares_the_earlier_reports)
{
    write_doubler("p.pcl");
    shell_output(
        "pclc bench p.pcl --size=1 --config=-O0 --metrics=quads -o r.json; cp r.json kept");
    assert_contains(shell_output("pclc bench --repeat=r.json"), "moved: 0; that did not: 1;");
    write_test_file("p.pcl", "program p; begin writeInteger(2 * readInteger() + 1) end.");
    const char *report = shell_output("pclc bench --repeat=r.json && cmp r.json kept");
    assert_contains(report, "moved: 1; that did not: 0;");
    assert_contains(report, "the program or its input has changed");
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
    {"-o r.pdf", 2, "pdflatex"},
    {"-o r.xls", 2, "names no format"},
    {"-o r.csv -o ./r.csv", 2, "named twice"},
    {"-o r.csv -o r.md --format=html", 2, "no effect"},
    {"--config=a=-O1 --config=a=-O2", 2, "two rows have the label 'a'"},
    {"--compiler=./nothing", 2, "cannot run the compiler"},
    {"--sweep=inline-growth", 2, "PARAM=V1"},
    {"--sweep=inline-grwth=1", 2, "did you mean"},
    {"--sweep=inline-growth=1,x", 2, "whole number"},
    {"--train=p.pcl", 2, "--preset=profile"},
    {"--repeat=r.json --runs=9", 2, "measures as before"},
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
    {"p.pcl --format=csv -o ./p.pcl", 2, "would replace"},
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
