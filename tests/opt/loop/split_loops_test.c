/* Tests of split-loops: which tests count as a border, and that its guard catches the runs in which
 * they are not one. */
#include "opt/edit/strip_mine.h"
#include "tests/opt/behaviour.h"

typedef struct {
    const char *loop;
    bool is_split;
} SplitCase;

#define PASSES "copy-prop,invert-loops,copy-prop,simplify-cfg,licm,split-loops"
#define UP(body) "j := lo; while j < hi do begin " body "; j := j + 1 end"
#define FROM_0(body) "j := 0; while j < hi do begin " body "; j := j + 1 end"
#define DOWN(body) "j := hi; while j >= lo do begin " body "; j := j - 1 end"
#define ROWS(body) "while i < 4 do begin " UP(body) "; i := i + 1 end"
#define NOTE(value) "s := s * 31 + " value

static const SplitCase cases[] = {
    {UP("if j > lo then " NOTE("j")), true},
    {UP("if j + 2 < hi then " NOTE("j") "; if j - 2 >= lo then " NOTE("1")), true},
    {UP("if j = hi - 1 then " NOTE("7") " else " NOTE("j")), true},
    {UP("if j > lo then i := i * 3 + j") "; " NOTE("i + j"), true},
    {UP("if lo <> j - 1 then " NOTE("j")), true},
    {DOWN("if j < hi then " NOTE("j") "; if j - 1 > lo then " NOTE("3")), true},
    {UP("if hi - j > 1 then " NOTE("j")), true},
    /* At the ends of the integers, what is compared wraps around. */
    {UP("if j + 5 > lo + 5 then " NOTE("j")), true},
    {UP("if j - 5 < hi - 6 then " NOTE("j")), true},
    {UP("if j > lo then " NOTE("j") "; if j > lo - 5 then " NOTE("1")), true},
    {UP("if j > lo then " NOTE("j") "; if j + 5 > lo then " NOTE("1")), true},
    {FROM_0(NOTE("(j + 1) mod hi")), true},
    {FROM_0(NOTE("(j + hi - 2) mod hi")), true},
    {"j := 0; while j < 9 do begin " NOTE("(j + lo - 1) mod lo + (j + 1) mod 9") "; j := j + 1 end",
     true},
    /* A test of the row is expected to go one way, and need not. */
    {ROWS("if i > 0 then if j > lo then " NOTE("j")), true},
    {ROWS("if j > lo then " NOTE("j") "; if i <> s mod 3 then " NOTE("1")), true},
    {ROWS("if j > lo then " NOTE("j") "; if s mod 3 <> i then " NOTE("1")), true},
    /* No border, or not a loop that can be cut between two iterations. */
    {UP("if j > lo + 3 then " NOTE("j")), false},
    {UP("if j = hi - 3 then " NOTE("j")), false},
    {UP("if j > 5 then " NOTE("j")), false},
    {FROM_0("if j * 4611686018427387904 > 0 then " NOTE("j")), false},
    {FROM_0("if j > j + j then " NOTE("j")), false},
    {FROM_0(NOTE("hi mod (j + 1)")), false},
    {FROM_0("if @text[j] <> @text[0] then " NOTE("j")), false},
    {UP("if j > lo then " NOTE("j") "; while s mod 7 > 2 do s := s div 2"), false},
    {UP("if j > lo then goto two; one: s := s div 2; two: s := s + 1; if s > 9 then goto one"),
     false},
    {UP("if j > lo then " NOTE("j") "; if s mod 7 = 3 then return"), false},
    {"j := 0; while j < hi do begin if i > 0 then " NOTE("j") "; i := i + 1; j := j + 2 end",
     false},
};

static const char program[] =
    "program p; var s, n : integer; text : array [12] of char;\n"
    "procedure run(lo, hi : integer); var i, j : integer; label one, two; begin %s end;\n"
    "begin while n < 12 do begin\n"
    "  run(0, n); run(n - 4, 5); run(-3, n - 5);\n"
    "  if %d = 1 then begin run(9223372036854775795, 9223372036854775795 + n);\n"
    "    run(-9223372036854775807, n - 9223372036854775807) end;\n"
    "  writeInteger(s); n := n + 1 end\n"
    "end.\n";

