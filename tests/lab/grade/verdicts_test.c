/* What `pclc grade` makes of compilers, good and bad, and of suites. */
#include "tests/lab/grade/mocks.h"

static const struct {
    const char *script, *says, *totals;
} mocks[] = {
    {GOOD, "2 of 2 points", "2 passed, 0 failed\n"},
    {"exit 1", "invalid/bad: rejections do not score", "0 passed, 2 failed\n"},
    {MAKES("echo 42"), "accepted an invalid program", "1 passed, 1 failed\n"},
    {REJECTS_BAD "exit 0", "made no a.out", "0 passed, 2 failed\n"},
    {"grep -q bad p.pcl && kill -SEGV $$\n" GOOD, "crashed: Segmentation", "1 passed, 1 failed\n"},
    {"grep -q bad p.pcl && exit 139\n" GOOD, "status 139 reports a signal", "1 passed, 1 failed\n"},
    {"grep -q bad p.pcl && exit 127\n" GOOD, "could not be run", "1 passed, 1 failed\n"},
    {"grep -q bad p.pcl && exit 255\n" GOOD, "2 of 2 points", "2 passed, 0 failed\n"},
    {REJECTS_BAD MAKES("echo 42; exit 5"), "exited with status 5, not 0", "1 passed, 1 failed\n"},
    {REJECTS_BAD MAKES("echo 41"), "expected: 42\\n\n    found:    41\\n", "1 passed, 1 failed\n"},
    {REJECTS_BAD MAKES("printf 42"), "only in spacing, which --compare=tokens", "1 failed\n"},
    {REJECTS_BAD MAKES("echo 42.000"), "format of reals, which --compare=tokens", "1 failed\n"},
    {"yes", "printed more than 16 MiB", "0 passed, 2 failed\n"},
};

TEST_ROWS(each_verdict_has_its_reason, COUNT_OF(mocks))
{
    put_suite();
    Outcome run = grade_mock(mocks[row].script, "");
    assert_contains(run.out, mocks[row].says);
    ck_assert_str_eq(run.out + strlen(run.out) - strlen(mocks[row].totals), mocks[row].totals);
    ck_assert_int_eq(run.status, !strstr(mocks[row].totals, " 0 failed"));
    ck_assert_str_eq(shell_output("ls \"$TMPDIR\""), "");
}

TEST(a_hang_is_no_rejection)
{
    put_suite();
    Outcome run = grade_mock("sleep 60", "--timeout=0.1");
    assert_contains(run.out, "invalid/bad: the compiler timed out after 0.1 s");
    assert_contains(grade_mock("while :; do :; done", "--timeout=0.1").out, "timed out");
}

TEST(rejections_score_where_nothing_could_be_built)
{
    put_suite();
    put_script("mock", "exit 1");
    assert_contains(grade("--compiler=./mock suite/invalid").out, "\n1 passed, 0 failed\n");
}

TEST(a_front_end_can_be_graded_alone)
{
    put_suite();
    ck_assert_int_eq(grade("--compiler='pclc -fsyntax-only' --compile-only suite").status, 0);
}

TEST(a_shard_of_rejections_scores_as_the_whole_would)
{
    put_suite();
    assert_contains(grade_mock(GOOD, "--shard=1/2").out, "\n1 passed, 0 failed\n");
    assert_contains(grade_mock("exit 1", "--shard=1/2").out, "rejections do not score");
    assert_contains(grade_mock(GOOD, "--shard=3/3").out, "\n0 passed, 0 failed\n");
}

