/* The recurrences that vectors take beside plain sums, and the arithmetic that they need. Most
 * cases give other output if one condition or one run-time test is dropped. */
#include "tests/opt/vector/kernel.h"

#define HUGE "2305843009213693951" /* 2^61 - 1 */
#define PRIME "1000000007"

static const char ORDERED[] = "still added in order", MODULAR[] = "one remainder of the whole sum",
                  GUESSED[] = "guessed and then checked", PREFIX[] = "parallel prefix",
                  DIVIDES[] = "what it divides";

static const Case vectorised[] = {
    /* Reals are added in the order of the iterations, whichever way those run. */
    {UP("r := r + 1.0e9 / (x[i] + 0.1)") "; r := r * 1.0e9", ORDERED},
    {DOWN("if p[i] then r := r - sqrt(x[i]) / 3 else r := r + 1 / (y[i] + 1)") "; r := r * 1.0e16",
     ORDERED},
    {"q := 1; " UP("r := r + q / (2 * i + 1); q := -q"), ORDERED},
    {"q := 0.1; " UP("r := r + sqrt(q) / (1 + q); q := q + 0.7") "; r := r * 1.0e15", ORDERED},
    {"q := 0.1; " DOWN("y[i] := 1.0e15 / q; q := q - 0.3"), "vectorised the loop"},
    {DOWN("b[i] := a[i] * m; m := d - m"), "4 iterations"},
    {UP("if ok then b[i] := 1 else b[i] := a[i]; ok := not ok"), "4 iterations"},

    /* A modular sum: with addends that are huge or negative, and from a start that is no remainder.
     */
    {UP("k := (k + a[i] * b[i] * 99999989) mod " PRIME), MODULAR},
    {UP("k := (k + (" HUGE " - a[i])) mod " PRIME), MODULAR},
    {UP("k := (k + a[i] * 91320515216383918) mod 1009"), MODULAR},
    {UP("k := (k + b[i] - 1) mod 7"), MODULAR},
    {UP("k := k + a[i] * (i div 64); if k >= 101 then k := k - 101"), MODULAR},
    {"k := d * 99999; " UP("k := (k + a[i] mod 2) mod 1009"), MODULAR},
    {"k := d * 99; " UP("if a[i] > 99 + d then k := (k + 1) mod 1009"), MODULAR},

    /* Carries. Runs of nines defeat the guess. */
    {UP("j := a[i] * (n + 5000) + k; b[i] := j mod 10000; k := j div 10000"), GUESSED},
    {DOWN("j := a[i] + k; b[i] := j mod 10; k := j div 10"), GUESSED},
    {UP("j := 9 + a[i] div 97 + k; b[i] := j mod 10; k := j div 10"), GUESSED},
    {UP("j := a[i] * 99999989 * d + k; b[i] := j mod 1000000000; k := j div 1000000000"), GUESSED},
    {UP("j := a[i] - 50 - k; if j < 0 then begin j := j + 100; k := 1 end else k := 0; b[i] := j"),
     GUESSED},
    {UP("j := a[i] * n + k; b[i] := j mod 10; k := j div 10"), "(only with AVX-512)"},

    /* Prefixes. The third is no true table, so its guess is often wrong. */
    {UP("k := k + a[i] * 91320515216383918; b[i] := k"), PREFIX},
    {DOWN("if a[i] > m then m := a[i]; b[i] := m"), PREFIX},
    {UP("if a[i] > 90 then m := a[i] - 50 + i else if a[i] + i > m then m := a[i] + i; b[i] := m"),
     PREFIX},
    {UP("j := a[i]; if j < m then m := j + d else m := m + d; b[i] := m"), PREFIX},

    /* Minima under `if`s, and a flag that only follows the text. */
    {UP("if p[i] then begin if a[i] < m then m := a[i] end else if b[i] + 9 < m then m := b[i] + "
        "9"),
     "(8 with AVX-512) ["},
    {UP("if ord(s[i]) < 99 then ok := false else if not ok then begin ok := true; k := k + 1 end"),
     "(64 with AVX-512) ["},

    /* Stores into a fixed element, which the loop may read as another. */
    {UP("b[140] := (b[140] + a[i]) mod " PRIME), MODULAR},
    {"k := b[140]; " UP("k := k + a[i]; b[140] := k"), "do not overlap"},
    {"k := 7; " UP("if a[i] = d then goto out; k := k + u[i]; b[299] := k"), "vectorised the loop"},
    {UP("if a[i] > 30 then j := a[i] + i div 50 else j := 0; if j < b[140] then j := b[140]; "
        "b[140] := j"),
     "vectorised the loop"},

    /* The second store into an element wins. */
    {UP("j := a[i + 1]; if m > j then begin a[i] := j; a[i + 1] := m end else m := j"), PREFIX},
    {UP("b[i + 1] := i; if p[i] then b[i] := d"), "store-masked"},
    {DOWN("b[i] := d; b[i - 1] := i"), "4 iterations"},

    /* Each method of division, with operands on both sides of its limits. */
    {UP("b[i] := (2147483600 + a[i] + d) div 7"), DIVIDES},
    {UP("b[i] := a[i] * 42949672 div 7"), DIVIDES},
    {UP("b[i] := (a[i] - 50) * i mod 10"), DIVIDES},
    {UP("b[i] := (a[i] - i) mod 7 + (a[i] - i) div 9 + (a[i] - i) div n"), DIVIDES},
    {UP("j := " HUGE " - a[i] * i * 999999937 + d * 100000000000000; b[i] := j * 1 mod " PRIME
        " + j div " PRIME),
     DIVIDES},
    {UP("j := a[i] * i * 19999999973; b[i] := j mod 65537 + j div 131071"), DIVIDES},
    {UP("j := a[i] * i * 307445734561825; b[i] := j mod 1073741827 + j div 2147483647"), DIVIDES},
    {UP("b[i] := (1125899906842560 + a[i] + d) mod (i - 19)"), DIVIDES},
    {UP("b[i] := (a[i] * 91320515216383918 + 1) div n"), DIVIDES},
    {UP("b[i] := (a[i] + 7) div (i * 2 - 201)"), DIVIDES},
    {UP("b[i] := (a[i] + 7) mod (i * 91320515216383 * d + 3)"), DIVIDES},
    {"while k < n div 3 do begin m := 0; j := 0; while j < d mod 2 + 3 do begin "
     "m := (m + a[j * 33 + k] * (a[j] + d) * 999999937) mod " PRIME "; j := j + 1 end; "
     "writeInteger(m); k := k + 1 end",
     "vectorised the outer loop"},

    /* Conversions: of halves, of both signs, and of what is too large. */
    {UP("b[i] := round((a[i] - 50) / 2) + 1000 * trunc((a[i] - 50) / 4)"), "4 iterations"},
    {UP("b[i] := trunc(x[i] * 1.0e15 * d)"), "4 iterations"},
    {UP("b[i] := round(x[i] * i * 5.0e15)"), "4 iterations"},
};

