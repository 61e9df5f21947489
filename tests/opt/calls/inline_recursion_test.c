/* The pass `inline-recursion`. */
#include "tests/opt/census.h"

static int branches_after(const char *options, const char *body)
{
    const char *text =
        arena_printf(test_arena(),
                     "program t; var a : array [99] of integer; function r(n : integer) : integer;"
                     "var i : integer; begin %s end; begin writeInteger(r(readInteger())) end.",
                     body);
    const char *passes =
        arena_printf(test_arena(), "%s --passes=copy-prop,inline-recursion", options);
    return census(test_function(test_program(passes, text), "r"), OP_BRANCH);
}

TEST(a_chain_of_calls_gets_four_levels_and_eight_if_it_stores_nothing)
{
    ck_assert_int_eq(branches_after("-O2", "if n > 0 then a[1] := r(n - 1)"), 4);
    ck_assert_int_eq(branches_after("-O2", "if n > 0 then result := 1 - r(n - 1)"), 8);
}

TEST(a_scan_that_recurses_in_a_rare_arm_is_left_to_the_vectoriser)
{
    const char *scan = "a[n] := 1; i := 0;"
                       "while i < 99 do begin if a[i] = 0 then result := r(i); i := i + 1 end";
    ck_assert_int_eq(branches_after("-O2", scan), 8);
    ck_assert_int_eq(branches_after("-O3", scan), 2);
}

TEST(a_tree_of_calls_takes_in_a_copy_at_each)
{
    ck_assert_int_eq(branches_after("-O2 --param=inline-recursive-rounds=1",
                                    "if n > 0 then a[1] := r(n - 1) + r(n - 2)"),
                     3);
}

TEST(a_function_with_slots_keeps_its_small_frame)
{
    assert_contains(remarks_of("inline-recursion",
                               "program t; procedure r(n : integer); var t : array [9] of integer;"
                               "begin t[n] := 1; if n > 0 then r(n - 1) end; begin r(3) end."),
                    "room in every frame");
}
