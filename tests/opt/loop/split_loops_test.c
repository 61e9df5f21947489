/* Tests of split-loops: which tests count as a border, and that its guard catches the runs in which
 * they are not one. */
#include "tests/unit/cli.h"

typedef struct {
    const char *loop;
    bool is_split;
} SplitCase;

#define UP(body) "j := lo; while j < hi do begin " body "; j := j + 1 end"
#define FROM_0(body) "j := 0; while j < hi do begin " body "; j := j + 1 end"
#define DOWN(body) "j := hi; while j >= lo do begin " body "; j := j - 1 end"
#define NOTE(value) "s := s * 31 + " value

static const SplitCase cases[] = {
    {UP("if j > lo then " NOTE("j")), true},
    {UP("if j + 2 < hi then " NOTE("j") "; if j - 2 >= lo then " NOTE("1")), true},
    {UP("if j = hi - 1 then " NOTE("7") " else " NOTE("j")), true},
    {UP("if lo <> j - 1 then " NOTE("j")), true},
    {DOWN("if j < hi then " NOTE("j") "; if j - 1 > lo then " NOTE("3")), true},
    {UP("if hi - j > 1 then " NOTE("j")), true},
    /* At the ends of the integers, what is compared wraps around. */
    {UP("if j + 5 > lo + 5 then " NOTE("j")), true},
    {UP("if j - 5 < hi - 6 then " NOTE("j")), true},
    {FROM_0(NOTE("(j + 1) mod hi")), true},
    {FROM_0(NOTE("(j + hi - 2) mod hi")), true},
    {"j := 0; while j < 9 do begin " NOTE("(j + lo - 1) mod lo + (j + 1) mod 9") "; j := j + 1 end",
     true},
    /* A test of the row is expected to go one way, and need not. */
    {"while i < 4 do begin " UP("if i > 0 then if j > lo then " NOTE("j")) "; i := i + 1 end",
     true},
    /* No border, or not a loop that can be cut between two iterations. */
    {UP("if j > lo + 3 then " NOTE("j")), false},
    {UP("if j > 5 then " NOTE("j")), false},
    {UP("if 2 * j > 2 * lo then " NOTE("j")), false},
    {UP("if j > lo then " NOTE("j") "; if s mod 7 = 3 then return"), false},
    {"j := 0; while j < hi do begin if j > 0 then " NOTE("j") "; j := j + 2 end", false},
};

static const char program[] =
    "program p; var s, n : integer;\n"
    "procedure run(lo, hi : integer); var i, j : integer; begin %s end;\n"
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
    const char *options =
        "-w --verify --passes=copy-prop,invert-loops,copy-prop,simplify-cfg,licm,split-loops";
    ck_assert_str_eq(shell_output("pclc run --interpret %s p.pcl 2>&1; echo $?", options),
                     shell_output("pclc run --interpret -w p.pcl 2>&1; echo $?"));
    const char *remarks = shell_output("pclc %s --remarks -i p.pcl 2>&1 >quads", options);
    ck_assert_msg((strstr(remarks, "split off") != NULL) == cases[row].is_split, "%s", loop);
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
