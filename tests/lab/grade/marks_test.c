/* Marks that are earned, on suites as people save them, and the course's interface. */
#include "tests/lab/grade/mocks.h"

static const char *const non_executables[] = {"true", "touch a.out; chmod +x a.out",
                                              "echo x >a.out", "mkdir a.out"};

TEST_ROWS(a_program_without_a_result_still_needs_an_executable, COUNT_OF(non_executables))
{
    put_file("suite/plain.pcl", "program p; begin end.");
    put_file("suite/invalid/bad.pcl", "bad");
    const char *script = arena_printf(test_arena(), REJECTS_BAD "%s", non_executables[row]);
    assert_contains(grade_mock(script, "").out, "\n0 passed, 2 failed\n");
    assert_contains(grade_mock(script, "--compile-only").out, "\n2 passed, 0 failed\n");
}

TEST_ROWS(rejections_score_only_if_most_valid_programs_are_built, 2)
{
    put_suite();
    put_file("suite/a.pcl", "hard");
    put_file("suite/b.pcl", row ? "easy" : "hard");
    put_file("suite/c.pcl", "easy");
    const char *script = "grep -q hard p.pcl && exit 1\n" GOOD;
    const char *verdict = row ? "invalid/bad,passed" : "invalid/bad,unearned";
    assert_contains(grade_mock(script, "--format=csv").out, verdict);
    assert_contains(grade_mock(script, "--format=csv --shard=4/5").out, verdict);
}

TEST(the_case_of_letters_does_not_matter)
{
    put_file("suite/H.PCL", "x");
    put_file("suite/H.RESULT", "41\n");
    put_file("suite/Mixed.pcl", "x");
    put_file("suite/mixed.Result", "41\n");
    put_file("suite/INVALID/b.pcl", "bad");
    put_file("suite/Weights.TXT", "INVALID 5\n");
    assert_contains(grade_mock(GOOD, "").out, "5 of 7 points");
    assert_contains(grade("--compiler=./mock suite/H.PCL").out, "the output is wrong");

    put_file("cases/B.RESULT", "7");
    put_file("cases/B.Input", "8");
    put_file("echo.pcl", "program p; begin writeInteger(readInteger()) end.");
    assert_contains(grade("--programs=echo.pcl --config=--interpret cases").out, "found:    8");
}

TEST(two_tests_that_differ_in_case_keep_their_own_files)
{
    put_file("suite/a.pcl", "x");
    put_file("suite/A.pcl", "x");
    put_file("suite/A.result", "41\n");
    assert_contains(grade_mock(GOOD, "--format=csv").out, "A,wrong-output,0,1,the output is wrong\n"
                                                          "./mock,a,passed");
    put_file("suite/A.RESULT", "42\n");
    assert_contains(grade_mock(GOOD, "").err, "belong to one test");
}

TEST(update_shows_what_it_replaces_and_keeps_what_is_right)
{
    const char *echo = "program p; begin writeString(\"n\\n\"); writeInteger(readInteger()) end.";
    put_file("suite/r.pcl", echo);
    put_file("suite/r.INPUT", "7");
    put_file("suite/r.result", "n\r\n7");
    put_file("suite/s.pcl", echo);
    put_file("suite/s.input", "8");
    put_file("suite/s.RESULT", "n\n9\n");
    ck_assert_str_eq(grade("--update --dry-run --config=--interpret suite").out,
                     "would change suite/s.RESULT\n    - 9\n    + 8<end>\n"
                     "1 to write, 1 unchanged, 0 failed\n");
    ck_assert_str_eq(shell_output("cat suite/s.RESULT"), "n\n9\n");
    assert_contains(grade("--update --config=--interpret suite").out, "    - 9\n    + 8<end>\n");
    ck_assert_str_eq(shell_output("cat suite/*.result suite/*.RESULT"), "n\r\n7n\n8");
}

TEST_ROWS(compilers_get_clean_files_unless_the_test_means_its_bytes, 2)
{
    put_file("suite/p.pcl", row ? "\xef\xbb\xbf(ours)\r\n" : "\xef\xbb\xbf(mine)\r\n");
    put_file("suite/p.input", "7\r\n");
    put_file("suite/p.result", row ? "14\n" : "9\n");
    ck_assert_int_eq(grade_mock(MAKES("cat p.pcl - | wc -c"), "").status, 0);
}

TEST(tests_can_be_left_out_by_name)
{
    put_suite();
    put_file("suite/deep/er/one.pcl", "bad");
    put_file("suite/deep/two.pcl", "bad");
    assert_contains(grade_mock(GOOD, "--exclude=deep/").out, "\n2 passed, 0 failed\n");
    assert_contains(grade_mock(GOOD, "--exclude='*/o*' --exclude=two.pcl").out, "2 of 2 points");
    assert_contains(grade_mock(GOOD, "--exclude=dee").err, "--exclude=dee matches no test");
    assert_contains(grade_mock(GOOD, "--exclude='*'").err, "leaves no test");
}

