/* Whole classes, the formats of the report, and the examples in examples/grading. */
#include "tests/lab/grade/mocks.h"

#include <jansson.h>

#define EXAMPLES "\"$ROOT\"/examples/grading"
#define NOISE "printf '<&\"\\0\\1\\377]]>\\n'"

static void put_class(void)
{
    put_suite();
    put_script("class/=1+1/pclc", REJECTS_BAD MAKES(NOISE));
    put_script("class/noisy/run.sh", NOISE " >&2; exit 1");
    put_script("class/Ομάδα 1, \"α\"/pclc", GOOD);
    put_file("class/empty/README", "");
    put_file("class/README", "");
}

static json_t *parse(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    ck_assert_msg(value, "%s in:\n%.2000s", error.text, text);
    return value;
}

TEST(a_gradebook_has_a_row_for_each_student_and_no_formula)
{
    put_class();
    Outcome run = grade("--compilers=class --format=csv --details=details suite");
    ck_assert_str_eq(run.out,
                     "\xef\xbb\xbf"
                     "student,score,max_score,percent,passed,failed,invalid/bad,say,invalid/,note\n"
                     "'=1+1,1,2,50.0,1,1,1,0,1,the output is wrong\n"
                     "empty,0,2,0.0,0,2,0,0,0,the folder has no 'pclc' and no other executable\n"
                     "noisy,0,2,0.0,0,2,0,0,0,the compiler rejected a valid program (status 1)\n"
                     "\"Ομάδα 1, \"\"α\"\"\",2,2,100.0,2,0,1,1,1,\n");
    ck_assert_int_eq(run.status, 1);
    assert_contains(shell_output("cat details/empty.txt"), "no other executable");
    assert_contains(shell_output("cat details/=1+1.txt"), "found:    <&\"\\x00\\x01\\xff]]>\\n");
}

TEST(the_extension_of_the_report_chooses_the_format_unless_one_is_named)
{
    put_suite();
    assert_contains(grade("--compile-only suite -o r.CSV; cat r.CSV").out, "compiler,test,verdict");
    assert_contains(grade("--compile-only suite -o r.xml; cat r.xml").out, "<testcase ");
    assert_contains(grade("--compile-only suite -o r.json; cat r.json").out, "\"entrants\"");
    assert_contains(grade("--compile-only suite --format=text -o r.csv; cat r.csv").out,
                    "2 passed");
}

TEST(any_bytes_leave_json_valid_and_the_same_at_every_width)
{
    put_class();
    const char *report = grade("--compilers=class --format=json -j1 suite").out;
    ck_assert_str_eq(grade("--compilers=class --format=json -j 5 suite").out, report);
    json_t *root = parse(report);
    int passed, failed;
    const char *name, *verdict;
    ck_assert_int_eq(json_unpack(root, "{si si s[{ss s[{ss}]}]}", "passed", &passed, "failed",
                                 &failed, "entrants", "name", &name, "tests", "verdict", &verdict),
                     0);
    ck_assert(passed == 3 && failed == 5);
    ck_assert_str_eq(name, "=1+1");
    ck_assert_str_eq(verdict, "passed");
    json_decref(root);
}

TEST(junit_has_unique_names_and_no_stray_markup)
{
    put_class();
    const char *report = grade("--compilers=class --format=junit suite suite -o r; cat r").out;
    assert_contains(report, "name=\"noisy: suite/say.2\"><failure type=\"rejected\"");
    assert_contains(report, "&#60;&#38;&#34;");
    assert_lacks(report, "]]>");
    assert_lacks(report, "\xff");
    ck_assert_str_eq(shell_output("grep -o 'testcase class[^>]*' r | sort -u | wc -l"), "16\n");
}

TEST(gradescope_shows_output_only_on_request)
{
    put_suite();
    const char *script = "cat p.pcl >&2\n" MAKES("echo 41");
    const char *report = grade_mock(script, "--format=gradescope").out;
    json_decref(parse(report));
    assert_contains(report, "the output is wrong");
    assert_lacks(report, "42");
    assert_lacks(report, "begin bad");
    assert_lacks(grade_mock(script, "--format=gradescope --visibility=hidden").out, "42");
    report = grade_mock(script, "--format=gradescope --visibility=after_due_date").out;
    assert_contains(report, "expected: 42");
    assert_contains(report, "\"visibility\": \"after_due_date\"");
}

