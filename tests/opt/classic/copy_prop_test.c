/* Copy propagation. */
#include "tests/opt/cases.h"

static const Case cases[] = {
    {"i := a; j := i; result := j * b", "*, a, b, $$", 1},
    {"i := a; while b > 0 do begin j := i; i := j; b := b - i end", "-, b, a, b", 1},
    {"i := a; a := a + 1; result := i * a", "*, a, a,", 0},
    {"if p then i := a else i := b; result := i * a", "*, a, a", 0},
};

TEST_ROWS(copies_give_way_to_their_originals, COUNT_OF(cases))
{
    assert_case("copy-prop", cases[row]);
}

TEST(a_temporary_takes_the_name_of_its_copy)
{
    const char *after = optimize("copy-prop", "; function f(n: integer): integer\n"
                                              "1: unit, f, -, -\n"
                                              "2: :=, 0, -, i\n"
                                              "3: +, i, 1, $1\n"
                                              "4: :=, $1, -, i\n"
                                              "5: <, i, n, 3\n"
                                              "6: *, i, n, $$\n"
                                              "7: endu, f, -, -\n"
                                              "8: unit, main, -, -\n"
                                              "9: endu, main, -, -\n");
    assert_contains(after, "+, i, 1, i\n");
    assert_lacks(after, "$1");
}
