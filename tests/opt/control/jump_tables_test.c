/* Jump tables. */
#include "tests/opt/behaviour.h"
#include "tests/opt/cases.h"

#define CHAIN(subject, k1, k2, k3, k4)                                                          \
    "if " subject " = " k1 " then result := 5 else if " subject " = " k2                        \
    " then result := 6 else if " subject " = " k3 " then result := 7 else if " subject " = " k4 \
    " then result := b"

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

#define CHOICE(first, second, third, fourth, otherwise)          \
    "if k = low + 5 then " first " else if k = low then " second \
    " else if k = low + 2 then " third " else if k = low + 1 then " fourth otherwise
#define NUMBERS(a, b, c, d) CHOICE("v := " a, "v := " b, "v := " c, "v := " d, " else v := 7")

static const struct {
    const char *statement;
    bool is_lookup;
} choices[] = {
    {NUMBERS("31", "28", "30", "0"), true},
    {NUMBERS("-1", "254", "255", "1000"), true},
    {NUMBERS("65535", "0", "256", "8"), true},
    {CHOICE("c := 'a'", "c := '~'", "c := '\\0'", "c := '\\\"'", " else c := 'z'"), true},
    {"c := 'y';" CHOICE("v := 1", "begin v := 2; c := 'n' end", "v := 3", "v := 4", " else v := 5"),
     true},
    {"w := w + k; if k > low + 6 then w := 0 else " NUMBERS("1", "2", "3", "4"), true},
    /* Too wide for two bytes, or no constant that bytes can hold. */
    {NUMBERS("65536", "0", "256", "8"), false},
    {NUMBERS(GREATEST, "-" GREATEST, "1", "2"), false},
    {NUMBERS("1", "2", "i", "4"), false},
    {CHOICE("v := 1", "v := 2", "v := 3", "v := 4", ""), false},
    {CHOICE("x := 1.0e-320", "x := 0.0", "x := 2.0e-320", "x := 0.0", " else x := 0.0"), false},
    /* A case does more, or three variables are chosen. */
    {CHOICE("v := 1", "begin v := 2; writeChar('!') end", "v := 3", "v := 4", " else v := 5"),
     false},
    {"v := 0; w := 0; c := 'c';" CHOICE("v := 1", "w := 2", "c := 'd'", "v := 4", ""), false},
};

/* With the second `low`, the keys lie at the end of the integers and k wraps around. */
TEST_ROWS(a_choice_among_constants_becomes_a_look_up, 2 * COUNT_OF(choices))
{
    const char *text = arena_printf(
        test_arena(),
        "program p; var low, i, k, v, w : integer; c : char; x : real; begin low := %s;\n"
        "while i < 12 do begin k := low + i - 3; %s;\n"
        "writeInteger(v); writeInteger(w); writeChar(c); writeBoolean(x > 0); i := i + 1 end end.",
        row % 2 ? GREATEST " - 5" : "-1", choices[row / 2].statement);
    const char *passes = "--passes=copy-prop,const-prop,dce,simplify-cfg,jump-tables";
    assert_same_behaviour(passes, text, "");
    const char *remarks = shell("pclc -w %s --remarks -i p.pcl", passes).err;
    ck_assert_int_eq(occurrences(remarks, "look-up"), choices[row / 2].is_lookup);
}
