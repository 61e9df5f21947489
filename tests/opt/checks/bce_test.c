/* bce: which bounds checks go, and which must stay. */
#include "tests/unit/quads.h"

/* `a` has n elements, and `t` 100. All else comes from the input. */
static const char *program_with(const char *statements)
{
    return arena_printf(test_arena(),
                        "program p; var a : ^array of integer; t : array [100] of integer;\n"
                        "n, m, i, j, k : integer;\n"
                        "begin n := readInteger(); m := readInteger(); k := readInteger();\n"
                        "new [n] a; %s end.",
                        statements);
}

static const struct {
    int checks_left;
    const char *statements;
} cases[] = {
    {0, "while i < n do begin a^[i] := i; i := i + 1 end"},
    {1, "while i <= n do begin a^[i] := i; i := i + 1 end"},
    {1, "while i < m do begin a^[i] := i; i := i + 1 end"},
    {0, "if m <= n then while i < m do begin a^[i] := i; i := i + 1 end"},
    {0, "i := n - 1; while i >= 0 do begin a^[i] := i; i := i - 1 end"},
    {1, "i := n; while i >= 0 do begin a^[i] := i; i := i - 1 end"},
    {0, "i := 1; while i < n - 1 do begin a^[i] := a^[i - 1] + a^[i + 1]; i := i + 1 end"},
    {1, "while i < n - 1 do begin a^[i] := a^[i - 1] + a^[i + 1]; i := i + 1 end"},
    {0, "while i + 1 < n do begin a^[i] := a^[i + 1]; i := i + 2 end"},
    {0, "while i < n do begin a^[n - 1 - i] := i; i := i + 1 end"},
    {0, "while i < n do begin j := i; while j > 0 do begin a^[j] := a^[j - 1]; j := j - 1 end;"
        "i := i + 1 end"},
    {0, "while i < 10 do begin j := 0; while j < 10 do begin t[10 * i + j] := 1; j := j + 1 end;"
        "i := i + 1 end"},
    {1, "while i < 10 do begin j := 0; while j <= 10 do begin t[10 * i + j] := 1; j := j + 1 end;"
        "i := i + 1 end"},
    {0, "j := n - 1; while i <= j do begin m := (i + j) div 2;"
        "if a^[m] < k then i := m + 1 else j := m - 1 end"},
    {0, "if k >= 0 then a^[k mod n] := 1"},
    {1, "a^[k mod n] := 1"},
    {1, "t[abs(k) mod 100] := 1"}, /* the least integer is its own abs */
    {1, "a^[k] := 1; a^[k div 2] := 1"},
    {1, "if (k >= 0) and (k + 1 < n) then a^[k] := 1"},     /* k + 1 may wrap */
    {1, "while i < n do begin a^[i] := i; i := i + k end"}, /* the step may be negative */
    {1, "if k > 0 then while i < n do begin a^[i] := i; i := i + k end"}, /* or wrap */
    {1, "while i <= m - 1 do begin if m <= n then a^[i] := i; i := i + 1 end"},
};

TEST_ROWS(a_check_goes_exactly_when_it_cannot_fail, COUNT_OF(cases))
{
    const char *after = optimize("bce", program_with(cases[row].statements));
    ck_assert_msg(occurrences(after, "check-bounds") == cases[row].checks_left, "%s\n%.3000s",
                  cases[row].statements, after);
}

TEST(other_checks_on_integers_go_too)
{
    const char *after = optimize(
        "bce", program_with("if m <> 0 then writeInteger(k div m); writeChar(chr(n mod 256));"
                            "new [n] a; writeInteger(m div k)"));
    ck_assert_int_eq(occurrences(after, "check-divisor"), 1);
    ck_assert_int_eq(occurrences(after, "check-size"), 1);
    assert_lacks(after, "check-char");
}

TEST(a_length_is_known_not_to_have_wrapped)
{
    const char *after = optimize("bce", "; procedure f(n: integer, i: integer)\n"
                                        "1: unit, f, -, -\n"
                                        "2: <, i, 0, 6\n"
                                        "3: >, i, n, 6\n"
                                        "4: +, n, 1, length\n"
                                        "5: check-bounds, i, length, -\n"
                                        "6: endu, f, -, -\n"
                                        "7: unit, p, -, -\n"
                                        "8: endu, p, -, -\n");
    assert_lacks(after, "check-bounds");
}

TEST(a_kept_check_says_why)
{
    const char *remarks = remarks_of("bce", program_with("if k < n then a^[k] := 1; a^[m] := 1"));
    assert_contains(remarks,
                    "test.pcl:4:28: remark: missed: check kept: the index may be negative");
    assert_contains(remarks, "not known to stay below the length");
}

TEST(verify_keeps_a_removed_check_as_an_assertion)
{
    assert_contains(optimize_with("--passes=bce --verify", program_with("a^[0] := 1")),
                    "check-bounds.bce, 0,");
}
