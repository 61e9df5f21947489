/* Tests of unroll-loops. */
#include "tests/opt/fixture.h"

static const LoopCase unroll_cases[] = {
    /* Four copies, and the remainder. */
    {"while i < n do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 5},
    {"while i >= d do begin s := s + a[i]; i := i - 2 end", OP_LOAD, 5},
    /* No count, a short one, or a slow body. */
    {"while s < n do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    {"while i < 5 do begin s := s + a[i]; i := i + 1 end", OP_LOAD, 1},
    {"while i < n do begin s := s + a[i] div d; i := i + 1 end", OP_LOAD, 1},
    {"while i < n do begin writeInteger(a[i]); i := i + 1 end", OP_LOAD, 1},
};

TEST_ROWS(only_small_counted_loops_are_unrolled, COUNT_OF(unroll_cases))
{
    assert_loop_case("--passes=invert-loops,unroll-loops", unroll_cases[row]);
}

TEST(a_search_is_not_unrolled)
{
    LoopCase search = {"while (i < n) and (a[i] <> d) do i := i + 1; s := i", OP_LOAD, 1};
    assert_loop_case("-fno-checks --passes=unroll-loops", search);
}
