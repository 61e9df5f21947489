/* The fast paths of `div` and `mod`, on both sides of each of their tests. */
#include "tests/opt/behaviour.h"

/* Each line of the input has a start for s, a t and a divisor m. The statement then runs three
 * times, in a nest that starts afresh, so that no earlier line has closed the fast path. */
static const char *program_around(const char *statement)
{
    return arena_printf(
        test_arena(),
        "program p; var lines, times : integer;\n"
        "procedure run(s, t, m : integer); var i : integer; begin\n"
        "  while i < times do begin %s; writeInteger(s); writeChar(' ');\n"
        "    i := i + 1 end end;\n"
        "begin times := readInteger(); lines := readInteger();\n"
        "  while lines > 0 do begin run(readInteger(), readInteger(), readInteger());\n"
        "    lines := lines - 1 end end.\n",
        statement);
}

static const char *const edges[] = {
    "0",
    "1",
    "-1",
    "6",
    "-8",
    "1000000006",
    "1000000007",
    "2147483646",
    "2147483647",
    "2147483648",
    "-2147483648",
    "-2147483649",
    "4294967295",
    "4294967296",
    "34359738367",
    "-34359738367",
    "1317624576693539401",
    "4611686018427387903",
    TWO_TO_62,
    "6917529027641081859",
    "9223372036854775799",
    "9223372036854775806",
    GREATEST,
    LEAST,
};

static const char *const divisors[] = {"7",          "1",          "2",       "-1",     "-7",
                                       "1000000007", "4294967296", TWO_TO_62, GREATEST, LEAST};

static const char *all_pairs(int divisor_count)
{
    Text text = {0};
    text_printf(&text, "3 %d\n", COUNT_OF(edges) * COUNT_OF(edges) * divisor_count);
    for (int i = 0; i < COUNT_OF(edges); i++)
        for (int j = 0; j < COUNT_OF(edges); j++)
            for (int k = 0; k < divisor_count; k++)
                text_printf(&text, "%s %s %s\n", edges[i], edges[j], divisors[k]);
    const char *input = arena_printf(test_arena(), "%s", text.bytes);
    text_free(&text);
    return input;
}

#define OPTIONS "-O2 -fno-inline -fno-ipa-prop"
#define DIRECT "give the next remainder directly"
#define FOLDED "adding two halves"
#define SPLIT "is reduced by itself"
#define RECIPROCAL "the divisor's reciprocal"
#define SHORT "takes a single product"

static const struct {
    const char *statement, *remark;
} rows[] = {
    {"s := (s + t) mod m", "a test spares the division"},
    {"s := (s + t) mod 1000000007", "a test spares the division"},
    {"s := (s + t * (i + 1)) mod m", SPLIT},
    {"s := (s + t) mod 7", SPLIT},
    {"s := (3 - t * (i + 1) + s) mod 1000000007", SPLIT},
    {"s := s * 48271 mod 2147483647", FOLDED},
    {"s := (s * 3 + 1) mod 8191", FOLDED},
    {"s := s * 48271 mod 2147483629", DIRECT},
    {"s := (s * 2147483646 + t) mod 2147483647", DIRECT},
    {"s := (s * 31 - t + i) mod 1000000007", DIRECT},
    {"s := (s * 2147483647 - 5) mod 7", DIRECT},
    {"s := (s * 8589934593 + t) mod 1000000007", RECIPROCAL},
    {"s := (s * 31 + t) mod 1000000000039", RECIPROCAL},
    {"s := (t - s * 31) mod 1000000007", RECIPROCAL},
    {"s := (s * s + t) mod 7", RECIPROCAL},
    {"s := (s * s + t) mod m", RECIPROCAL},
    {"s := (s + t) div m", RECIPROCAL},
    {"t := s mod m + t; s := s div m + t", RECIPROCAL},
    {"s := (s + t + i) div 7", "a comparison mostly does"},
    {"s := (s + t) div 10", SHORT},
    {"s := (s + t) div 7", SHORT},
    {"s := (s + t) div 1000000000", SHORT},
};

TEST_ROWS(a_fast_path_gives_what_the_division_does, COUNT_OF(rows))
{
    const char *statement = rows[row].statement;
    bool is_variable = strstr(statement, "mod m") || strstr(statement, "div m");
    assert_same_behaviour(OPTIONS, program_around(statement),
                          all_pairs(is_variable ? COUNT_OF(divisors) : 1));
    assert_contains(shell("pclc -w " OPTIONS " --remarks p.pcl").err, rows[row].remark);
    shell_output("./a.out < input > fast && pclc run -w --interpret p.pcl < input | cmp - fast");
}

TEST(the_test_of_a_quotient_looks_at_the_dividend)
{
    const char *text = program_around(
        "if s div 7 > 0 then writeChar('+'); "
        "if s div 7 <> 0 then writeChar('*'); "
        "if s div 7 > 1 then writeChar('1'); if s div 7 < 0 then writeChar('<'); "
        "if s div (-7) > 0 then writeChar('-'); if m <> 0 then if s div m > 0 then writeChar('m'); "
        "if t >= 0 then if t div 6 = 0 then writeChar('0')");
    assert_same_behaviour(OPTIONS, text, all_pairs(1));
    ck_assert_int_eq(occurrences(shell("pclc -w " OPTIONS " --remarks -i p.pcl").err, "x >= d"), 2);
}

TEST(a_reciprocal_of_zero_is_no_error_until_the_program_divides)
{
    assert_same_behaviour(OPTIONS, program_around("if t + i > 5 then s := s * s mod m"),
                          "3 2  5 0 0  5 4 0");
}

/* The ranges make the divisor 0 only after the division's fast path has been planned. */
TEST(a_divisor_may_turn_out_to_be_a_constant)
{
    const char *program =
        "program p; var i, n, s, m : integer;\n"
        "begin n := readInteger(); s := readInteger(); m := n mod 4 div 9;\n"
        "  while i < n do begin if s > i then s := s * s mod m + s div m; i := i + 1 end;\n"
        "  writeInteger(s) end.";
    assert_same_behaviour(OPTIONS, program, "5 0");
    assert_same_behaviour("--passes=copy-prop,algebra -O2", program, "5 3");
}

TEST(small_code_has_no_fast_path)
{
    write_test_file("p.pcl", program_around("s := (s * s + t) mod m"));
    assert_lacks(shell("pclc -w -Os --remarks -i p.pcl").err, RECIPROCAL);
}

TEST(a_dividend_that_a_loop_hands_on_tries_32_bits)
{
    skip_without_x86();
    write_test_file("p.pcl", program_around("if t <> 0 then begin m := s mod t; writeInteger(s div "
                                            "t); s := t; t := m end"));
    write_test_file("input", all_pairs(1));
    assert_contains(shell_output("pclc -w " OPTIONS " -f p.pcl"), "\tdiv\t");
    shell_output("pclc run -w " OPTIONS " p.pcl < input > fast && "
                 "pclc run -w --interpret p.pcl < input | cmp - fast");
}

TEST(updating_each_element_in_turn_is_no_recurrence)
{
    write_test_file("p.pcl", "program p; var row : array [99] of integer; j : integer;\n"
                             "begin j := readInteger(); row[0] := j; while j > 0 do begin\n"
                             "  row[j] := (row[j] + row[j - 1]) mod 10007; j := j - 1 end;\n"
                             "writeInteger(row[1]) end.");
    assert_lacks(shell("pclc -w -O2 --remarks -i p.pcl").err, SPLIT);
}