TEST(only_pclc_is_held_to_the_marks)
{
    put_file("suite/invalid/text.pcl", "program p; begin x := 1 end. (* error: too round *)\n");
    put_file("suite/invalid/line.pcl", "program p; (* error: 'x' *)\nbegin x := 1 end.\n");
    put_file("suite/invalid/right.pcl", "program p;\r\nbegin x := 1 end. (* error: 'x' *)\r\n");
    put_file("suite/faulting/text.pcl",
             "program p; begin writeChar(chr(-1)) end. (* runtime error: nil *)\n");
    put_file("suite/faulting/right.pcl",
             "program p; begin writeChar(chr(-1)) end. (* runtime error: out of range *)\n");
    Outcome run = grade("suite");
    assert_contains(run.out, "FAIL faulting/text: the first error is not the one");
    assert_contains(run.out, "FAIL invalid/line: the first error is not the one");
    assert_contains(run.out, "\n2 passed, 3 failed\n");
    assert_contains(grade("--compiler=pclc suite").out, "\n5 passed, 0 failed\n");
    assert_contains(grade_mock("grep -q error: p.pcl && exit 1; exit 0", "--compile-only").out,
                    "\n2 passed, 3 failed\n");
}

TEST(each_configuration_runs_its_own_code)
{
    skip_without_x86();
    put_suite();
    put_file("suite/faulting/index.pcl", "program p; var a : array [9] of char;\n"
                                         "begin writeChar(a[readInteger()]) end.\n");
    put_file("suite/faulting/index.input", "9\n");
    Outcome run = shell("PCLC_LLVM=/nowhere pclc grade --format=csv --config=--backend=llvm "
                        "--config=-O2 --config=-fno-checks --config=--interpret suite");
    assert_contains(run.out, "pclc --backend=llvm,say,skipped,0,0,");
    assert_contains(run.out, "pclc -O2,faulting/index,passed,");
    assert_contains(run.out, "pclc -O2,invalid/bad,passed,");
    assert_contains(run.out, "pclc -fno-checks,faulting/index,wrong-status,");
    assert_contains(run.out, "pclc --interpret,faulting/index,passed,");
    assert_lacks(run.out, "pclc --interpret,invalid/bad");
    assert_contains(shell("PCLC_LLVM=/nowhere pclc grade --backend=llvm suite").out,
                    "\n0 passed, 0 failed, 3 skipped\n");
}

TEST(the_most_specific_weight_wins)
{
    put_suite();
    put_file("suite/invalid/also bad.pcl", "bad");
    put_file("suite/weights.txt",
             "\xef\xbb\xbf# points\r\ninvalid/also bad.pcl 0.5\r\ninvalid/  3 # each\r\n. 10\r\n");
    assert_contains(grade_mock(MAKES("echo 42"), "").out, "10 of 13.5 points");
    put_file("suite/weights.txt", "\ninval 3\n");
    assert_contains(grade("suite").err, "weights.txt:2: 'inval' names no test");
    put_file("suite/weights.txt", "say -1\n");
    ck_assert_int_eq(grade("suite").status, 2);
}

TEST(a_suite_works_as_an_editor_saved_it)
{
    put_file("suite/ECHO.PCL", "program p; begin writeInteger(readInteger()) end.");
    put_file("suite/ECHO.input", "\xef\xbb\xbf"
                                 "7\r\n");
    put_file("suite/ECHO.result", "\xef\xbb\xbf"
                                  "7");
    put_file("suite/weights.txt", "./ECHO.PCL 3\r\n");
    assert_contains(grade("suite").out, "3 of 3 points");
}

