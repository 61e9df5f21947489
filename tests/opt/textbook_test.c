/* The classic examples of optimisation, each written in several ways, as a whole level or a few
 * passes leave them. The counts are the interpreter's, and so are exact. */
#include "tests/opt/statistics.h"
#include "tests/unit/quads.h"

#define GCD "function f(a, b : integer) : integer;"
#define FACTORIAL "function f(n, unused : integer) : integer;"

static const struct {
    const char *function, *input, *output;
} recursions[] = {
    {GCD "begin if b = 0 then result := a else result := f(b, a mod b) end", "832040 514229", "1"},
    {GCD "begin result := a; if b = 0 then return; result := f(b, a mod b) end", "1071 462", "21"},
    {GCD "begin result := a; if b <> 0 then result := f(b, a mod b) end", "1071 462", "21"},
    {GCD "begin if a = b then result := a else if a > b then result := f(a - b, b)"
         " else result := f(a, b - a) end",
     "1071 462", "21"},
    {GCD "var r : integer; begin if b > 0 then r := f(b, a mod b) else r := a; result := r end",
     "1071 462", "21"},
    {FACTORIAL "begin if n = 0 then result := 1 else result := n * f(n - 1, 0) end", "20 0",
     "2432902008176640000"},
    {FACTORIAL "begin result := 1; if n > 1 then result := f(n - 1, 0) * n end", "10 0", "3628800"},
    {FACTORIAL "var r : integer; begin if n <= 1 then begin result := 1; return end;"
               "r := f(n - 1, 0); result := r * n end",
     "10 0", "3628800"},
    {FACTORIAL "begin result := n; if n > 1 then result := result * f(n - 1, 0) end", "10 0",
     "3628800"},
    {"function f(n, product : integer) : integer;"
     "begin if n = 0 then result := product else result := f(n - 1, product * n) end",
     "10 1", "3628800"},
};

TEST_ROWS(gcd_and_factorial_become_loops, COUNT_OF(recursions))
{
    write_test_file("p.pcl",
                    arena_printf(test_arena(),
                                 "program p; %s;\n"
                                 "begin writeInteger(f(readInteger(), readInteger())) end.",
                                 recursions[row].function));
    Outcome run = shell("echo %s | pclc run -O2 -fno-inline --interpret --stats p.pcl",
                        recursions[row].input);
    ck_assert_str_eq(run.out, recursions[row].output);
    ck_assert_int_eq(statistic(run, "calls"), 4); /* f once, and the library three times */
}

/* Each is a loop that computes d and e again. */
static const char *const recomputations[] = {
    "while i < n do begin d := a / b; e := d * c; s := s + e; i := i + 1 end",
    "while i < n do begin i := i + 1; d := a / b; e := c * d; s := s + e end",
    "top: d := a / b; e := d * c; s := s + e; i := i + 1; if i < n then goto top",
    "while i < n do begin d := a / b; e := d * c; i := i + 1 end; s := e * n",
};

static const char *with_loop(const char *loop)
{
    return arena_printf(test_arena(),
                        "program p; var a, b, c, d, e, s : real; i, n : integer; label top;\n"
                        "begin a := readReal(); b := readReal(); c := readReal();\n"
                        "n := readInteger(); d := a / b; e := d * c; s := e; i := 1;\n"
                        "%s; writeReal(s) end.",
                        loop);
}

TEST_ROWS(three_passes_remove_what_a_loop_recomputes, COUNT_OF(recomputations))
{
    const char *after = optimize("gcse,copy-prop,dce", with_loop(recomputations[row]));
    ck_assert_int_eq(occurrences(after, ": /, "), 1);
    ck_assert_int_eq(occurrences(after, ": *, "), 1 + occurrences(recomputations[row], "e * n"));
}

TEST_ROWS(stored_code_optimised_later_runs_half_the_quadruples, COUNT_OF(recomputations))
{
    write_test_file("p.pcl", with_loop(recomputations[row]));
    shell_output("pclc -w -O0 -i p.pcl > plain.imm && pclc -O2 -i plain.imm > better.imm");
    Outcome plain = shell("echo 3 2 4 1000 | pclc run --interpret --stats plain.imm");
    Outcome better = shell("echo 3 2 4 1000 | pclc run --interpret --stats better.imm");
    ck_assert_str_eq(plain.out, "6000.0");
    ck_assert_str_eq(better.out, "6000.0");
    ck_assert_int_le(2 * statistic(better, "quads"), statistic(plain, "quads"));
}
