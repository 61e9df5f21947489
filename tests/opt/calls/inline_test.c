/* The pass `inline`. */
#include "tests/opt/census.h"

#define SMALL "function f(x : integer) : integer; begin result := x * x end;"
#define TWICE "writeInteger(f(readInteger())); writeInteger(f(readInteger()))"

/* A function f of so many additions. */
static const char *function_of_size(int size)
{
    const char *sum = "x";
    for (int i = 0; i < size; i++)
        sum = arena_printf(test_arena(), "%s + x", sum);
    return arena_printf(test_arena(), "function f(x : integer) : integer; begin result := %s end;",
                        sum);
}

static const char *remarks_for(const char *locals, const char *block)
{
    return remarks_of("inline",
                      arena_printf(test_arena(), "program t; %s begin %s end.", locals, block));
}

TEST(a_small_function_is_copied_and_then_removed)
{
    const Program *program = program_after("inline", SMALL, TWICE);
    ck_assert_int_eq(program->functions.count, 1);
    ck_assert_int_eq(census(program->main, OP_MUL), 2);
}

TEST(a_larger_function_is_copied_only_into_loops)
{
    const char *locals = function_of_size(40);
    assert_contains(remarks_for(locals, TWICE), "too large for a call outside any loop");
    const Program *program = program_after("inline", locals, "while true do begin " TWICE " end");
    ck_assert_int_eq(census(program->main, OP_CALL), 0);
}

TEST(size_does_not_matter_for_an_only_call)
{
    const Program *program = program_after("inline", function_of_size(400), "writeInteger(f(1))");
    ck_assert_int_eq(program->functions.count, 1);
}

TEST(code_does_not_grow_at_the_level_for_size)
{
    const char *text =
        arena_printf(test_arena(), "program t; %s begin while true do begin %s end end.",
                     function_of_size(40), TWICE);
    ck_assert_int_eq(census(test_program("-Os --passes=inline", text)->main, OP_CALL), 2);
}

TEST(a_recursive_function_stays)
{
    const char *locals = "procedure r(n : integer); begin if n > 0 then r(n - 1) end;";
    assert_contains(remarks_for(locals, "r(3)"), "'r' is not inlined: it is recursive");
}

TEST(a_recursion_does_not_take_in_a_large_frame)
{
    const char *locals = "procedure big(); var t : array [1000] of integer; begin t[1] := 1 end;"
                         "procedure r(n : integer); begin big(); if n > 0 then r(n - 1) end;";
    ck_assert_int_eq(test_function(program_after("inline", locals, "r(3)"), "r")->slots.count, 0);
}

TEST(a_copy_clears_its_variables_each_time)
{
    const char *locals = "procedure f(); var t : array [9] of integer; begin t[1] := 1 end;";
    const Program *program = program_after("inline", locals, "while true do f()");
    ck_assert_int_eq(census_in_loops(program->main, OP_CLEAR), 1);
}

TEST(a_callee_need_not_return)
{
    const char *locals = "function f(x : integer) : integer; label l; begin l: goto l end;";
    ck_assert_int_eq(census(program_after("inline", locals, TWICE)->main, OP_RETURN), 0);
}

TEST_ROWS(a_loop_nest_over_two_arrays_is_copied_from_level_3, 2)
{
    const char *text =
        "program t; var u, v : ^array of integer;"
        "procedure f(var a, b : array of integer; n : integer); var i, j : integer; begin"
        "  while i < n do begin j := 0; while j < n do begin"
        "    a[i] := a[i] + b[j] * b[i] - a[j] * b[j + 1] + a[j + 2] * b[j + 3] + a[j + 4] * b[0];"
        "    j := j + 1 end; i := i + 1 end end;"
        "begin new [9] u; new [9] v; f(u^, v^, readInteger()); f(v^, u^, readInteger()) end.";
    const Program *program =
        test_program(row ? "-O3 --passes=inline" : "-O2 --passes=inline", text);
    ck_assert_int_eq(census(program->main, OP_CALL), row ? 0 : 2);
}