TEST(gradescope_finds_the_results_so_far)
{
    put_suite();
    put_file("suite/slow.pcl", "slow");
    put_script("mock", "grep -q slow p.pcl && sleep 60\n" GOOD);
    json_t *root = parse(
        shell_output("pclc grade --no-sandbox --compiler=./mock --timeout=60 --format=gradescope "
                     "-o r suite &\n until grep -qs '^ \"score\": 2' r; do sleep 0.05; done\n"
                     "cat r; kill $!; wait"));
    ck_assert_int_eq(json_array_size(json_object_get(root, "tests")), 3);
    json_decref(root);
}

TEST(programs_are_run_on_every_case)
{
    shell_output("cp -R " EXAMPLES "/submissions " EXAMPLES "/cases . && cd submissions &&"
                 "mkdir nested none && cp correct.pcl nested/gcd.pcl && echo x >broken.pcl");
    const char *report = grade("--programs=submissions --format=csv cases | cut -d, -f1-12").out;
    assert_contains(report, ",zero/first,zero/second,zero/\n"
                            "broken,0,10,0.0,0,5,0,0,0,0,0,0\n"
                            "correct,10,10,100.0,5,0,2,1,1,3,3,6\n"
                            "forgets-zero,7,10,70.0,4,1,2,1,1,3,0,3\n"
                            "nested,10,10,100.0,5,0,2,1,1,3,3,6\n"
                            "no-newline,0,10,0.0,0,5,0,0,0,0,0,0\n"
                            "none,0,10,0.0,0,5,0,0,0,0,0,0\n");
    ck_assert_str_eq(
        grade("--programs=submissions --config=--interpret --format=csv cases | cut -d, -f1-12")
            .out,
        report);

    put_file("cases/new.input", "10 4");
    ck_assert_str_eq(grade("--programs=submissions/correct.pcl --update cases").out,
                     "created cases/new.result\n1 written, 5 unchanged, 0 failed\n");
    ck_assert_str_eq(shell_output("cat cases/new.result"), "2\n");
}

TEST(the_scripts_of_the_github_workflow_make_a_gradebook)
{
    skip_unless(kernel_offers().landlock_version > 0, "Landlock");
    put_suite();
    put_project("submissions/a");
    put_file("submissions/b/Makefile", "all:\n\t@echo 'no semicolon' >&2; false\n");
    put_project("submissions/c");
    ck_assert_str_eq(shell_output("for i in 1 2 3 4; do sh " EXAMPLES "/github/grade-shard $i 4 ||"
                                  " exit; done; sh " EXAMPLES "/github/merge-shards &&"
                                  "cut -d, -f1,2 grades/gradebook.csv; ls submissions/a"),
                     "student,score\na,2\nb,0\nc,2\nMakefile\nsource\n");
    assert_contains(shell_output("cat grades/details/b.txt"), "no semicolon");
}

/* The archive's Makefile copies the pclc under test, and nothing is installed. */
TEST_ROWS(the_gradescope_autograder_writes_its_results_with_landlock_or_without, 2)
{
    if (row == 1)
        pretend_kernel_lacks_landlock();
    put_suite();
    put_project("submission");
    put_script("bin/apt-get", "true");
    put_script("pclc-0/scripts/setup", "true");
    put_file("pclc-0/Makefile", "pclc:\n\tcp -L \"$$(command -v pclc)\" .\n");
    const char *report =
        shell_output("set -e; mkdir source results; mv suite source; export AUTOGRADER=\"$PWD\"\n"
                     "tar -czf source/pclc.tar.gz pclc-0\n"
                     "PATH=\"$PWD/bin:$PATH\" " EXAMPLES "/gradescope/setup.sh >&2\n" EXAMPLES
                     "/gradescope/run_autograder; cat results/results.json");
    json_t *root = parse(report);
    ck_assert_double_eq(json_number_value(json_object_get(root, "score")), 2);
    json_decref(root);
}

TEST(the_gradescope_autograder_leaves_results_when_it_cannot_finish)
{
    put_suite();
    put_file("submission/Makefile", "all:\n\tsleep 60\n");
    const char *run = "AUTOGRADER=$PWD GRADING_SECONDS=0.5 " EXAMPLES
                      "/gradescope/run_autograder && cat results/results.json";
    assert_contains(shell_output("%s", run), "The autograder could not run");
    shell_output("mkdir -p source/pclc; mv suite source; ln -s \"$(command -v pclc)\" source/pclc");
    const char *report = shell_output("%s", run);
    json_decref(parse(report));
    assert_contains(report, "\"score\": 0");
}

