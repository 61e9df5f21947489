/* bce: which bounds checks go, and which must stay. */
#include "tests/opt/behaviour.h"

/* `a` has n elements, and `t` 100. All else comes from the input. */
static const char *program_with(const char *statements)
{
    return arena_printf(test_arena(),
                        "program p; var a : ^array of integer; t : array [100] of integer;\n"
                        "n, m, i, j, k, u, v : integer; label one, two;\n"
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

#define WITHIN(x, least, most) "if (" x " >= " least ") and (" x " <= " most ") then "
#define BY_2_TO_24 " div 16777216"

/* On its input, n m k, each program fails a check that a slip in the reasoning would remove. */
static const Hazard hazards[] = {
    {"if k <= 255 then writeChar(chr(k))", "1 0 -1"},
    {"if k >= 0 then writeChar(chr(k))", "1 0 256"},
    {"if k >= 0 then i := 9 div k", "1 0 0"},
    {"if k + 1 <> 0 then i := 9 div k", "1 0 0"},
    {"if k <> 1 then i := 9 div k", "1 0 0"},

    /* A fact on a sum is one on its operand only if a constant is added. */
    {WITHIN("k", "0", "50") "if k * 2 > 4 then t[k - 7] := 1", "1 0 3"},
    {WITHIN("k", "0", "50") "if k + m > 4 then t[k - 5] := 1", "1 9 0"},
    /* A fact on one way into a block does not hold in it. */
    {"if k < 150 then if (k < 0) or (k > 99) then t[k - 100] := 1", "1 0 -1"},
    {"if k < 150 then if (k > 99) or (k < 0) then t[k - 100] := 1", "1 0 -1"},

    /* The ranges of loads, characters and selects. */
    {"t[0] := k; j := t[0]; if j < 100 then t[j] := 1", "1 0 -1"},
    {"t[ord(chr(k))] := 1", "1 0 200"},
    {"if m < 100 then begin if k >= 0 then j := m else j := 0; t[j] := 1 end", "1 -5 1"},
    {"if k < 100 then begin if k > m then j := 5 else j := k; t[j] := 1 end", "1 0 -1"},
    {"if k < 100 then begin if k < m then j := k else j := 5; t[j] := 1 end", "1 0 -1"},
    /* A cycle that goes on beyond the end of the one around it. */
    {"one: i := 1; two: t[j] := 1; if k = 5 then goto one; j := j + 60; if j > 0 then goto two",
     "1 0 0"},
    {"one: i := 1; two: t[j] := 1;"
     "if k <> 5 then begin j := j + 60; if j > 0 then goto two; return end; goto one",
     "1 0 0"},

    /* Products, quotients and remainders. */
    {"j := k * 4; if (k >= 0) and (j < 100) then t[j] := 1", "1 0 4611686018427387903"},
    {WITHIN("k", "0", "50") WITHIN("m", "0", "50") "t[k * m] := 1", "1 10 10"},
    {WITHIN("k", "-9", "9") "t[k - k div 2 * 2] := 1", "1 0 -1"},
    {WITHIN("k", "0", "50") WITHIN("m", "-2", "2") "t[k div m] := 1", "1 -1 5"},
    {WITHIN("k", "0", "9") WITHIN("m", "-9", "9") "t[m - k mod m] := 1", "1 -2 1"},
    {WITHIN("k", "-9", "9") "t[k - k mod 3] := 1", "1 0 -4"},
    /* The prover's own numbers must not overflow. */
    {WITHIN("k", "0", "1") WITHIN("m", "0", "99") "begin j := k * " TWO_TO_62
                                                  "; t[m div 4 - j] := 1 end",
     "1 0 1"},
    {"if k >= 0 then t[k" BY_2_TO_24 BY_2_TO_24 BY_2_TO_24 BY_2_TO_24 BY_2_TO_24 " - 256] := 1",
     "1 0 0"},
    {"if k >= 0 then t[k div " TWO_TO_62 " div " TWO_TO_62 " - 16] := 1", "1 0 0"},

    {"m := ord(chr(m)); k := ord(chr(k)); i := ord(chr(k)); j := ord(chr(k));"
     "u := ord(chr(k)); v := ord(chr(k));"
     "n := k - m + i + j + u + v; if n < 100 then t[n] := 1",
     "1 1 0"},

    /* Induction may assume only the goal itself: not that of another variable, nor a part. */
    {"while j < 100 do begin t[j] := 1; j := i; i := i - 1 end", "1 0 0"},
    {WITHIN("k", "0", "9") "while (j > -50) and (j < 50) do begin t[j + k] := 1; j := j - k end",
     "1 0 3"},
};

TEST_ROWS(no_error_is_lost, COUNT_OF(hazards))
{
    assert_same_behaviour("--passes=copy-prop,if-convert,bce", program_with(hazards[row].code),
                          hazards[row].input);
}

/* A value moves along a chain of variables. In one of the two orders that takes a sweep of the
 * analysis for each, and it gives up first. */
TEST_ROWS(a_loop_whose_ranges_do_not_settle_keeps_its_check, 2)
{
    enum {
        CHAIN = 30
    };
    Text names = {0}, moves = {0};
    for (int i = 0; i < CHAIN; i++) {
        text_printf(&names, "x%d, ", row == 0 ? i : CHAIN - 1 - i);
        text_printf(&moves, "x%d := x%d; ", i, i + 1);
    }
    assert_same_behaviour("--passes=copy-prop,bce",
                          arena_printf(test_arena(),
                                       "program p; var %s x%d, i : integer; t : array [9] of char;"
                                       "begin while i < 99 do begin %s x%d := 9; i := i + 1 end;"
                                       "t[x0] := 'a' end.",
                                       keep_text(&names), CHAIN, keep_text(&moves), CHAIN),
                          "");
}
