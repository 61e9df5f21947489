/* promote keeps one element of an array in a variable while the loop uses others, if ranges show
 * that they are others. */
#include "tests/unit/cli.h"

static const struct {
    const char *loop;
    bool is_promoted;
} cases[] = {
    {"j := 0; while j < i do begin d[i] := d[i] * 3 + d[j]; j := j + 1 end", true},
    {"j := i + 1; while j < 9 do begin d[j] := d[i] + j; d[i] := d[i] * 3; j := j + 1 end", true},
    {"j := 0; while j <= i do begin d[j] := d[j] + 1; d[i] := d[i] * 3; j := j + 1 end", false},
    {"j := 0; while j < i do begin m[i][k] := m[i][k] * 3 + m[j][k]; j := j + 1 end", true},
    {"j := 0; while j < i do begin m[i][j] := j; m[k][i - 1] := m[k][i - 1] * 3; j := j + 1 end",
     false},
};

TEST_ROWS(an_element_is_kept_in_a_variable_only_apart_from_the_others, COUNT_OF(cases))
{
    write_test_file(
        "p.pcl",
        arena_printf(
            test_arena(),
            "program p; var d : array [9] of integer; m : array [9] of array [9] of integer;\n"
            "procedure f(i, k : integer); var j : integer;\n"
            "begin if (i > 0) and (i < 8) then begin %s end end;\n"
            "begin d[0] := 1; d[5] := 2; m[0][5] := 3; m[5][4] := 7; f(readInteger(), "
            "readInteger());\n"
            "writeInteger(d[5] + 7 * d[7] + 11 * m[5][5] + 13 * m[5][4]) end.\n",
            cases[row].loop));
    const char *options = "-w -O2 -fno-inline -fno-checks";
    ck_assert_str_eq(shell_output("echo 5 5 | pclc run --interpret %s p.pcl", options),
                     shell_output("echo 5 5 | pclc run --interpret -w p.pcl"));
    const char *remarks = shell_output("pclc %s --remarks -i p.pcl 2>&1 >quads", options);
    ck_assert_msg((strstr(remarks, "throughout the loop") != NULL) == cases[row].is_promoted, "%s",
                  cases[row].loop);
}
