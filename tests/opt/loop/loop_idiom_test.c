/* Tests of loop-idiom. */
#include "tests/opt/behaviour.h"

#define PASSES "copy-prop,invert-loops,copy-prop,licm,loop-idiom"

/* The loop runs for every n that takes it through no group, some groups, and past its array. A
 * fault ends a run, so the input says where to start. `a` and `b` are one array. */
static const char *around(const char *loop)
{
    return arena_printf(
        test_arena(),
        "program p;\n"
        "var v : array [40] of integer; r : array [40] of real; t : array [200] of char;\n"
        "    used : array [40] of boolean; n, last, k, sum : integer;\n"
        "procedure f(var a, b : array of integer; n, d : integer; c : char);\n"
        "var i, j, s : integer; label out;\n"
        "begin %s; out: writeInteger(i); writeInteger(j); writeInteger(s) end;\n"
        "begin n := readInteger(); last := readInteger(); while n <= last do begin\n"
        "  k := 0; while k < 200 do begin\n"
        "    v[k mod 40] := k; r[k mod 40] := k; t[k] := chr(k); used[k mod 40] := k mod 3 = 0;\n"
        "    k := k + 1 end;\n"
        "  f(v, v, n, last, chr(abs(n)));\n"
        "  k := 0; while k < 200 do begin\n"
        "    sum := sum * 3 + v[k mod 40] + trunc(r[k mod 40]) + ord(t[k]);\n"
        "    if used[k mod 40] then sum := sum + 1; k := k + 1 end;\n"
        "  writeInteger(sum); n := n + 1 end\n"
        "end.\n",
        loop);
}

#define UP(body) "while i < n do begin " body "; i := i + 1 end"

static const struct {
    const char *loop, *input;
    bool is_fill;
} cases[] = {
    {UP("a[i] := 0"), "-1 41", true},
    {UP("a[i] := d"), "-1 41", true},
    {UP("r[i] := 2.5; used[i] := true; a[i] := 0"), "-1 41", true},
    {UP("a[i] := 7; b[i + 3] := 7"), "-1 41", true},
    {UP("t[i] := '.'"), "120 201", true},
    {UP("t[i + 70] := '\\0'"), "60 140", true},
    {UP("a[30 - i] := d"), "-1 41", true},
    {"j := 2; " UP("a[j] := d; j := j + 1"), "-1 41", true},
    {"i := n; while i >= 0 do begin a[i] := 0; i := i - 1 end", "-1 41", true},
    /* A check fails in the first group, or in the last lane of a later one. */
    {UP("a[i - 1] := 0"), "30 30", true},
    {UP("a[i + 1] := 0"), "60 60", true},
    {UP("a[30 - i] := 0"), "60 60", true},
    /* Each of these breaks one condition. */
    {UP("a[i] := i"), "30 30", false},
    {UP("a[i] := 1; b[i + 1] := 2"), "30 30", false},
    {UP("a[2 * i] := 0"), "19 19", false},
    {UP("a[i] := 0; s := s + b[i + 1]"), "30 30", false},
    {UP("a[i] := 0; s := b[2 * i] * 0"), "30 30", false},
    {UP("a[i] := 0; writeInteger(i)"), "30 30", false},
    {UP("if used[i] then a[i] := 0"), "30 30", false},
    {UP("a[i] := 0; if b[i + 1] = 170 then goto out"), "30 30", false},
    {UP("t[i] := c"), "150 150", false},
    {"while j < n do begin a[i] := 0; i := i + 1; j := j + 2 end", "60 60", false},
};

TEST_ROWS(a_fill_and_nothing_else_is_done_in_groups, COUNT_OF(cases))
{
    const char *source = around(cases[row].loop);
    ck_assert_int_eq(occurrences(remarks_of(PASSES, source), "fills a table"), cases[row].is_fill);
    assert_same_behaviour("--passes=" PASSES, source, cases[row].input);
}

TEST(zeros_are_one_clear_and_bytes_go_eight_at_a_time)
{
    assert_contains(optimize(PASSES, around(UP("a[i] := 0"))), "clear");
    ck_assert_int_eq(
        occurrences(optimize(PASSES, around(UP("t[i] := 'a'"))), "7016996765293437281"), 8);
}
