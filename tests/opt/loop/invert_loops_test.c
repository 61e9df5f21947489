/* Tests of invert-loops. */
#include "tests/opt/fixture.h"

static const LoopCase inverted_cases[] = {
    {"while i < n do begin s := s + i; i := i + 1 end", OP_JUMP, 0},
    {"while a[i] < n do i := i + 1", OP_JUMP, 0},
    {"while (i < n) and (a[i] > 0) do begin s := s + i; i := i + 1 end", OP_JUMP, 0},
    {"while (i < n) or (s < d) do begin s := s + i; i := i + 1 end", OP_JUMP, 0},
};

TEST_ROWS(an_inverted_loop_needs_no_jump, COUNT_OF(inverted_cases))
{
    assert_loop_case("--passes=invert-loops,simplify-cfg", inverted_cases[row]);
}

TEST_ROWS(inverting_twice_changes_nothing_more, COUNT_OF(inverted_cases))
{
    const char *text = in_procedure(inverted_cases[row].statements);
    ck_assert_int_eq(occurrences(remarks_of("invert-loops,invert-loops", text), "bottom"), 1);
}

TEST(an_endless_loop_has_no_test_to_copy)
{
    assert_lacks(remarks_of("invert-loops", in_procedure("one: s := s + 1; goto one")), "bottom");
}

TEST(a_long_condition_is_not_copied)
{
    const char *text = in_procedure("while a[i] + a[i + 1] + a[i + 2] + a[i + 3] + a[i + 4] +"
                                    "      a[i + 5] + a[i + 6] + a[i + 7] < n do i := i + 1");
    assert_lacks(remarks_of("invert-loops", text), "bottom");
}

TEST(small_code_copies_only_a_test_that_folds_away)
{
    const char *options = "-Os --passes=invert-loops,simplify-cfg";
    assert_loop_case(options, (LoopCase){"while i < 9 do i := i + d", OP_JUMP, 0});
    assert_loop_case(options, (LoopCase){"while i < n do i := i + d", OP_JUMP, 1});
}