TEST(variables_reach_builds_and_tests)
{
    put_suite();
    put_script("class/s/pclc", "[ \"$ANSWER\" = 42 ] && [ -n \"$ROOT\" ] || exit 1\n" GOOD);
    ck_assert_str_eq(
        scores("--compilers=class --build='test $ANSWER = 42' --env=ANSWER=42 --env=ROOT suite"),
        "s,2\n");
}

#define COURSE_MAKEFILE                                          \
    "pclc: source\n\tcp source pclc; chmod +x pclc; touch x.o\n" \
    "clean:\n\trm -f x.o\ndistclean: clean\n\trm -f pclc\n"
#define COURSE_COMPILER                                                               \
    "#!/bin/sh\nout=a.out\ncase $1 in -i) echo quads; exit;; -f) echo code; exit;;\n" \
    "-o) out=$2; shift 2;; esac\n" REJECTS_BAD "echo q >\"${1%.pcl}.imm\"\n"          \
    "echo a >\"${1%.pcl}.asm\"\necho 'echo 42' >$out; chmod +x $out\n"

/* Each edit of a project that has the whole interface costs it exactly one test. */
static const struct {
    const char *edit, *says;
} lapses[] = {
    {"'s/${1%.pcl}.imm/p.imm/' source", "imm-file: 'COMPILER dir/p.pcl' made no dir/p.imm"},
    {"'s/^echo a/true/' source", "asm-file: 'COMPILER dir/p.pcl' made no dir/p.asm, or an empty"},
    {"'s/echo quads/true/' source", "option-i: 'COMPILER -i < p.pcl' printed nothing"},
    {"'s/-f) echo code/-[fy]) echo usage/' source", "option-f: the compiler prints for -f what"},
    {"'s/out=$2;//' source", "option-o: 'COMPILER -o named p.pcl' made no executable"},
    {"'s/grep -q bad \"$1\"/grep -q bad p.pcl/' source", "exit-status: 'COMPILER q.pcl' exited"},
    {"'s/rm -f x.o/& pclc/' Makefile", "make-clean: 'make clean' removed the compiler"},
    {"'s/rm -f x.o/true/; s/rm -f pclc/& x.o/' Makefile", "make-clean: 'make clean' left 'x.o'"},
    {"'s/rm -f pclc/true/' Makefile", "make-distclean: 'make distclean' left 'pclc'"},
    {"/distclean/,+1d Makefile", "make-distclean: 'make distclean' failed with status 2"},
};

TEST_ROWS(each_part_of_the_interface_is_a_test, COUNT_OF(lapses))
{
    put_suite();
    put_file("s/Makefile", COURSE_MAKEFILE);
    put_file("s/source", COURSE_COMPILER);
    shell_output("cd s; sed -i %s", lapses[row].edit);
    Outcome run = grade("--compiler-dir=s --build=make --interface suite");
    assert_contains(run.out, lapses[row].says);
    assert_contains(run.out, "\n10 passed, 1 failed\n");
}

TEST(pclc_has_the_interface_and_its_tests_have_weights)
{
    put_suite();
    put_file("suite/weights.txt", "interface 0.5\n");
    assert_contains(grade("--compiler=pclc --interface suite").out, "5 of 5 points");
    put_script("s/pclc", GOOD);
    assert_contains(grade("--compiler-dir=s suite").out, "2 of 2 points");
    assert_contains(grade("--compiler-dir=s --interface suite").out, "the project has no Makefile");
}

static const char *const mischief[] = {
    "echo more >>lib/data; mkdir -p new/deep lib/.git; touch lib/extra \"$HOME/note\"",
    "cp -p lib/data \"$HOME/old\"; echo DATA >lib/data; touch -r \"$HOME/old\" lib/data",
    "mv lib other; ln -s other lib",
    "rm lib/data; mkdir lib/data",
    "rm -r lib",
    "chmod +x lib/data",
};

TEST_ROWS(no_test_sees_what_an_earlier_one_did, COUNT_OF(mischief))
{
    /* Without it $HOME is the user's own. */
    skip_unless(kernel_offers().landlock_version > 0, "Landlock");
    for (const char *name = "abcdef"; *name; name++)
        put_file(arena_printf(test_arena(), "suite/%c.pcl", *name), "");
    put_file("s/lib/data", "data\n");
    put_script(
        "s/pclc",
        arena_printf(test_arena(),
                     "[ \"$(find . | sort | xargs)\" = '. ./lib ./lib/data ./p.pcl ./pclc' ] &&"
                     "grep -qx data lib/data && ! grep -q more lib/data && [ ! -x lib/data ] &&"
                     "[ ! -e \"$HOME/note\" ] || exit 1\n%s\n" GOOD,
                     mischief[row]));
    assert_contains(grade("--compiler-dir=s -j1 suite").out, "\n6 passed, 0 failed\n");
}
