/* --results and interrupts. The mocks run without the sandbox, to note each call in a file. */
#include "tests/lab/grade/mocks.h"

static void put_counted(const char *student, const char *more)
{
    put_script(arena_printf(test_arena(), "class/%s/pclc", student),
               arena_printf(test_arena(), "echo %s >>'%s'\n%s\n%s", student, test_path("calls"),
                            more, GOOD));
}

/* The students whose compilers were called, once for each call. */
static const char *calls_of(const char *options)
{
    return shell_output(": >calls; pclc grade --no-sandbox --compilers=class --results=kept -o "
                        "report %s suite 2>/dev/null; sort calls | tr -d '\\n'",
                        options);
}

TEST(only_what_has_changed_is_graded_again)
{
    put_suite();
    put_counted("a", "");
    put_counted("b", "grep -q say p.pcl && echo 'echo 41' >a.out && chmod +x a.out && exit");
    ck_assert_str_eq(calls_of("--details=first"), "aabb");
    shell_output("mv report old; cp -R class copy; rm -r class; mv copy class; touch suite/*");
    ck_assert_str_eq(calls_of("--details=second"), "");
    shell_output("cmp old report && diff -r first second");

    put_file("class/a/notes", "late");
    ck_assert_str_eq(calls_of(""), "aa");
    put_file("suite/say.result", "41\n");
    ck_assert_str_eq(calls_of(""), "ab");
    assert_contains(shell_output("cat report"), "b: 2 of 2 points");
    put_file("suite/weights.txt", "say 3\n");
    put_file("suite/new.pcl", "");
    ck_assert_str_eq(calls_of("--exclude=say"), "ab");
    ck_assert_str_eq(calls_of(""), "");
    assert_contains(shell_output("cat report"), "b: 5 of 5 points");
    ck_assert_str_eq(calls_of("--compare=tokens"), "aaabbb");
}

TEST(an_archive_that_is_only_packed_anew_is_not_built_again)
{
    put_suite();
    put_counted("a", "");
    const char *build = arena_printf(test_arena(), "--build='echo B >>\"%s\"'", test_path("calls"));
    shell_output("mv class/a .; tar -cf class/a.tar a");
    ck_assert_int_eq(strlen(calls_of(build)), 3);
    shell_output("rm class/a.tar; touch -d 2020-01-01 a/pclc; tar -czf class/a.tgz a");
    ck_assert_str_eq(calls_of(build), "");
}

TEST(a_compiler_that_lacked_a_tool_gets_another_try)
{
    put_suite();
    put_counted("a", arena_printf(test_arena(), "test -e '%s' || exit 127", test_path("tool")));
    calls_of("");
    put_file("tool", "");
    calls_of("");
    assert_contains(shell_output("cat report"), "a: 2 of 2 points");
}

TEST(a_damaged_file_is_made_again_and_a_newer_one_is_left)
{
    put_suite();
    put_counted("a", "");
    put_file("kept/a.results.json", "{\"format\": \"pclc-gr");
    ck_assert_str_eq(calls_of(""), "aa");
    shell_output("sed -i 's/\"version\": 1/\"version\": 2/' kept/a.results.json");
    assert_contains(grade("--compilers=class --results=kept suite").err, "by a newer pclc");
}

static const char *const signals[] = {"INT", "TERM", "HUP"};

TEST_ROWS(an_interrupt_keeps_what_is_finished, COUNT_OF(signals))
{
    put_suite();
    for (const char *student = "abce"; *student; student++)
        put_counted(arena_string(test_arena(), student, 1), "");
    put_counted(
        "d", arena_printf(test_arena(),
                          "grep -q say p.pcl && [ ! -e '%s' ] && kill -%s \"$GRADER\" && sleep 60",
                          test_path("calm"), signals[row]));
    put_script("run",
               "GRADER=$$ exec env --default-signal pclc grade --no-sandbox --compilers=class "
               "-j1 --results=kept -o book.csv suite");
    ck_assert_int_gt(shell("./run; exit $?").status, 128);
    ck_assert_str_eq(shell_output("cut -d, -f1,2,10 book.csv; ls \"$TMPDIR\""),
                     "student,score,note\na,2,\nb,2,\nc,2,\nd,,unfinished\ne,,unfinished\n");
    put_file("calm", "");
    assert_contains(calls_of(""), "dee");
    assert_lacks(shell_output("cat calls"), "c");
}
