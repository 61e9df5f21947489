/* Tree-height reduction. */
#include "tests/opt/scalar/cases.h"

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
