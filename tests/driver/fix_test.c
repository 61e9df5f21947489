/* --fix: what it mends, and that it loses nothing. */
#include "tests/unit/cli.h"

static const char wrong[] = "program p; var n : integer; begin n = 7; writeInteger(n) end.";
static const char right[] = "program p; var n : integer; begin n := 7; writeInteger(n) end.";

TEST(the_mended_program_is_saved_and_compiled)
{
    write_test_file("my p.pcl", wrong);
    Outcome run = shell("pclc --fix 'my p.pcl' && ./a.out");
    ck_assert_str_eq(run.out, "7");
    assert_contains(run.err, "my p.pcl:1:37: note: mended: '=' compares");
    ck_assert_str_eq(shell_output("cat 'my p.pcl'"), right);
    ck_assert_str_eq(shell_output("cat 'my p.pcl.orig'"), wrong);
}

TEST(errors_behind_errors_are_mended_and_the_rest_is_kept_to_the_byte)
{
    write_test_file("p.pcl", "\xEF\xBB\xBFVar a : Array [1..3] Of Byte; // πίνακας\r\n"
                             "procedure show;\r\n"
                             "Begin writeString('\xE1''\xE2'); writeInteger(a[3] / 2) END;\r\n"
                             "begin (* ναι *) a[3] = 8;\tif a[3] > 0 && a[3] < 9 then show end.");
    ck_assert_str_eq(shell_output("chmod 640 p.pcl && pclc run --fix p.pcl"), "\xE1'\xE2"
                                                                              "4");
    ck_assert_str_eq(shell_output("cat p.pcl"),
                     "\xEF\xBB\xBFprogram main;\r\n"
                     "var a : array [4] of integer; (* πίνακας *)\r\n"
                     "procedure show();\r\n"
                     "begin writeString(\"\xE1\\'\xE2\"); writeInteger(a[3] div 2) end;\r\n"
                     "begin (* ναι *) a[3] := 8;\tif (a[3] > 0) and (a[3] < 9) then show() end.");
    ck_assert_str_eq(shell_output("stat -c %%a p.pcl p.pcl.orig"), "640\n640\n");
}

TEST(nothing_changes_unless_the_result_compiles)
{
    const char *hopeless = "program p; var n : integer; begin n = 7; n := true end.";
    write_test_file("p.pcl", hopeless);
    Outcome run = shell("pclc --fix p.pcl");
    ck_assert_int_eq(run.status, STATUS_REJECTED);
    assert_contains(run.err, "--fix changes nothing");
    assert_contains(run.err, "[E204]");
    ck_assert_str_eq(shell_output("cat p.pcl"), hopeless);
    ck_assert_str_eq(shell_output("ls -A"), "p.pcl\n");
}

TEST(a_statement_in_braces_does_not_become_a_comment)
{
    write_test_file("p.pcl", "program p; begin if readBoolean() then { writeInteger(1) } end.");
    ck_assert_int_eq(shell("pclc --fix p.pcl").status, STATUS_REJECTED);
}

TEST(a_correct_program_is_left_alone)
{
    write_test_file("p.pcl", right);
    ck_assert_str_eq(shell_output("pclc --fix -fsyntax-only p.pcl 2>&1; ls -A"), "p.pcl\n");
}

TEST(an_earlier_backup_moves_aside_and_a_link_stays_one)
{
    write_test_file("target.pcl", wrong);
    shell_output("ln -s target.pcl p.pcl && echo first >p.pcl.orig.1 && echo second >other && "
                 "ln -s other p.pcl.orig && pclc --fix -fsyntax-only p.pcl && test -L p.pcl");
    ck_assert_str_eq(shell_output("cat target.pcl"), right);
    ck_assert_str_eq(shell_output("cat p.pcl.orig"), wrong);
    ck_assert_str_eq(shell_output("cat p.pcl.orig.1 p.pcl.orig.2 other"),
                     "first\nsecond\nsecond\n");
}

TEST(json_diagnostics_stay_one_array)
{
    write_test_file("p.pcl", wrong);
    ck_assert_str_eq(shell("pclc --fix --diagnostics=json -fsyntax-only p.pcl").err, "[]\n");
}

static const char *const misuses[] = {"--fix -i <p.pcl", "--fix -x imm p.pcl",
                                      "--fix -o p.pcl.orig p.pcl", "--fix --rounds p.pcl",
                                      "--fix --emit=runtime -o r.o"};

TEST_ROWS(wrong_usage_changes_nothing, COUNT_OF(misuses))
{
    write_test_file("p.pcl", wrong);
    ck_assert_int_eq(shell("pclc %s", misuses[row]).status, STATUS_USAGE);
    ck_assert_str_eq(shell_output("cat *"), wrong);
}
