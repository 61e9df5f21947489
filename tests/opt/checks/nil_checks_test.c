/* nil-checks. */
#include "tests/unit/quads.h"

static const struct {
    int checks_left;
    const char *quadruples;
} cases[] = {
    {1, "2: check-nil, p, -, -\n"},
    {1, "2: check-nil, p, -, -\n3: check-nil, p, -, -\n"},
    {0, "2: check-nil, v, -, -\n"},
    {0, "2: new, 1, -, p\n3: array, p, 0, $1\n4: check-nil, $1, -, -\n"},
    {0, "2: =, p, nil, 9\n3: check-nil, p, -, -\n"},
    {1, "2: <>, p, nil, 9\n3: check-nil, p, -, -\n"},
    {0, "2: <>, p, nil, 4\n3: new, 1, -, p\n4: check-nil, p, -, -\n"},
    {1, "2: =, p, nil, 9\n3: check-nil, p, -, -\n4: :=, [p], -, p\n5: jump, -, -, 3\n"},
    {0, "2: =, p, nil, 9\n3: check-nil, p, -, -\n4: :=, [p], -, p\n5: <>, p, nil, 3\n"},
};

TEST_ROWS(a_check_goes_exactly_when_the_pointer_cannot_be_nil, COUNT_OF(cases))
{
    const char *text = arena_printf(test_arena(),
                                    "; procedure f(p: pointer, var v: pointer)\n"
                                    "1: unit, f, -, -\n%s9: endu, f, -, -\n"
                                    "10: unit, main, -, -\n11: endu, main, -, -\n",
                                    cases[row].quadruples);
    ck_assert_int_eq(occurrences(optimize("nil-checks", text), "check-nil"),
                     cases[row].checks_left);
}
