/* Loops that are one step from a shape that vectors take, or from the limits of its method. They
 * may be vectorised or not, but each goes wrong if one condition is dropped. */
#include "tests/opt/behaviour.h"
#include "tests/opt/vector/kernel.h"

#define LARGE "91320515216383918" /* a hundredth of the greatest integer */

/* So that only legality keeps a loop scalar. */
#define AT_ANY_COST OPTIONS " --param=vector-max-work=1000"

static const char *const near_misses[] = {
    /* Sums. */
    "q := -0.0; " UP("if a[i] * a[i] = 2 then q := q + sqrt(x[i]) / 3"),
    UP("if p[i] then r := r + 1.0e9 / (x[i] + 0.1) + 1 / (y[i] + 1)") "; r := r * "
                                                                      "1.0e9",
    "k := 99999; " UP("k := k + a[i]; if k >= 101 then k := k - 101"),
    UP("k := k + a[i] div 64 * 120; if k > 120 then k := k - 120"),
    UP("k := k + a[i] div 64 * 120; if k <= 120 then m := m + 1 else k := k - 120"),
    UP("k := k + a[i]; j := b[i]; if k >= 120 then k := j - 120"),
    UP("if a[i] > 3 then k := (k + a[i]) mod 11 else k := b[i]"),
    UP("if s[i] = 'a' then k := (k + 1) mod 7"),

    /* No counters of reals, and no flip-flops. */
    UP("y[i] := sqrt(q) / 3; q := q * 0.99 + 0.7"),
    UP("b[i] := a[i] * m; m := a[i] - m"),
    UP("b[i] := a[i] * m; m := d - m * 3"),
    "q := n; " UP("y[i] := x[i] * q; q := sqrt(q)"),
    "q := 1; " UP("y[i] := x[i] * q; q := q * 1.01"),
    "q := 1; " UP("y[i] := x[i] * q; q := -sqrt(q * q + 1)"),
    UP("b[i] := a[i] + m; m := m * 3"),
    UP("if ok then t[i] := 'x' else t[i] := s[i]; ok := not ok"),

    /* Minima and maxima. */
    UP("if a[i] <> m then m := a[i]") "; k := m; i := 20; " UP("if a[i] = k then k := a[i]"),
    UP("if a[i] < m then m := a[i] else m := m + 1"),
    UP("if p[i] then begin if a[i] < m then m := a[i] end else if b[i] > m then m := "
       "b[i]"),
    UP("if a[i] < m then m := a[i]; j := b[i] - 60; if j > m then m := j"),
    UP("if a[i] > 3 then begin if a[i] < m then m := a[i] end else m := m * 2"),
    "q := 1; " UP("r := (a[i] - 50) * 0.0; if i > 99 + d then if r < q then q := r"),
    UP("r := (a[i] - 50) * 0.0; if i > n - 30 then r := 1; if r <= q then q := r"),
    UP("j := a[i] div (-3); if p[i] then if j < m then m := j"),
    UP("j := a[i]; if j div (-3) < -9 then if j < m then m := j"),

    /* Inner `if`s that get a phi of their own. */
    UP("if p[i] then m := a[i] else if m <> 7 then m := 7; b[i] := m"),
    UP("if a[i] > 90 then m := m + 1 else if not ok then begin ok := true; k := k + 1 "
       "end"),

    /* Prefixes. */
    UP("m := m + 1; if a[i] < m then m := a[i]; if u[i] - 30 > m then m := u[i] - 30; "
       "b[i] := m"),
    UP("if p[i] then m := 0 else if a[i] > m then m := a[i]; b[i] := m"),
    UP("if p[i] then m := 0 else m := m + a[i]; b[i] := m"),
    "m := 101 * " LARGE "; " UP("j := 100 * " LARGE " - a[i] - i; if j < m then m := j; b[i] := m"),
    UP("j := a[i] * " LARGE "; m := m + j; if j < m then m := j; b[i] := m"),

    /* Carries. The last gets long runs of its greatest digit. */
    UP("y[i] := x[i] + q; if y[i] > 5 then q := 1 else q := 0"),
    UP("if a[i] > 95 then a[i] := 128 else if a[i] < 5 then a[i] := 0 else a[i] := "
       "127") "; i := 20; " UP("j := a[i] + k; b[i] := j mod 128; k := j div 128"),

    /* Stores that are sunk, or that overwrite each other. */
    UP("if a[i] = d then goto out; k := k + u[i]; b[299] := k; m := m + a[i + 1]; "
       "b[299] := m"),
    UP("if a[i] = d then goto out; m := m + u[i]; b[299] := m; k := k + a[i + 1]; "
       "b[299] := k"),
    UP("if a[i] = d then goto out; k := k + u[i]; b[299] := k; b[298] := k"),
    "n := n div 2; " UP("k := k + u[i]; b[2 * i] := k"),
    "k := 7; " UP("if u[i] = d then goto out; a[i] := i; k := k + ord(s[i]); b[140] := k"),
    UP("b[i] := d; b[i + 1] := i; y[i] := 1; y[i + 1] := 2"),

    /* Divisions that cannot share one test of their operands, and the edges of each
       method. */
    UP("j := a[i] * 42949672; if i > 30 then b[i] := j div 7 else b[i] := j mod 7"),
    UP("b[i] := (a[i] + 1) div 7 + a[i] * " LARGE " div 7"),
    UP("j := a[i] * i * 19999999; b[i] := j div 1000000007 + j div 7"),
    UP("t[i] := chr(ord(s[i]) div 3)"),
    UP("b[i] := (281474976710655 - a[i] * i * 9973) div 65537"),
    UP("j := i - 100 + 999 * (n - 200); b[i] := trunc(j / j)"),
};

