/* promote keeps one element of an array in a variable while the loop uses others, if ranges show
 * that they are others. */
#include "tests/opt/behaviour.h"

static const struct {
    const char *loop;
    bool is_promoted;
} cases[] = {
    {"j := 0; while j < i do begin d[i] := d[i] * 3 + d[j]; j := j + 1 end", true},
    {"j := i + 1; while j < 9 do begin d[j] := d[i] + j; d[i] := d[i] * 3; j := j + 1 end", true},
    {"j := 0; while j <= i do begin d[j] := d[j] + 1; d[i] := d[i] * 3; j := j + 1 end", false},
    {"j := i; while j < 9 do begin d[j] := d[j] + 1; d[i] := d[i] * 3; j := j + 1 end", false},
    {"j := 0; while j < i do begin m[k][i] := m[k][i] * 3 + m[k][j]; j := j + 1 end", true},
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

TEST(a_call_that_gets_another_element_may_still_reach_this_one)
{
    assert_same_behaviour(
        "--passes=copy-prop,invert-loops,copy-prop,licm,promote -fno-checks",
        "program p; var d : array [9] of integer; i, j : integer;\n"
        "procedure g(var x : integer); begin x := d[5] end;\n"
        "begin i := readInteger(); while j < i do begin d[i] := d[i] * 3 + 1; g(d[j]);\n"
        "  d[i] := d[i] + 2; d[i] := d[i] * 5; j := j + 1 end; writeInteger(d[4]) end.",
        "5");
}

/* Unlike PCL, quadruples can reach one place by two subscripts. Each row sets p, with i = 2, and
 * then q, which meets it when j = 1. */
static const char *const overlapping[] = {
    "3: array, d, i, p\n4: array, d, 1, r\n5: array, r, j, q\n",
    "3: array, d, i, p\n5: array.16, d, j, q\n",
    "3: array.4, d, i, p\n5: array.4, d, j, q\n",
    "3: array, d, i, r\n4: array, r, 1, p\n5: array, d, j, s\n6: array.16, s, 1, q\n",
    "3: array, d, i, r\n4: array, r, 1, p\n5: array, d, j, s\n6: array, s, 2, q\n",
};

TEST_ROWS(a_lower_subscript_may_still_reach_the_element, COUNT_OF(overlapping))
{
    assert_same_behaviour(
        "--passes=copy-prop,licm,promote",
        arena_printf(test_arena(),
                     "; global d: 64 bytes\n; procedure f()\n; var i, j, x: integer\n"
                     "; var p, q, r, s: pointer\n"
                     "20: unit, f, -, -\n21: par, i, RET, -\n22: call, -, -, readInteger\n"
                     "23: >=, j, i, 13\n%s"
                     "7: :=, [p], -, x\n8: +, x, 7, x\n9: :=, x, -, [p]\n10: :=, [q], -, x\n"
                     "11: +, j, 1, j\n12: <, j, i, 3\n"
                     "13: par, x, V, -\n14: call, -, -, writeInteger\n15: endu, f, -, -\n",
                     overlapping[row]),
        "2");
}
