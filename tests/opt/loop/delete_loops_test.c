/* Tests of delete-loops. */
#include "tests/opt/behaviour.h"
#include "tests/opt/fixture.h"

static const LoopCase deleted_cases[] = {
    {"while i < 100 do begin s := s - 1; i := i + 1 end", OP_BRANCH, 0},
    {"while i < n do begin s := s + i * d; i := i + 1 end", OP_BRANCH, 0},
    {"while i <> n do begin s := s + d; i := i + 1 end", OP_BRANCH, 0},
    {"while i > n do begin s := s + d; i := i - 1 end", OP_BRANCH, 0},
    {"while i < n do begin j := 0; while j < 7 do begin s := s + 2; j := j + 1 end; i := i + 1 end",
     OP_BRANCH, 0},
};

TEST_ROWS(a_loop_that_only_counts_goes, COUNT_OF(deleted_cases))
{
    assert_loop_case("--passes=delete-loops", deleted_cases[row]);
}

static const LoopCase kept_cases[] = {
    {"while i <= n do begin s := s + 1; i := i + 1 end", OP_BRANCH, 1},
    {"while i < n do begin s := s + 1; i := i + 2 end", OP_BRANCH, 1},
    {"while i <> 7 do begin s := s + 1; i := i + 2 end", OP_BRANCH, 1},
    {"while i < n do begin s := s * 3 + 1; i := i + 1 end", OP_BRANCH, 1},
    {"while i < n do begin j := a[i]; i := i + 1 end", OP_BRANCH, 1},
    {"while i < n do begin total := i; i := i + 1 end", OP_BRANCH, 1},
    {"while i < n do begin x := x + 0.1; i := i + 1 end; writeReal(x)", OP_BRANCH, 1},
};

TEST_ROWS(a_loop_that_does_more_or_may_not_end_stays, COUNT_OF(kept_cases))
{
    assert_loop_case("--passes=delete-loops", kept_cases[row]);
}

TEST(a_constant_count_gives_a_constant)
{
    const char *text = in_procedure("while i < 100 do begin s := s + i; i := i + 1 end");
    assert_contains(optimize("delete-loops,const-prop", text), "par, 4950, V");
}

static const char *with_invariant_test(const char *condition)
{
    return arena_printf(test_arena(),
                        "program p; var i, n, s : integer; quiet : boolean; begin"
                        " quiet := readBoolean(); n := readInteger(); i := 0; s := 7;"
                        " while %s do begin if quiet then s := s - 3 else writeInteger(i);"
                        " i := i + 1 end; writeInteger(s) end.",
                        condition);
}

TEST(a_loop_that_only_counts_once_it_is_unswitched_goes)
{
    assert_contains(optimize_with("-O3", with_invariant_test("i < 100")), "-293");
}

TEST_ROWS(an_unswitched_loop_ends_with_the_same_values, 4)
{
    static const char *const inputs[] = {"true 40", "true 0", "true -5", "false 3"};
    assert_same_behaviour("-O3", with_invariant_test("i <= n"), inputs[row]);
}

TEST(the_copy_for_the_endless_case_is_not_copied_again)
{
    const char *text = in_procedure("while i <= n do begin s := s + 1; i := i + 1 end");
    ck_assert_str_eq(optimize_with("-O2 --passes=delete-loops,delete-loops", text),
                     optimize_with("-O2 --passes=delete-loops", text));
}
