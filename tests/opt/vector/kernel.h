/* A program around one loop, for the tests of vectorize. */
#ifndef TESTS_OPT_VECTOR_KERNEL_H
#define TESTS_OPT_VECTOR_KERNEL_H

#include "tests/unit/cli.h"

/* The statements, on line 5, run for 81 values of n from 20 to 260, which leave every remainder of
 * a vector: first on separate arrays and then on shared ones, with d from -20 to 20. `i` starts at
 * 20, and the arrays have 300 elements. */
static inline const char *kernel(const char *statements)
{
    return arena_printf(
        test_arena(),
        "program test; var u, v : array [300] of integer; g, h : array [300] of real; w : array "
        "[2] of array [300] of boolean;\n"
        "  e, f : array [300] of char; o : array [300] of boolean; z, seed, hash : integer;\n"
        "procedure run(var a, b : array of integer; var x, y : array of real; var s, t : array of "
        "char; var p : array of boolean; n, d : integer);\n"
        "  var i, j, k, m : integer; r, q : real; ok : boolean; label out;\n"
        "begin i := 20; m := 50; %s;\n"
        "  out: writeInteger(i + 1000 * k + 77 * m); writeReal(r); writeReal(1 / q); "
        "writeBoolean(ok) end;\n"
        "procedure stir(); var i : integer; begin while i < 300 do begin\n"
        "  hash := hash * 31 + u[i] + 3 * v[i] + ord(e[i]) + 5 * ord(f[i]) + round(64 * h[i]);\n"
        "  if (o[i] <> w[0][i]) <> w[1][i] then hash := hash + 1; seed := seed * 48271 mod "
        "2147483647;\n"
        "  u[i] := seed mod 101; v[i] := seed mod 89 - 1; g[i] := seed mod 63 / 7; h[i] := i / 3;\n"
        "  e[i] := chr(90 + seed mod 37); f[i] := 'a'; o[i] := seed mod 5 = 0; w[0][i] := seed mod "
        "3 = 0; w[1][i] := false; i := i + 1 end;\n"
        "  writeInteger(hash) end;\n"
        "begin seed := 1; while z <= 80 do begin\n"
        "  stir(); run(u, v, g, h, e, f, o, 20 + 3 * z, z mod 41 - 20);\n"
        "  stir(); run(v, v, h, h, e, e, o, 20 + 3 * z, z mod 41 - 20); z := z + 1 end; stir() "
        "end.\n",
        statements);
}

#define UP(body) "while i < n do begin " body "; i := i + 1 end"
#define DOWN(body) "i := n - 1; while i >= 20 do begin " body "; i := i - 1 end"
#define OPTIONS "-w -O3 -fno-inline -fno-ipa-prop"

typedef struct {
    const char *statements;
    const char *expected; /* in a remark on them, or among the quadruples */
} Case;

static inline const char *remarks_on(const char *options, const char *statements)
{
    write_test_file("p.pcl", kernel(statements));
    return shell_output("pclc " OPTIONS " %s --remarks --function=run -i p.pcl 2>&1", options);
}

/* The interpreter also reports any access outside an array, and has long vectors anywhere. */
static inline void assert_runs_alike(void)
{
    Outcome expected = shell("pclc run -w --interpret p.pcl");
    static const char *const ways[] = {"--interpret", "--interpret -march=x86-64-v3", "--verify"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        Outcome run = shell("pclc run " OPTIONS " %s p.pcl", ways[i]);
        ck_assert_msg(strcmp(run.out, expected.out) == 0, "the output differs with %s", ways[i]);
        ck_assert_str_eq(run.err, expected.err);
        ck_assert_int_eq(run.status, expected.status);
    }
}

#endif
