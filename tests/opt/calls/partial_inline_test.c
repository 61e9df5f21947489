/* The pass `partial-inline`. */
#include "tests/opt/behaviour.h"
#include "tests/opt/census.h"

/* A program that calls f(n) for the n that it reads. The body may call h, which calls f. */
static const char *with_body(const char *body)
{
    return arena_printf(test_arena(),
                        "program t; var g : integer; a : array [9] of integer;"
                        "forward function f(n : integer) : integer;"
                        "function h(n : integer) : integer;"
                        "begin if n > 0 then result := f(n - 1) * 2 end;"
                        "function f(n : integer) : integer; var x, y : integer; %s;"
                        "begin a[2] := 7; writeInteger(f(readInteger())); writeInteger(g) end.",
                        body);
}

static const char *const split[] = {
    "begin if n < 2 then result := n else result := f(n - 1) - f(n div 2) end",
    /* The head has effects, which must happen once. */
    "begin g := g + 1; writeInteger(n); if n > 0 then result := f(n - 1) - g end",
    /* The rest needs what the head loaded, and then overwrote. */
    "begin x := g; g := n; if n > 0 then result := x - f(n - 1) end",
    /* The rest can load again. The check in the head fails for n = 9. */
    "begin x := a[n]; if (n = 0) or (x > 0) then return; a[n] := 1; result := x - f(n - 1) end",
    /* Both parts share the ending. */
    "begin x := n * n; if n > 1 then x := x - f(n - 2); g := g * 2 + x; result := g end",
    /* The tail call becomes a loop through the head. */
    "begin x := n + g; if n < 1 then return; g := g + x - f(n - 2); result := x + f(n - 1) end",
    "begin if n < 1 then result := 1 else result := h(n) - h(n - 1) end",
};

TEST_ROWS(a_base_case_moves_to_the_calls_and_results_and_errors_stay, COUNT_OF(split))
{
    const char *text = with_body(split[row]);
    assert_contains(remarks_of("copy-prop,tail-recursion,partial-inline", text),
                    "the base case of 'f' is inlined");
    static const char *const inputs[] = {"0", "1", "4", "9"};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        assert_same_behaviour("--passes=copy-prop,tail-recursion,partial-inline", text, inputs[i]);
}

TEST(the_function_keeps_only_the_tests_of_its_own_calls)
{
    const Program *program = test_program("--passes=partial-inline", with_body(split[0]));
    ck_assert_int_eq(census(test_function(program, "f"), OP_BRANCH), 2);
    ck_assert_int_eq(census(program->main, OP_BRANCH), 1);
}

static const char *const left_alone[] = {
    "var t : array [4] of integer; begin t[1] := n; if n > 0 then result := f(n - 1) - t[1] end",
    "begin result := f(n - 1); if n > 0 then result := f(n - 2) - 1 end",
    "begin x := readInteger(); y := readInteger(); if n > 0 then result := x - y - f(n - 1) end",
};

TEST_ROWS(a_slot_an_early_call_or_many_values_prevent_it, COUNT_OF(left_alone))
{
    ck_assert_int_eq(occurrences(remarks_of("partial-inline", with_body(left_alone[row])), "'f'"),
                     0);
}