TEST(the_layout_of_the_course_works_and_can_be_updated)
{
    const char *echo = "program p; begin writeInteger(readInteger()) end.";
    put_file("pcl/programs/linked.pcl", echo);
    put_file("pcl/programs/stale.pcl", echo);
    put_file("pcl/programs/stale.input", "8");
    put_file("pcl/programs/bare.pcl", "program p; begin writeInteger(1) end.");
    put_file("pcl/programs-erroneous/bad.pcl", "bad");
    put_file("other/seven", "7");
    shell_output("cd pcl/programs && ln -s .. loop && ln -s gone bare.result &&"
                 "for f in linked.input linked.result stale.result; do"
                 " ln -s ../../other/seven $f; done");
    Outcome run = grade("pcl");
    assert_contains(run.err, "bare.result' leads to no file");
    assert_contains(run.out, "\n3 passed, 1 failed\n");

    ck_assert_str_eq(grade("--update pcl").out,
                     "created pcl/programs/bare.result (it was a symbolic link)\n"
                     "changed pcl/programs/stale.result (it was a symbolic link)\n"
                     "    - 7<end>\n    + 8<end>\n"
                     "2 written, 1 unchanged, 0 failed\n");
    ck_assert_str_eq(shell_output("cat other/seven pcl/programs/*.result"), "7178");
    ck_assert_int_eq(grade("pcl").status, 0);
}

TEST(a_program_that_faults_updates_nothing)
{
    put_file("suite/p.pcl", "program p; begin writeInteger(readInteger()) end.");
    put_file("suite/p.result", "7");
    ck_assert_int_eq(grade("--update suite").status, 1);
    ck_assert_str_eq(shell_output("cat suite/p.result"), "7");
}

#define NARROW "--compiler-dir=\"$ROOT\"/tests/lab/grade/narrow --build='cc -c reals.c' "

TEST(six_decimals_and_32_bits_score_in_full_on_the_portable_suite)
{
    put_file("suite/third.pcl", "program p; begin writeReal(1 / 3) end.");
    put_file("suite/third.result", "0.3333333333333333");
    put_file("suite/wide.pcl", "(* (ours) *) program p; begin writeInteger(65536 * 65536) end.");
    put_file("suite/wide.result", "4294967296");
    Outcome run = grade(NARROW "suite");
    assert_contains(run.out, "found:    0.333333<end>");
    assert_contains(run.out, "found:    0<end>");
    run = grade(NARROW "--portable --compare=tokens suite \"$ROOT\"/tests/conformance");
    ck_assert_msg(run.status == 0, "%.2000s", run.out);
}

TEST(the_conformance_suite_is_found_beside_an_installed_pclc)
{
    put_suite();
    put_script("mock", GOOD);
    shell_output("mkdir -p usr/bin usr/share/pclc && mv suite usr/share/pclc/conformance &&"
                 "cp -L \"$(command -v pclc)\" usr/bin");
    assert_contains(shell_output("usr/bin/pclc grade --no-sandbox --compiler=./mock"), "2 passed");
}

static const struct {
    const char *arguments, *says;
} misuses[] = {
    {"", "no suite is named"},
    {"nowhere", "cannot read 'nowhere'"},
    {"suite/say.result", "holds no test"},
    {"suite --compiler=./nothing", "cannot run the compiler './nothing'"},
    {"suite --compiler=", "needs a command"},
    {"suite --compiler=true -O2", "are for pclc"},
    {"suite --compilers=suite/invalid", "holds no folder"},
    {"suite --config=-O9x", "-O9x"},
    {"suite --print loops", "no output or report"},
    {"suite --shard=0/2", "I from 1 to N"},
    {"suite --timeout=0", "--timeout needs a number"},
    {"suite --memory=lots", "--memory needs a size"},
    {"suite --compare=exact --tolerance=1", "needs --compare=tokens"},
    {"suite --format=pdf", "gradescope"},
    {"suite --update --compiler=true", "takes no other compiler"},
    {"suite --format=gradescope --config=-O0 --config=-O1", "one submission"},
    {"suite -o suite/say.result", "would replace the input"},
    {"suite -o nowhere/report", "cannot write"},
};

TEST(wrong_usage_gets_a_message_and_no_report)
{
    put_suite();
    for (int i = 0; i < COUNT_OF(misuses); i++) {
        Outcome run = grade(misuses[i].arguments);
        assert_contains(run.err, misuses[i].says);
        ck_assert_str_eq(run.out, "");
        ck_assert_int_eq(run.status, 2);
    }
}
