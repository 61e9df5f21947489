/* Tests of unswitch-loops. */
#include "tests/opt/fixture.h"

static const LoopCase unswitch_cases[] = {
    /* Two loops, each with its exit test alone. */
    {"while i < n do begin if d > 0 then s := s + i else s := s - i; i := i + 1 end", OP_BRANCH, 2},
    {"while i < n do begin if x < 1.0 then s := s + i; if x < 1.0 then s := s * 2; i := i + 1 end",
     OP_BRANCH, 2},
    /* One loop, as before. */
    {"while i < n do begin if s > 0 then s := i; s := s * i; i := i + 1 end", OP_MUL, 1},
    {"while i < n do begin if total > 0 then total := i; s := s * i; i := i + 1 end", OP_MUL, 1},
};

TEST_ROWS(only_an_invariant_test_leaves_the_loop, COUNT_OF(unswitch_cases))
{
    assert_loop_case("--passes=unswitch-loops", unswitch_cases[row]);
}

TEST(each_outcome_gets_a_loop)
{
    const char *loop = "while i < n do begin if d > 0 then s := s + i; i := i + 1 end";
    ck_assert_int_eq(loops_of(procedure_after("--passes=unswitch-loops", loop)).count, 2);
}
