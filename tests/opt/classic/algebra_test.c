/* Algebraic simplification. equivalence_test.c checks the values that the new forms give. */
#include "tests/opt/behaviour.h"
#include "tests/opt/cases.h"

static const Case integers[] = {
    {"result := (a + 1) - 3", "-, a, 2, $$", 1},
    {"result := (a * 1 + 0) * (b div 1)", "*, a, b, $$", 1},
    {"result := 3 * a", "*, a, 3, $$", 1},
    {"result := a * 8", "*, a, 8, $$", 1},
    {"result := a * 3 + a * 4", "*, a, 7, $$", 1},
    {"result := ((a + b) - b) * -(-c)", "*, a, c, $$", 1},
    {"result := a div 7 + a mod (-10)", "mulhi", 2},
    {"result := a div 8", "sar", 2},
    {"if a mod 7 = 0 then result := 1", "mulhi", 0},
    {"result := a mod 7; if result = 0 then result := b", "mulhi", 1},
    {"result := a div a", "check-divisor", 1},
    {"result := a * 2 div 2", "*, a, 2", 1},
};

static const Case with_ranges[] = {
    {"if a >= 0 then result := a mod 8", "and, a, 7, ", 1},
    {"if a >= 0 then result := a div 8", "sar, a, 3, ", 1},
    {"result := ord(ch) div 10", "mulhi", 0},
    {"result := ord(ch) mod 300", "mod", 0},
    {"if (a >= 0) and (a < b) then result := (a + 1) mod b", "mod", 0},
    {"if a < b then result := (a + 1) mod b", "mod", 1},
    {"result := (a + b) mod c", "select", 1},
    {"result := (a - b + 1000003) mod 1000003", "select", 1},
    {"result := (a - b) mod c", "select", 0},
    {"result := (a * 31 + b) mod c", "select", 0},
    {"result := (a + b) mod 10", "select", 0},
    {"if a mod 8 = 0 then result := a div 8", "sar", 1},
    {"if a mod 8 <> 0 then result := a div 8", "sar", 2},
    {"if a mod 4 = 0 then result := a div 8", "sar", 2},
    {"writeInteger(a mod b); result := a div b", "mod", 0},
    {"writeInteger(a div b); result := a mod c", "mod", 1},
    {"if ord(ch) > 255 then writeInteger(1)", "writeInteger", 0},
    {"if abs(a) < 0 then writeInteger(1)", "writeInteger", 1},
};

static const Case conditions[] = {
    {"p := not (a < b); if p then result := 1", ">=, a, b", 1},
    {"p := a < b; if p = true then result := 1", "ifb", 0},
    {"if a mod 4 = 0 then result := 1", "and, a, 3", 1},
    {"if a - b = 0 then result := 1", "=, a, b", 1},
    {"if ord(ch) = 300 then writeInteger(1)", "writeInteger", 0},
    {"if a + 1 > a then result := 1", "+, a, 1", 1},
    {"writeBoolean(not (x < y))", "not", 1},
    {"writeBoolean(x = x)", "x, x", 1},
};

static const Case reals[] = {
    {"writeReal(x / 4.0)", "*, x, 0.25", 1}, {"writeReal(x * 1.0 - 0.0)", "par, x, V", 1},
    {"writeReal(x / 3.0)", "/, x, 3.0", 1},  {"writeReal(x * 0.0)", "*, x, 0.0", 1},
    {"writeReal(x + 0.0)", "+, x, 0.0", 1},  {"writeReal(x - x)", "-, x, x", 1},
    {"writeReal(-(x - y))", "neg", 1},
};

static const Case addresses[] = {
    {"result := t[0]", "array", 0},
    {"result := (@i)^", "check-nil", 0},
};

TEST_ROWS(integer_identities, COUNT_OF(integers))
{
    assert_case("algebra,copy-prop,dce", integers[row]);
}

TEST_ROWS(identities_of_conditions, COUNT_OF(conditions))
{
    assert_case("algebra,copy-prop,dce", conditions[row]);
}

TEST_ROWS(only_exact_identities_of_reals, COUNT_OF(reals))
{
    assert_case("algebra,copy-prop,dce", reals[row]);
}

TEST_ROWS(identities_of_addresses, COUNT_OF(addresses))
{
    assert_case("algebra,copy-prop,dce", addresses[row]);
}

TEST_ROWS(ranges_allow_shorter_forms, COUNT_OF(with_ranges))
{
    assert_case_with("-O2 --passes=algebra,copy-prop,dce", with_ranges[row]);
}

TEST(a_division_stays_where_size_matters)
{
    assert_case_with("-Os --passes=algebra", (Case){"result := a div 7", "div, a, 7", 1});
}

/* The numbers around each multiple of 2^62 take in the least and the greatest multiples of d. */
TEST(tests_of_divisibility_hold_for_extreme_dividends)
{
    static const char *const divisors[] = {"3", "6", "7", "15", "(-5)", "1", GREATEST};
    const char *tests = "";
    for (int i = 0; i < COUNT_OF(divisors); i++)
        tests = arena_printf(test_arena(),
                             "%s writeBoolean(x mod %s = 0); writeBoolean(x mod %s > 0);"
                             "if x mod %s <> 0 then writeChar('n'); writeBoolean(x mod %s = 1);",
                             tests, divisors[i], divisors[i], divisors[i], divisors[i]);
    assert_same_behaviour("--passes=algebra",
                          arena_printf(test_arena(),
                                       "program p; var i, x : integer; begin while i < 160 do begin"
                                       " x := i div 40 * " TWO_TO_62
                                       " + i mod 40 - 20; %s i := i + 1 end end.",
                                       tests),
                          "");
}