TEST(one_run_writes_several_reports)
{
    put_suite();
    grade_mock(GOOD, "-o a.csv -o a.xml -o results.json --format=gradescope -o a.txt");
    assert_contains(shell_output("cat a.csv"), "./mock,say,passed");
    assert_contains(shell_output("cat a.xml"), "</testsuites>");
    assert_contains(shell_output("cat results.json"), "\"stdout_visibility\"");
    assert_contains(shell_output("cat a.txt"), "\n2 passed, 0 failed\n");
}

TEST(feedback_has_the_students_own_output_and_not_the_answer)
{
    put_suite();
    put_script("class/s/pclc", REJECTS_BAD MAKES("echo 41; echo more"));
    const char *options = "--compilers=class --build='echo made it' --details=d -o r.xml -o r.json "
                          "-o r.txt suite";
    grade(options);
    const char *feedback = shell_output("cat d/s.txt");
    assert_contains(feedback, "PASS invalid/bad\nFAIL say: the output is wrong\n");
    assert_contains(feedback, "the program printed:\n    41\n    more\n");
    assert_contains(feedback, "The build printed:\n    made it\n");
    assert_lacks(feedback, "42");
    assert_contains(shell_output("cat r.txt"), "expected: 42");
    grade(arena_printf(test_arena(), "%s --visibility=hidden", options));
    assert_lacks(shell_output("cat d/s.txt r.*"), "42");
    grade(arena_printf(test_arena(), "%s --visibility=visible", options));
    assert_contains(shell_output("cat d/s.txt"), "expected: 42");
}

static const struct {
    const char *line, *first_quoted;
} build_errors[] = {
    {"a.c:1:5: error: no semicolon", "a.c:1:5"},
    {"File \"a.ml\", line 1:\n1 | let\nError: Syntax error", "File \"a.ml\""},
    {"error[E0425]: cannot find x", "error[E0425]"},
    {"a.c:(.text+0x5): undefined reference to f", "a.c:(.text"},
};

TEST_ROWS(a_failed_build_shows_its_first_error_and_the_feedback_all, COUNT_OF(build_errors))
{
    put_suite();
    put_file("class/s/error", build_errors[row].line);
    put_file("class/s/Makefile", "all:\n\t@echo cc -Werror error.c; cat error >&2; echo\n"
                                 "\t@seq -f 'warning %g' 30 >&2; false\n");
    assert_contains(grade("--compilers=class --details=d suite").out,
                    arena_printf(test_arena(), "status 2\n    %s", build_errors[row].first_quoted));
    const char *feedback = shell_output("cat d/s.txt");
    assert_contains(feedback, "    cc -Werror error.c\n");
    assert_contains(feedback, "    warning 30\n");
}

TEST(the_graders_own_files_are_no_students)
{
    put_suite();
    put_script("class/s/pclc", GOOD);
    shell_output("mkdir class/out; mv suite class");
    for (int i = 0; i < 2; i++)
        grade("--compilers=class --details=class/feedback --results=class/out/kept "
              "-o class/book.csv class/suite");
    ck_assert_str_eq(shell_output("cut -d, -f1,2 class/book.csv"), "student,score\ns,2\n");
}

TEST(the_summary_names_doubtful_tests_and_mechanical_zeros)
{
    put_suite();
    put_file("suite/wrong.pcl", "");
    put_file("suite/wrong.result", "43\n");
    put_script("class/a/pclc", GOOD);
    put_script("class/b/pclc", GOOD);
    put_script("class/c/pclc", "exit 0\n");
    put_file("class/d/Makefile", "all:\n\tfalse\n");
    const char *summary = "Nearly everyone fails these tests, so check them:\n  wrong: 2 of 2\n\n"
                          "Scored 0 for one reason:\n  c: the compiler exited with 0 but made no";
    assert_contains(grade("--compilers=class suite").out, summary);
    Outcome run = grade("--compilers=class -o book.csv suite");
    assert_contains(run.err, summary);
    assert_contains(run.err, "\n  d: the build failed with status 2\n");
}
