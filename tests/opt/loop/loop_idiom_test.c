/* Tests of loop-idiom. */
#include "tests/opt/behaviour.h"

#define PASSES "copy-prop,invert-loops,copy-prop,licm,loop-idiom"

/* The loop runs for every n that takes it from no iteration to past its array. A
 * fault ends a run, so the input says where to start. `a` and `b` are one array. */
static const char *around(const char *loop)
{
    return arena_printf(
        test_arena(),
        "program p;\n"
        "var v : array [40] of integer; r : array [40] of real; t : array [200] of char;\n"
        "    u : array [40] of real; used : array [40] of boolean; n, last, k, sum : integer;\n"
        "procedure f(var a, b : array of integer; n, d : integer; c : char);\n"
        "var i, j, s : integer; label out;\n"
        "begin %s; out: writeInteger(i); writeInteger(j); writeInteger(s) end;\n"
        "begin n := readInteger(); last := readInteger(); while n <= last do begin\n"
        "  k := 0; while k < 200 do begin\n"
        "    v[k mod 40] := k; r[k mod 40] := k; t[k] := chr(k mod 90); used[k mod 40] := k mod 3 "
        "= 0;\n"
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

#define DOWN(body) "i := n; while i >= 0 do begin " body "; i := i - 1 end"
#define TO_END(step) "i := n; while t[i] <> '\\0' do begin i := i + 1; " step " end"

static const struct {
    const char *loop, *input;
    const char *routine; /* NULL if the loop is no idiom */
} cases[] = {
    {UP("a[i] := 0"), "-1 41", "bytes.fill"},
    {UP("r[i] := 0.0; used[i] := true; a[i] := -1"), "-1 41", "bytes.fill"},
    {UP("a[i] := 0; b[i + 3] := 0"), "-1 41", "bytes.fill"},
    {UP("t[i + 170] := c"), "-1 41", "bytes.fill"},
    {UP("a[30 - i] := 0"), "-1 41", "bytes.fill"},
    {"j := 2; " UP("a[j] := 0; j := j + 1; s := s + 3"), "-1 41", "bytes.fill"},
    {DOWN("a[i] := 0"), "-1 41", "bytes.fill"},
    {UP("a[i - 1] := 0"), "30 30", "bytes.fill"},
    {DOWN("a[i - 1] := 0"), "30 30", "bytes.fill"},
    {UP("a[i] := 0"), "60 60", "bytes.fill"},

    /* Copies, with the stores behind the loads, and ahead of them by more or less than n. */
    {UP("u[i] := r[i]; t[i] := 'x'"), "-1 41", "bytes.move"},
    {UP("a[i] := b[i + 1]"), "-1 41", "bytes.move"},
    {UP("a[i + 1] := b[i]"), "-1 41", "bytes.move"},
    {UP("a[i + 18] := b[i]"), "-1 41", "bytes.move"},
    {DOWN("a[i + 1] := b[i]"), "-1 41", "bytes.move"},
    {DOWN("a[i] := b[i + 18]"), "-1 41", "bytes.move"},

    /* There is a '\0' at 0, 90 and 180, and none after that. */
    {TO_END("j := j + 2"), "0 181", "bytes.length"},
    {TO_END(""), "-2 0", "bytes.length"},
    {"j := 20; " TO_END("s := a[j] * 0; j := j + 1") "; s := 0", "75 90", NULL},
    {TO_END("i := i + 1"), "2 2", NULL},
    {TO_END("t[i] := 'x'"), "2 2", NULL},
    {"i := n; while t[i] <> 'A' do i := i + 1", "2 2", NULL},
    {"i := n; while t[i] = '\\0' do i := i + 1", "0 2", NULL},

    /* Each of these breaks one condition of a fill or a copy. */
    {UP("a[i] := 1"), "30 30", NULL},
    {UP("a[i] := d"), "30 30", NULL},
    {UP("t[i] := chr(i)"), "30 30", NULL},
    {UP("a[i] := 0; b[i + 1] := -1"), "30 30", NULL},
    {UP("a[i] := b[i + 1]; b[i + 2] := 0"), "30 30", NULL},
    {UP("a[i] := b[30 - i]"), "30 30", NULL},
    {UP("a[2 * i] := 0"), "19 19", NULL},
    {UP("a[i] := 0; s := s + b[i + 1]"), "30 30", NULL},
    {UP("a[i] := 0; if b[2 * i] = 1 then"), "30 30", NULL},
    {UP("a[i] := 0; writeInteger(i)"), "30 30", NULL},
    {UP("if used[i] then a[i] := 0"), "30 30", NULL},
    {UP("a[i] := 0; if b[i + 1] = 170 then goto out"), "30 30", NULL},
};

TEST_ROWS(an_idiom_and_nothing_else_becomes_a_call, COUNT_OF(cases))
{
    const char *source = around(cases[row].loop), *after = optimize(PASSES, source);
    if (cases[row].routine)
        assert_contains(after, cases[row].routine);
    else
        assert_lacks(after, "bytes.");
    assert_same_behaviour("--passes=" PASSES ",load-elim,store-elim", source, cases[row].input);
}

TEST(pointers_are_not_copied_as_bytes)
{
    assert_lacks(optimize(PASSES, "program p; var a, b : array [99] of ^integer; i : integer;\n"
                                  "begin while i < 99 do begin a[i] := b[i]; i := i + 1 end end."),
                 "bytes.");
}

TEST(the_calls_are_stored_and_read_again_and_compiled)
{
    shell_output(
        "cp \"$ROOT\"/examples/passes/loop-idiom.* . && pclc -O2 -i loop-idiom.pcl >p.imm && "
        "[ $(grep -c 'call, -, -, bytes' p.imm) = 3 ] && "
        "pclc run p.imm <loop-idiom.input | cmp - loop-idiom.result");
}
