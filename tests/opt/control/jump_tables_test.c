/* Jump tables. */
#include "tests/opt/cases.h"

#define CHAIN(subject, k1, k2, k3, k4)                                                          \
    "if " subject " = " k1 " then result := 5 else if " subject " = " k2                        \
    " then result := 6 else if " subject " = " k3 " then result := 7 else if " subject " = " k4 \
    " then result := 8"

static const Case cases[] = {
    {CHAIN("a", "1", "2", "3", "5"), "switch", 1},
    {CHAIN("ch", "'d'", "'a'", "'c'", "'b'"), "switch", 1},
    {"if (a = 10) or (a = 11) or (a = 13) or (14 = a) then writeInteger(a)", "shr, 27, ", 1},
    {"if (a = 10) or (a = 11) or (a = 74) then writeInteger(a)", "shr", 0},
    {CHAIN("a", "1", "2", "3", "5000"), "switch", 0},
    {CHAIN("a", "1", "2", "2", "3"), "switch", 0},
    {CHAIN("x", "1.0", "2.0", "3.0", "4.0"), "switch", 0},
    {CHAIN("readInteger()", "1", "2", "3", "4"), "switch", 0},
    {CHAIN("a", "1", "2", "3", "4") " else " CHAIN("a", "901", "902", "903", "904"), "switch", 2},
};

TEST_ROWS(dense_chains_on_one_value_become_tables, COUNT_OF(cases))
{
    assert_case("simplify-cfg,jump-tables", cases[row]);
}
