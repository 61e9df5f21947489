/* Tests of peel-loops. */
#include "tests/opt/loop/fixture.h"

static const LoopCase peel_cases[] = {
    {"while i < 4 do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 0},
    {"while i <= 3 do begin if a[i] = d then goto out; i := i + 1 end", OP_LOAD, 0},
    {"while i < 2 do begin j := 0; while j < 2 do begin s := s + m[i][j]; j := j + 1 end; i := i + "
     "1 end",
     OP_LOAD, 0},
    {"while i < n do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    {"while i < 90 do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    /* The counter wraps around, so the loop is longer than it looks. */
    {"i := 9223372036854775805; while i <= 9223372036854775807 do begin s := s + a[0]; i := i + 1 "
     "end",
     OP_LOAD, 1},
};

TEST_ROWS(only_small_known_counts_are_peeled, COUNT_OF(peel_cases))
{
    assert_loop_case("--passes=peel-loops", peel_cases[row]);
}

TEST(each_iteration_is_written_out_once)
{
    const char *text = in_procedure("i := 7; while i > 0 do begin s := s * n; i := i - 3 end");
    ck_assert_int_eq(occurrences(optimize("peel-loops", text), ": *,"), 3);
}
