/* Tests of strength-reduce. */
#include "tests/opt/fixture.h"

static const LoopCase product_cases[] = {
    {"while i < n do begin s := s + a[i * n + d]; i := i + 1 end", OP_MUL, 0},
    {"while i < n do begin writeInteger(i * 7); i := i + 1 end", OP_MUL, 0},
    {"while i < n do begin writeInteger(i * n); i := i - d end", OP_MUL, 0},
    {"while i < n do begin writeInteger(i * i); i := i + 1 end", OP_MUL, 1},
    {"while i < n do begin writeInteger(i * a[i]); i := i + 1 end", OP_MUL, 1},
    {"while i < n do begin if a[i] > 0 then writeInteger(i * n); i := i + 1 end", OP_MUL, 1},
};

TEST_ROWS(products_of_the_counter_are_stepped, COUNT_OF(product_cases))
{
    assert_loop_case("--passes=strength-reduce,dce", product_cases[row]);
}

TEST(no_pointer_is_added_beside_a_counter_that_must_stay)
{
    const char *text = in_procedure("while i < n do begin s := s + a[i]; i := i + 1 end");
    assert_lacks(remarks_of("strength-reduce", text), "stepped");
}

TEST(one_pointer_serves_neighbouring_elements)
{
    LoopCase stencil = {
        "while i < n do begin j := i * n + d; s := s + a[j - 1] + a[j + 1]; i := i + 1 end", OP_PHI,
        3};
    assert_loop_case("-fno-checks --passes=strength-reduce,dce", stencil);
}

TEST(a_counter_serves_rows_that_keep_pace_with_it)
{
    LoopCase rows = {"while i < n do begin a[d + i] := b[n + i] + i; i := i + 1 end", OP_PHI, 1};
    assert_loop_case("-fno-checks --passes=strength-reduce,dce", rows);
}
