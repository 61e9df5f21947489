/* Tree-height reduction. */
#include "tests/opt/cases.h"

static const Case cases[] = {
    {"result := a + b + c + d", "+, c, d", 1},
    {"result := a - b - c - d", "+, c, d", 1},
    {"result := a * b * c * d", "*, c, d", 1},
    {"result := a + b + c", "+, a, b", 1},
    {"writeReal(x + y + x + y)", "+, x, y", 1},
    {"while j < b do begin i := i + t[j] + u[j] + j + t[0]; j := j + 1 end; result := i", "+, i, $",
     1},
};

TEST_ROWS(long_chains_become_trees, COUNT_OF(cases))
{
    assert_case("balance", cases[row]);
}

TEST(the_carried_term_goes_in_last)
{
    assert_case("copy-prop,balance",
                (Case){"while j < b do begin i := t[j] + u[j] + i + j + t[0]; j := j + 1 end;"
                       "writeInteger(i)",
                       "+, i, $", 1});
}

static const char *remarks_on_loop(const char *body)
{
    const char *statements =
        arena_printf(test_arena(), "while a > 0 do begin %s; a := a - 1 end; result := i", body);
    return remarks_of("copy-prop,simplify-cfg,if-convert,balance", program_around(statements));
}

TEST(a_carried_minimum_goes_in_last)
{
    assert_contains(remarks_on_loop("j := t[a]; k := u[a]; i := i + 1;"
                                    "if j < i then i := j; if i > k then i := k"),
                    "[balance]");
}

TEST(a_minimum_and_a_maximum_keep_their_order)
{
    const char *remarks = remarks_on_loop("j := t[a]; k := u[a]; i := i + 1;"
                                          "if j < i then i := j; if i < k then i := k");
    ck_assert_int_eq(occurrences(remarks, "selects take"), 2);
    assert_lacks(remarks, "[balance]");
}
