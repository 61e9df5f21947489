/* The conditions under which vectorize is legal. Each row goes wrong if the condition that it names
 * is taken out: its output changes, it loses an error, or it touches memory that is not there. The
 * cost model is switched off, so that legality alone decides. */
#include "tests/opt/behaviour.h"
#include "tests/opt/vector/kernel.h"

#include <string.h>

typedef struct {
    const char *condition, *text;
} Row;

#define EAGER                                                                                 \
    OPTIONS " -fno-unswitch-loops --param=vector-max-work=1000 --param=vector-max-size=1000 " \
            "--param=vector-min-trips=0 --param=vector-long-trips=0 --param=vector-restart-cost=1"

/* With these passes alone, a loop keeps the shape that it was written in. */
#define BARE(more) EAGER " --passes=copy-prop,cse,dce,simplify-cfg," more "vectorize"

static void assert_optimised_alike(const char *program, const char *options)
{
    const char *language = program[0] == ';' ? "imm" : "pcl";
    write_test_file("p.pcl", program);
    Outcome expected = shell("echo 200 | pclc run --interpret -w -x %s p.pcl", language);
    Outcome run =
        shell("echo 200 | pclc run --interpret --verify -x %s %s p.pcl", language, options);
    ck_assert(expected.status == 0 || expected.status == 3);
    ck_assert_str_eq(run.err, expected.err);
    ck_assert(strcmp(run.out, expected.out) == 0);
}

static const Row loops[] = {
    /* Parallel prefixes. */
    {"a prefix adds small numbers",
     UP("m := m + a[i] * 100000000000000000; if a[i] < m then m := a[i]; b[i] := m")},
    {"a prefix compares small numbers",
     UP("m := m + 1; j := 9223372036854775807 - a[i] mod 4; if j > m then m := j; b[i] := m")},
    {"a prefix starts small",
     "m := 9223372036854775800; " UP("m := m + 3; if a[i] > m then m := a[i]; b[i] := m")},
    {"a prefix has minima or maxima",
     UP("m := m + a[i] - 50; j := i - 90; if m < j then m := j; if m > i then m := i; b[i] := m")},
    {"a prefix is not subtracted", UP("m := a[i] - m; if m < 9 then m := 9; b[i] := m")},
    {"a prefix does not add itself", UP("m := m + m - 9; if a[i] < m then m := a[i]; b[i] := m")},
    {"a prefix does not choose by itself",
     UP("if m > 70 then m := a[i] div 2 else m := m + 9; if m < a[i] then m := a[i]; b[i] := m")},
    {"a prefix is of integers",
     UP("r := r + 0.1; if x[i] * 9 < r then r := x[i] * 9; y[i] := r; q := r")},
    /* Control flow. */
    {"<> is a bound", "while i <> n do begin b[i] := a[i] + 1; i := i + 1 end"},
    {"an index stays below the length", "while a[i] < n - 150 do i := i + 1"},
    {"a checked index has a step", UP("j := a[a[i] + n - 50]; k := k + 1; b[i] := 1")},
    {"a divisor is checked", UP("j := 9 div a[i]; b[i] := 1")},
    {"trunc is checked", UP("j := trunc(1 / x[i]); b[i] := 1")},
    {"chr is checked", UP("t[i] := chr(a[i] + n - 30)")},
    {"chr is checked in byte lanes", UP("t[i] := chr(ord(s[i]) + 130)")},

    /* Recurrences. */
    {"reals are added in order", UP("r := r + x[i] * 1.0e15 - y[i]") "; r := r - trunc(r)"},
    {"a partial sum is not read", UP("k := k + a[i]; b[i] := k")},
    {"minimum and maximum do not mix",
     UP("if a[i] < m then m := a[i]; if b[i] - 40 > m then m := b[i] - 40")},
    {"a real extreme ignores NaN",
     "r := 99; " UP("q := (x[i] - 4) / (a[i] mod 50) * (a[i] mod 50); if not (r < q) then r := q")},
    {"a recurrence does not need itself", UP("if a[i] < m then a[i] := 0; b[i] := i; m := a[i]")},
    {"a uniform value loads nothing", UP("if a[i] > 90 then k := i; b[i] := b[k] + 1")},

    /* Lanes of one byte. */
    {"what is tested fits", UP("if ord(s[i]) + ord(t[i]) + 60 > 255 then t[i] := 'x'")},
    {"a sum only counts", UP("k := k + ord(s[i])")},
    {"no counter", UP("if p[i] then t[i] := chr(i - 20)")},
    {"no division", UP("t[i] := chr(ord(s[i]) div 3)")},
    {"no wider elements", UP("if p[i] then b[i] := 1")},
    {"one direction", UP("t[i] := s[299 - i]")},
    {"bytes are neighbours",
     "while i < n div 2 do begin if s[2 * i] = 'a' then k := k + 1; i := i + 1 end"},

    /* Operators. */
    {"a dividend is small", UP("k := k + (b[i] - 3) div 7 + a[i] * 1000000000 mod 11")},
    {"vectors have the operator", UP("y[i] := sin(x[i])")},
    {"no call", UP("b[i] := 1; writeInteger(a[i])")},

    /* Dependences. */
    {"stores are neighbours", "while i < n div 2 do begin b[2 * i] := i; i := i + 1 end"},
    {"no flow dependence at a constant distance", UP("a[i + 2] := a[i] + 1")},
    {"no flow dependence at run time", UP("b[i] := a[i + d] + 1")},
    {"a later load sees the store", UP("b[i] := i; k := k + a[i + d]")},
    {"no output dependence", UP("b[i] := i; a[i + d] := -i")},
    {"a fixed element is not stored", UP("b[i] := a[40] + b[i]")},
    {"opposite strides do not cross", UP("b[i] := a[n + 19 - i] + 1")},
    {"a load sees the iteration's own store",
     UP("if a[i] > 50 then b[i] := 0; y[i] := 1; k := k + b[i]")},

    /* Speculation. */
    {"a masked element lies inside",
     "while i < n + 60 do begin if (i < 300) and (u[i] = d + 200) then goto out; i := i + 1 end"},
};