TEST_ROWS(the_interior_skips_only_tests_whose_outcome_is_sure, COUNT_OF(cases))
{
    const char *loop = cases[row].loop;
    bool starts_anywhere = strstr(loop, "j := 0") == NULL;
    write_test_file("p.pcl", arena_printf(test_arena(), program, loop, starts_anywhere));
    const char *options = "-w --verify --passes=" PASSES;
    ck_assert_str_eq(shell_output("pclc run --interpret %s p.pcl 2>&1; echo $?", options),
                     shell_output("pclc run --interpret -w p.pcl 2>&1; echo $?"));
    const char *remarks = shell_output("pclc %s --remarks -i p.pcl 2>&1 >quads", options);
    ck_assert_msg((strstr(remarks, "split off") != NULL) == cases[row].is_split, "%s", loop);
}

/* The loop would run for ages, but a division by zero ends it. With a wrong remainder, the
 * other division would fail first. */
TEST(a_remainder_stays_if_its_dividend_wraps_around_or_its_divisor_is_negative)
{
    static const char form[] =
        "program p; var j, m, s : integer; begin m := readInteger(); while j < m - 5 do begin\n"
        "  %s if j > 0 then s := s + 1 div ((j + m + 5) mod m - 8);\n"
        "  s := s + 1 div (j - 6); j := j + 1 end end.";
    const char *alone = arena_printf(test_arena(), form, "");
    assert_contains(remarks_of(PASSES, alone), "without 2 of its tests");
    assert_same_behaviour("--passes=" PASSES, alone, "9223372036854775806");
    assert_same_behaviour("--passes=" PASSES,
                          arena_printf(test_arena(), form, "if j + m + 5 >= m then s := 0;"),
                          "-9223372036854775806");
}

TEST(a_loop_that_is_tested_at_its_top_is_not_split)
{
    assert_lacks(
        remarks_of("copy-prop,split-loops", arena_printf(test_arena(), program, cases[0].loop, 0)),
        "split off");
}

TEST(a_loop_with_too_many_variables_is_not_split)
{
    const char *names = "j", *body = "";
    for (int i = 0; i < MAX_LOOP_PHIS; i++) {
        names = arena_printf(test_arena(), "%s, v%d", names, i);
        body = arena_printf(test_arena(), "%s v%d := v%d + j;", body, i, i);
    }
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var %s : integer; begin while j < 99 do "
                                          "begin if j > 0 then v0 := 1; %s j := j + 1 end end.",
                                          names, body));
    assert_lacks(shell_output("pclc -w --param=split-max-size=999 --passes=" PASSES
                              " --remarks -i p.pcl 2>&1"),
                 "split off");
}

/* The interior would be the first iteration alone, with a limit just past the greatest integer. */
TEST(the_interiors_limit_does_not_wrap_around)
{
    write_test_file("p.pcl", "program p; var i, j, lo, s : integer; label top;\n"
                             "begin i := readInteger(); lo := readInteger();\n"
                             "top: if i - 1 >= lo then s := s + 7 else s := s * 3;\n"
                             "  j := i; i := i - 1; if j >= lo then goto top;\n"
                             "  writeInteger(s) end.\n");
    assert_contains(
        shell_output("pclc -w --passes=copy-prop,split-loops --remarks p.pcl -o p 2>&1"),
        "split off");
    ck_assert_str_eq(shell_output("echo 9223372036854775807 9223372036854775806 | timeout 2 ./p"),
                     "63");
}

TEST(the_neighbours_of_a_cell_end_up_in_vectors)
{
    write_test_file(
        "p.pcl",
        "program p; var a, b : array [40] of array [40] of integer; n, i, j, x, y, s : integer;\n"
        "begin n := readInteger(); a[n div 2][1] := 5; a[0][n - 1] := 7;\n"
        "while i < n do begin j := 0; while j < n do begin s := 0; x := i - 1;\n"
        "  while x <= i + 1 do begin y := j - 1; while y <= j + 1 do begin\n"
        "    if (x >= 0) and (x < n) and (y >= 0) and (y < n) then s := s + a[x][y];\n"
        "    y := y + 1 end; x := x + 1 end;\n"
        "  b[i][j] := s; j := j + 1 end; i := i + 1 end;\n"
        "writeInteger(100 * b[n div 2 + 1][2] + b[1][n - 2]) end.\n");
    assert_contains(shell_output("pclc -w -O3 --remarks -i p.pcl 2>&1 >quads"),
                    "vectorised the loop");
    ck_assert_str_eq(shell_output("echo 40 | pclc run -w -O3 --verify p.pcl"), "507");
}
