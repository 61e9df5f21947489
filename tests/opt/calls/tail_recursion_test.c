/* The pass `tail-recursion`. */
#include "tests/opt/census.h"

static const struct {
    int calls;
    const char *step;
} rows[] = {
    {0, "result := f(n - 1, x)"},
    {0, "result := n * f(n - 1, x)"},
    {0, "result := 3 * f(n - 1, x) - n"},
    {0, "if n > 5 then result := f(n - 2, x) + 1 else result := f(n - 1, x) * 2"},
    {1, "result := f(n - 1, x) + f(n - 2, x)"},
    {1, "result := n - f(n - 1, x)"},
    {1, "result := f(n - 1, x) div 2"},
    {1, "result := f(n - 1, x) + x"},
    {1, "result := f(n - 1, x); result := result * result"},
    {1, "result := f(n - 1, x); writeInteger(n)"},
    {1, "n := f(n - 1, x)"},
    /* The next call must not find its own `own` where it was shown this one's. */
    {1, "own := x + 1; result := f(n - 1, own)"},
    {1, "p := @own; result := f(n - 1, x)"},
    {0, "set(own); result := f(n - own, x)"},
};

TEST_ROWS(a_call_becomes_a_jump_only_if_nothing_waits_for_it, COUNT_OF(rows))
{
    const char *locals = arena_printf(
        test_arena(),
        "var g : integer; p : ^integer; procedure set(var x : integer); begin x := 1 end;"
        "function f(n : integer; var x : integer) : integer; var own : integer;"
        "begin if n < 1 then result := x else begin %s end end;",
        rows[row].step);
    const Function *f =
        test_function(program_after("tail-recursion", locals, "set(g); g := f(9, g)"), "f");
    ck_assert_int_eq(census(f, OP_CALL) - occurrences(rows[row].step, "set("), rows[row].calls);
}

TEST(real_sums_keep_their_order)
{
    const char *locals = "function f(x : real) : real;"
                         "begin if x > 0.0 then result := x + f(x - 1.0) end;";
    const Program *program = program_after("tail-recursion", locals, "writeReal(f(3.0))");
    ck_assert_int_eq(census(test_function(program, "f"), OP_CALL), 1);
}

TEST(a_recursion_without_a_base_case_still_overflows)
{
    const Program *program =
        program_after("tail-recursion", "procedure f(); begin f() end;", "f()");
    ck_assert_int_eq(census(test_function(program, "f"), OP_CALL), 1);
}