TEST_ROWS(a_loop_needs_its_condition, COUNT_OF(loops))
{
    assert_optimised_alike(kernel(loops[row].text), EAGER);
}

/* One run with n = 200, which is the length of each array but `ones`. The arrays a, c and u are
 * one, and hold 0, 7, 14, ... modulo 50. y is all 5 and t all 'a'. `dead` is disposed of, and
 * `none` is nil. */
static const char *one_run(const char *statements)
{
    return arena_printf(
        test_arena(),
        "program test; var z : integer; u, v : array [200] of integer; ones : array [400] of "
        "integer;\n"
        "  x : array [200] of real; s : array [200] of char; w : array [4] of array [200] of "
        "integer;\n"
        "  e : array [200] of ^integer; p, q : ^array of integer; f : ^array [200] of integer;\n"
        "procedure run(var a, b, c, dead : array of integer; var y : array of real;\n"
        "  var t : array of char; none : ^array [200] of integer; n, zero : integer);\n"
        "var i, j, k, m, k1, k2, k3, k4, k5, k6, k7, k8, k9, m1, m2, m3, m4, m5, m6, m7, m8, m9 : "
        "integer;\n"
        "  r, tiny : real; ch : char; h, alias : ^array of integer; label again, inside, out;\n"
        "begin %s; %s %s out: writeInteger(i + 1000 * k + 77 * m); writeReal(1 / r) end;\n"
        "begin while z < 400 do begin ones[z] := 1; z := z + 1 end; z := 0;\n"
        "  while z < 200 do begin u[z] := 7 * z mod 50; x[z] := 5; s[z] := 'a'; new e[z];\n"
        "    w[z mod 4][z] := 1; z := z + 1 end;\n"
        "  new [200] p; q := p; dispose [] p; z := readInteger(); if z < 0 then new f;\n"
        "  run(u, v, u, q^, x, s, f, z, z - 200);\n"
        "  z := 0; while z < 200 do begin writeInteger(u[z] + v[z]); writeChar(s[z]); z := z + 1 "
        "end end.\n",
        statements, strstr(statements, "again:") ? "" : "again:",
        strstr(statements, "inside:") ? "" : "inside:");
}

