/* Common subexpressions across blocks. */
#include "tests/opt/cases.h"

static const Case cases[] = {
    {"i := a * b; if p then result := i + b * a", "*, ", 1},
    {"i := t[a]; while b > 0 do b := b - t[a]", "check-bounds", 1},
    {"if p then i := a div b else i := a div b + 1; result := i + a div b", "div, ", 2},
    {"if p then i := t[a] else i := t[a] + 1; result := i + t[a]", "check-bounds", 2},
    {"if p then begin i := a * c; j := a end else begin i := b * c; j := b end;"
     "result := i + j * c",
     "*, ", 2},
    {"if p then writeInteger(a * b) else writeInteger(a * b + 1)", "*, ", 2},
    {"if p then i := t[a]; result := i + t[a]", "check-bounds", 2},
    {"if p then goto two; one: i := i + a * b; two: i := i + a * b; if i < c then goto one", "*, ",
     2},
};

TEST_ROWS(redundancies_across_blocks, COUNT_OF(cases))
{
    assert_case("gcse", cases[row]);
}

TEST(a_partial_redundancy_moves_to_the_path_that_lacks_it)
{
    assert_contains(remarks_of("gcse", program_around("if p then i := a * b; result := i + a * b")),
                    "all but one path");
}

TEST(a_division_never_moves_above_its_check)
{
    assert_lacks(remarks_of("gcse", program_around("if p then i := a div b; result := a div b")),
                 "path");
}
