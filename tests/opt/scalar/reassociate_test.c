/* Reassociation. */
#include "tests/opt/cases.h"

static const Case cases[] = {
    {"result := (a + 1) + (b + 2)", ", 3, $$", 1},
    {"result := (a * 2) * (b * 3)", ", 6, $$", 1},
    {"result := (a + b) - (c + a)", "-, b, c, $$", 1},
    {"while j < b do begin t[a * b + j + 1] := 0; j := j + 2 end", "+, $1, 1, $2", 1},
    {"while j < b do begin writeInteger(a + j + c); j := j + 1 end", "+, a, c, ", 1},
    {"while j < b do begin i := i + t[j] + u[j]; j := j + 1 end; result := i", ", i, i\n", 1},
    {"writeReal((x + 1.0) + (y + 2.0))", "+, ", 3},
    {"i := a + 1; writeInteger(i); result := i + (b + 2)", "+, a, 1", 1},
};

TEST_ROWS(terms_are_regrouped_where_that_helps, COUNT_OF(cases))
{
    assert_case("reassociate,copy-prop", cases[row]);
}

TEST(reals_are_regrouped_only_on_request)
{
    assert_case_with("-Ofast --passes=reassociate",
                     (Case){"writeReal((x + 1.0) + (y + 2.0))", ", 3.0, ", 1});
}