#define NINE(name, rest)                                                                  \
    name "1 := " name "1" rest name "2 := " name "2" rest name "3 := " name "3" rest name \
         "4 := " name "4" rest name "5 := " name "5" rest name "6 := " name "6" rest name \
         "7 := " name "7" rest name "8 := " name "8" rest name "9 := " name "9" rest
#define SIX(text) text text text text text text

/* It leaves at i = 200, which is why bce takes the checks off u[i] behind it. */
#define UNTIL_200(body) \
    "while i < 400 do begin if i >= ones[i] mod 2 + 199 then goto out; " body "; i := i + 1 end"

/* A scan as invert-loops leaves it: a first test, and a loop that is tested at its bottom. */
#define SCAN(first, body, test, after)                                                         \
    "if " first " then begin again: i := i + 1; " body "; if " test " then goto again; " after \
    " end"

static const struct {
    const char *condition, *options, *text;
} runs[] = {
    /* Control flow. */
    {"no jump table", BARE("jump-tables,"),
     UP("j := a[i]; if j = 0 then k := k + 3 else if j = 1 then k := k + 5 * j else if j = 2 then "
        "k := k - j else if j = 3 then k := k + i else if j = 4 then k := k + n else if j = 5 then "
        "k := k - i else if j = 6 then k := k - n else if j = 7 then k := k + 1")},
    {"no other cycle", BARE(""),
     UP("if a[i] > 9 then goto inside; again: k := k + 1; inside: k := k + 2; if a[i] > 99 then "
        "goto again")},
    {"few blocks", BARE(""),
     UP("if a[i] > 9 then k := k + 1 else k := k - 1;" SIX(SIX("if a[i] > 40 then v[i] := i;")))},
    {"a counter with a small step", BARE(""),
     "while i < n * 1048576 do begin k := k + a[5] + i; i := i + 1048576 end"},
    {"a bound does not wrap", BARE(""),
     "j := zero - 9223372036854775807; m := j + 1; while j < m do begin k := k + a[i]; i := i + 1; "
     "j := j + 1 end"},
    {"an index has a small step", BARE(""), UP("k := k + a[i * 4611686018427387904]")},
    {"a falling index stays above 0", BARE(""),
     "i := n - 1; while i > -50 do begin k := k + a[i]; i := i - 1 end"},
    {"nil is checked", EAGER, "e[70] := nil; " UP("j := e[i]^; b[i] := 1")},
    {"chr is checked on a whole byte", BARE(""),
     "t[50] := 'b'; " UP("ch := t[i]; if ch = 'b' then t[i] := chr(ord(ch) + 300)")},

    /* Recurrences. */
    {"few recurrences", BARE(""),
     UP(NINE("k", " + a[i];")
            NINE("m", " - a[i];")) "; k := k1 + k2 + k3 + k4 + k5 + k6 + k7 + k8 + k9; m := m1 + "
                                   "m2 + m3 + m4 + m5 + m6 + m7 + m8 + m9"},
    {"= picks no extreme", BARE(""), UP("j := a[i]; if j = m then m := j")},
    {"an extreme is what was compared", BARE(""),
     "m := 9; " UP("j := a[i] + 1; if a[i] < m then m := j")},
    {"a real extreme keeps its first zero", EAGER,
     "y[45] := -r; y[48] := r; r := 9; " UP("if y[i] < r then r := y[i]")},
    {"a previous value fits a byte", EAGER,
     UP("if t[i] = 'a' then begin writeInteger(m); m := -1 end else m := ord(t[i])")},
    {"no extreme in bytes", EAGER, "m := 256; " UP("if ord(t[i]) < m then m := ord(t[i])")},
    {"no reals in bytes", BARE(""),
     UP("if t[i] = 'a' then tiny := 4.9e-324 else tiny := 0.0; if tiny > 0.0 then t[i] := 'b'")},
    {"no pointers", EAGER, UP("e[i] := e[0]")},

    /* An element that is loaded again. */
    {"it is always the same one", BARE(""),
     "m := a[7]; " UP("k := k + m; if a[i] > 40 then m := a[i]")},
    {"it has not changed", BARE("bce,gcse,copy-prop,"),
     "m := u[7]; u[7] := 3; " UP("k := k + m; if ones[i] + i > 90 then m := u[7]")},
    {"it is not the other zero", BARE("bce,gcse,copy-prop,"),
     "x[7] := 0; r := x[7]; x[7] := -r; " UP(
         "if 1.0 / r < y[i] then k := k + 1; if ones[i] + i = 90 then r := x[7]")},
    {"it is alive", BARE("algebra,copy-prop,nil-checks,bce,"),
     "new [1] h; alias := h; m := h^[0]; dispose [] alias; " UP(
         "k := k + m; if a[i] > 99 then m := h^[0]")},

    /* Dependences. */
    {"one element under two names is not loaded early", BARE("licm,"),
     UP("b[zero * 0 + i] := i; k := k + b[zero * 0 + i + 0 * 0]")},
    {"a column is not stored", EAGER,
     "while i < 39 + zero do begin c[i + 19] := a[5 * i] + 1; i := i + 1 end"},

    /* Speculation. */
    {"an array is alive", EAGER, UP("if a[i] > 99 then if dead[i] > 0 then goto out")},
    {"a failing check may precede the first access", EAGER " -fno-version-loops",
     UP("t[i] := chr(a[i] + 300); ch := chr(dead[i]); t[i] := ch")},
    {"a rare arm does not dispose of it", EAGER,
     "new [n] h; alias := h; h^[60] := 1; " UP(
         "if m = 0 then if h^[i] > 0 then begin dispose [] alias; m := 1 end; k := k + a[i]")},
    {"it is not nil", EAGER " -fno-checks", UP("if a[i] > 99 then if none^[i] > 0 then goto out")},
    {"a row lies inside", EAGER,
     UP("if a[i] > 9 then if (n >= 0) and (n < 4) then if w[n][i] > 0 then goto out")},
    {"a fixed element lies inside", EAGER " -fno-if-convert",
     UP("if a[i] > 9 then if (n >= 0) and (n < 200) then k := k + u[n]")},
    {"lanes after an exit lie inside", EAGER, UNTIL_200("if u[i] = 99 then goto out")},
    {"a mask does not cover them", EAGER,
     UNTIL_200("if i mod 2 = 0 then if u[i] = 99 then goto out")},
    {"bytes have no masked store", EAGER, UP("if i mod 4 = 0 then t[n - 1 - i] := 'z'")},
    {"a column has no masked load", EAGER,
     "while i < n div 2 do begin if i mod 2 = 0 then k := k + a[2 * i]; i := i + 1 end"},

    /* Scans: the first test does what one more iteration before the loop would. */
    {"it has the same relation", BARE(""), SCAN("a[i] > 45", "", "a[i] < 45", "")},
    {"NaN fails a negated test", BARE(""),
     "y[0] := r / r; y[9] := 7; " SCAN("not (y[i] >= 6.0)", "", "y[i] < 6.0", "")},
    {"it has the same bound", BARE(""), SCAN("a[i] < zero - 1", "", "a[i] < 45", "")},
    {"it has the index before", BARE(""), SCAN("a[i + 7] < 45", "", "a[i] < 45", "")},
    {"it has the same operators", BARE(""), SCAN("a[i] + 45 < zero", "", "a[i] - 45 < zero", "")},
    {"its element is fresh", BARE(""),
     "m := a[i]; a[i] := 99; " SCAN("m < 45", "", "a[i] < 45", "")},
    {"it leaves with the same values", BARE(""),
     "i := zero + 7; " SCAN("a[i] < 45", "", "a[i] < 45", "k := 2")},
    {"it leaves to the same place", BARE(""),
     "i := zero + 7; " SCAN("a[i] < 45", "", "a[i] < 45", "writeInteger(1)")},
    {"the loop stores nothing", BARE(""), SCAN("a[i] < 45", "b[i] := 1", "a[i] < 45", "")},
    {"it has one counter", BARE(""), SCAN("a[i] < 45", "k := k + 2", "a[i] < 45", "")},
    {"it checks no chr", BARE(""), SCAN("a[i] < 45", "ch := chr(a[i] - 1)", "a[i] < 45", "")},
    {"it divides nothing", BARE(""),
     "a[2] := -1; " SCAN("a[i] div 3 < 15", "", "a[i] div 3 < 15", "")},
    {"a counted exit is kept", BARE(""),
     SCAN("a[i] < 45", "", "(a[i] < 45) and (i < zero + 3)", "")},
    {"it has one early exit", BARE(""),
     "if a[i] < 45 then begin again: i := i + 1; if a[i] < 45 then begin if a[i] <> 21 then goto "
     "again; writeInteger(5) end end"},
};

