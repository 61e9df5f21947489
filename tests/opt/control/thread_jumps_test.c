/* Jump threading. */
#include "tests/opt/cases.h"

static const Case threaded[] = {
    {"if a < b then p := true else p := false; if p then writeInteger(1)", "ifb", 0},
    {"if a < b then writeInteger(1); if b > a then writeInteger(2)", ", b, a, ", 0},
    {"if a = 3 then if a > 0 then writeInteger(1)", ", a, 0, ", 0},
    {"if a > 3 then if a <= 3 then writeInteger(1)", "writeInteger", 0},
    {"if p then i := 1 else i := 2; writeInteger(i); if i = 1 then writeChar(ch)", "=, ", 2},
};

static const Case kept[] = {
    {"if a > 3 then if a > 4 then writeInteger(1)", ", a, 4, ", 1},
    {"if not (x < y) then if x >= y then writeInteger(1)", ">=, x, y", 1},
    {"if a < b then begin a := c; if a < b then writeInteger(1) end", "<, ", 2},
    {"while i < 10 do i := i + 1", "<, ", 1},
};

TEST_ROWS(known_outcomes_skip_their_tests, COUNT_OF(threaded))
{
    assert_case_with("-O2 --passes=thread-jumps", threaded[row]);
}

TEST_ROWS(open_tests_stay, COUNT_OF(kept))
{
    assert_case_with("-O2 --passes=thread-jumps", kept[row]);
}

static const char *const flagged_loops[] = {
    "p := false; while (i < a) and not p do if t[i] = b then p := true else i := i + 1",
    "p := true; while p and (i < a) do begin if t[i] = b then p := false; i := i + 1 end",
};

TEST_ROWS(a_flag_that_ends_its_loop_is_never_tested, COUNT_OF(flagged_loops))
{
    assert_case_with("-O2 --passes=copy-prop,thread-jumps,const-prop",
                     (Case){flagged_loops[row], "ifb", 0});
}

TEST(a_flag_that_the_loop_survives_is_left_alone)
{
    const char *statements =
        "while i < a do begin if p then writeChar(ch); if t[i] = b then p := true; i := i + 1 end";
    assert_case_with("-O2 --passes=copy-prop,thread-jumps", (Case){statements, "writeChar", 1});
}

TEST(nothing_is_copied_where_size_matters)
{
    const char *statements = "if p then i := 1; writeInteger(i); if i = 1 then writeChar(ch)";
    assert_case_with("-O2 --passes=thread-jumps", (Case){statements, "writeInteger", 2});
    assert_case_with("-Os --passes=thread-jumps", (Case){statements, "writeInteger", 1});
}

/* Once the first branch is folded, the block at `two` starts the cycle. */
TEST(a_test_says_nothing_about_the_next_time_round)
{
    assert_case("thread-jumps",
                (Case){"if 1 <> 0 then goto two; one: writeChar(ch); two: i := i + 1;"
                       "if (i < 8) and p then goto one",
                       ", 8, ", 1});
}
