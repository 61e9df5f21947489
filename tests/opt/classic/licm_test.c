/* Tests of licm. */
#include "tests/opt/fixture.h"

static const LoopCase moved_cases[] = {
    {"while i < n do begin s := s + n * d; i := i + 1 end", OP_MUL, 0},
    {"while i < n do begin s := s + n div d; i := i + 1 end", OP_DIV, 0},
    {"while i < n do begin s := s + a[d]; i := i + 1 end", OP_LOAD, 0},
    {"while i < n do begin g[0] := i; s := s + a[d]; i := i + 1 end", OP_CHECK_BOUNDS, 0},
    {"while i < n do begin if i > d then s := s + total; i := i + 1 end", OP_LOAD, 0},
    {"while i < n do begin one: s := s + n * d; j := j + 1; if j < 9 then goto one; i := i + 1 end",
     OP_MUL, 0},
};

TEST_ROWS(invariant_code_leaves_the_loop, COUNT_OF(moved_cases))
{
    assert_loop_case("--passes=invert-loops,licm", moved_cases[row]);
}

static const LoopCase kept_cases[] = {
    /* The division may never be reached, or be reached after something that shows. */
    {"while i < n do begin if i > 5 then s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin writeInteger(i); s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin s := a[i] + n div d; i := i + 1 end", OP_CHECK_DIVISOR, 1},
    {"while i < n do begin if s > 9 then goto out; s := s + n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin while s <> 0 do s := s + 2; s := n div d; i := i + 1 end", OP_DIV, 1},
    {"while i < n do begin if i = s then goto two; one: s := s + 2; two: if s <> 0 then goto one; "
     "s := n div d; i := i + 1 end",
     OP_DIV, 1},
    /* The store may change what is loaded. */
    {"while i < n do begin s := s + a[d]; b[i] := s; i := i + 1 end", OP_LOAD, 1},
    /* It would take a register, for little or nothing. */
    {"while i < n do begin if i > 5 then if s > 5 then s := n * d; i := i + 1 end", OP_MUL, 1},
    {"while i < n do begin g[3] := i; i := i + 1 end", OP_ARRAY, 1},
};

TEST_ROWS(what_may_fault_or_change_stays, COUNT_OF(kept_cases))
{
    assert_loop_case("--passes=invert-loops,licm", kept_cases[row]);
}

TEST(a_check_overtakes_that_of_a_counter_but_no_other)
{
    const char *options = "-O2 --passes=invert-loops,licm";
    assert_loop_case(
        options, (LoopCase){"while i < n do begin s := a[i] + n div d; i := i + 1 end", OP_DIV, 0});
    assert_loop_case(
        options, (LoopCase){"while i < n do begin s := a[s] + n div d; i := i + 1 end", OP_DIV, 1});
}

TEST(the_pivot_of_quicksort_has_its_address_computed_once)
{
    const char *partition = "while i < j + n do begin"
                            "  while a[i] < a[(d + n) div 2] do i := i + 1;"
                            "  a[i] := j; j := j - 1 end";
    assert_loop_case("--passes=copy-prop,invert-loops,licm", (LoopCase){partition, OP_DIV, 0});
}