TEST_ROWS(a_run_needs_its_condition, COUNT_OF(runs))
{
    assert_optimised_alike(one_run(runs[row].text), runs[row].options);
}

/* Bodies of a loop over i from 0 to 99, which only stored quadruples can have. `p` is the address
 * of g[i], and g has 100 integers. */
static const Row bodies[] = {
    {"a length does not change", "-, 150, i, n\nc: check-bounds, i, n, -\nd: :=, 1, -, [p]"},
    {"no clear", "clear.integer.8, p, -, -\nc: +, k, i, k"},
    {"no wide load of chars", "array.1, s, i, q\nc: :=.char.2, [q], -, x\nd: +, k, x, k"},
    {"an index in bytes does not cover a whole element",
     "*, i, 8, n\nc: +, n, 36, n\nd: array.1, g, n, q\ne: :=, [p], -, x\nf: <, x, 99, 5\n"
     "g: :=, [q], -, x\nh: >, x, 0, 7"},
};

TEST_ROWS(stored_quadruples_need_their_condition, COUNT_OF(bodies))
{
    const char *program = arena_printf(
        test_arena(),
        "; pclc-imm 1\n; global g: 800 bytes\n; global s: 104 bytes\n; var i, k: integer\n"
        "1: unit, main, -, -\n2: array, g, 50, r\n3: :=, 7, -, [r]\n"
        "3a: array.1, s, 50, t\n3b: :=, 'A', -, [t]\n4: array, g, i, p\nb: %s\n"
        "5: +, i, 1, i\n6: <, i, 100, 4\n7: :=, [r], -, z\n8: +, z, k, z\n9: par, z, V, -\n"
        "10: call, -, -, writeInteger\n11: par, s, R, -\n12: par, 104, V, -\n"
        "13: call, -, -, writeString\n14: endu, main, -, -\n",
        bodies[row].text);
    assert_optimised_alike(program, BARE(""));
}

/* The lanes of p wrap around, and so seem to be negative. z has two elements. */
TEST(a_prefix_that_will_exit_does_not_mask_a_load)
{
    assert_same_behaviour(
        "-O3 -fno-inline -fno-checks",
        "program p; var b, c : array [40] of integer; k, n : integer; z : ^array of integer;\n"
        "procedure f(var a, c, z : array of integer; n, p, q : integer); var k, t : integer;\n"
        "begin while k < n do begin t := a[k]; p := p + 1; if t < p then p := t;\n"
        "    t := 3; if (k + a[k] <> 77) and (p < -5) then t := z[k];\n"
        "    q := q + 2; if t < q then q := t; c[k] := q + p; k := k + 1 end;\n"
        "  writeInteger(q + p) end;\n"
        "begin n := readInteger(); new [n - 28] z;\n"
        "  while k < 40 do begin b[k] := " GREATEST " - k; k := k + 1 end;\n"
        "  f(b, c, z^, n, " GREATEST " - 100, 4); f(c, b, c, n + 1, 5, n) end.",
        "30");
}