TEST_ROWS(a_near_miss_keeps_its_output, COUNT_OF(near_misses))
{
    assert_same_behaviour(AT_ANY_COST, kernel(near_misses[row]), "");
}

/* unify-code would make one addition of the two. */
static const char *const added_in_both_arms[] = {
    UP("j := a[i]; if j < m then m := j + d else m := m + n; b[i] := m"),
    UP("j := a[i]; if j < m then m := j + d else m := m + d; b[i] := m"),
    UP("j := a[i]; k := u[i] * " LARGE "; if j < m then m := j + k else m := m + k; b[i] := m"),
};

TEST_ROWS(what_both_arms_of_a_minimum_add_is_part_of_the_prefix, COUNT_OF(added_in_both_arms))
{
    assert_same_behaviour(AT_ANY_COST " -fno-unify-code", kernel(added_in_both_arms[row]), "");
}

/* Each is the test of an inner `if` whose one arm keeps p, and whose other sets it. PCL has no
 * order of booleans. The last gives the first arm another way in. */
static const char *const inner_tests[] = {
    "6: =, p, q, 9\n7: :=, q, -, p\n8: jump, -, -, 11\n9: +, k, 1, k\n",
    "6: <=, p, true, 9\n7: :=, true, -, p\n8: jump, -, -, 11\n9: +, k, 1, k\n",
    "6: =, i, 5, 30\n31: =, p, true, 9\n7: :=, true, -, p\n8: jump, -, -, 11\n"
    "30: jump, -, -, 9\n9: +, k, 1, k\n",
    "6: <>, i, 5, 31\n30: jump, -, -, 9\n31: =, p, true, 9\n7: :=, true, -, p\n8: jump, -, -, 11\n"
    "9: +, k, 1, k\n",
};

TEST_ROWS(a_boolean_is_known_only_just_after_its_comparison_with_a_constant, COUNT_OF(inner_tests))
{
    assert_same_behaviour(
        "--passes=copy-prop,vectorize",
        arena_printf(test_arena(),
                     "; procedure f()\n; var i, k: integer\n; var p, q: boolean\n"
                     "1: unit, f, -, -\n2: set>, i, 2, q\n3: <>, i, 3, 6\n4: set>, k, 0, p\n"
                     "5: jump, -, -, 11\n%s"
                     "11: par, p, V, -\n12: call, -, -, writeBoolean\n"
                     "13: +, i, 1, i\n14: <, i, 99, 2\n15: endu, f, -, -\n",
                     inner_tests[row]),
        "");
}

TEST(a_conversion_without_its_check_still_tests_its_lanes)
{
    assert_same_behaviour(AT_ANY_COST " -fno-checks",
                          kernel(UP("b[i] := trunc(x[i] * 1.0e15 * d)")), "");
}
