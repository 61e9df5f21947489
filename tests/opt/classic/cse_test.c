/* Common subexpressions within a block. */
#include "tests/opt/cases.h"

static const Case cases[] = {
    {"result := (a * b + 1) * (b * a - 1)", "*, ", 2},
    {"p := a < b; q := b > a; writeBoolean(p); writeBoolean(q)", "set", 1},
    {"result := t[a] + t[a]", "check-bounds", 1},
    {"result := a div b + a div b", "div, ", 1},
    {"result := (a - b) * (b - a)", ": -, ", 2},
    {"p := a < b; q := b < a; writeBoolean(p); writeBoolean(q)", "set", 2},
    {"i := a * b; a := c; result := i + a * b", "*, ", 2},
    {"i := t[a]; t[b] := 0; result := i + t[a]", ":=, [", 2},
    {"i := a * b; if p then result := i + a * b", "*, ", 2},
};

TEST_ROWS(only_true_repeats_in_a_block_go, COUNT_OF(cases))
{
    assert_case("cse", cases[row]);
}

/* In each, the pass between the two runs starts from an earlier block than that of the products. */
TEST(a_second_run_sees_what_other_passes_have_made_equal)
{
    assert_case("cse,const-prop,cse",
                (Case){"i := 2 + 3; if p then result := a * i + a * 5", "*, ", 1});
    assert_case("cse,load-elim,cse",
                (Case){"t[1] := a; i := t[1]; if p then result := i * b + a * b", "*, ", 1});
}