TEST_ROWS(recurrences_and_quotients_keep_their_values, COUNT_OF(vectorised))
{
    assert_contains(remarks_on("", vectorised[row].statements), vectorised[row].expected);
    assert_runs_alike();
}

/* These look alike, and must not be taken in the same way. */
static const Case look_alikes[] = {
    {UP("r := r + 1.0e9 / (x[i] + 0.1) + 1 / (y[i] + 1)") "; r := r * 1.0e9", ORDERED},
    {UP("r := r + 1 / (x[i] + 1); y[i] := r"), ORDERED},
    {"q := 0.1; " UP("y[i] := q * 1.0e20; q := 1.0e9 - q"), "vectorised the loop"},
    {UP("if p[i] then k := (k + a[i]) mod 11 else k := (k + a[i]) mod 13"), MODULAR},
    {UP("k := (k + a[i] * 9999999999999999) mod 9223372036854775783"), MODULAR},
    {UP("k := (k + a[i]) mod 11; b[i] := k"), MODULAR},
    {UP("k := k + a[i]; if k >= 120 then k := k - 110"), MODULAR},
    {UP("k := k + a[i]; if k >= 50 then k := k - 50; k := (k + b[i] + 1) mod 97"), MODULAR},
    {UP("k := k + a[i]; if k > 120 then k := k - 120"), MODULAR},
    {UP("k := k + a[i]; if b[i] >= 70 then k := k - 70"), MODULAR},
    {UP("k := (k + a[i]) div 10; m := (m + k + b[i]) div 10"), GUESSED},
    {"k := 7; " UP("k := k + u[i]; if p[i] then z := z + 0 else b[140] := k"), "do not overlap"},
    {"k := 7; " UP("k := k + ord(s[i]); b[140] := k; a[i] := i"), "vectorised the loop"},
    {"k := 7; " UP("j := a[i]; b[140] := k; k := k + j"), "vectorised the loop"},
    {UP("if p[i] then u[i + 1] := i; u[i] := u[i] * 3"), "(8 with AVX-512) ["},
    {UP("if u[i] > 80 then writeInteger(a[299]); k := k + u[i]; b[299] := k; if p[i] then "
        "begin writeChar('.'); b[299] := 0 end"),
     "vectorised the loop"},
    {UP("a[i] := 1") "; i := 20; a[z + 20] := 2; a[z + 21] := 0; " UP(
         "if a[i] = 0 then goto out; k := k + a[i]; v[j] := k; if a[i] > 1 then j := ord(s[i])"),
     "until one would leave"},
    {UP("if p[i] then k := k + b[299]; m := m + a[i]; b[299] := m"), "vectorised the loop"},
    {"y[299] := 0; " UP("if x[i] * 0 + i = 150 + d then y[299] := -0.0") "; q := x[299]",
     "(8 with AVX-512) ["},
    {UP("t[i + 1] := 'x'; if p[i] then t[i] := 'y'"), "(64 with AVX-512) ["},
};

TEST_ROWS(what_only_looks_alike_is_not_taken, COUNT_OF(look_alikes))
{
    assert_lacks(remarks_on("", look_alikes[row].statements), look_alikes[row].expected);
    assert_runs_alike();
}
