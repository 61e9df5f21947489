/* version-loops: the checks that still run, and that the first error stays the same. */
#include "tests/opt/behaviour.h"

#include <stdlib.h>

/* The loop runs i from `first` to `last`, on an array of n elements. */
static void write_program(const char *loop)
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var a : ^array of integer;\n"
                                          "n, first, last, w, i : integer;\n"
                                          "begin n := readInteger(); first := readInteger();\n"
                                          "last := readInteger(); w := readInteger();\n"
                                          "new [n] a; i := first; %s end.",
                                          loop));
}

#define UP(body) "while i <= last do begin " body "; i := i + 1 end"
#define DOWN(body) "while i >= last do begin " body "; i := i - 1 end"
#define SHOW(index) "writeInteger(a^[" index "])"

static const struct {
    const char *loop;
    const char *fitting; /* an input on which every index is right, and the extreme ones are used */
} cases[] = {
    {UP(SHOW("i")), "10 0 9 0"},
    {DOWN(SHOW("i")), "10 9 0 0"},
    {UP(SHOW("i - 1") ";" SHOW("i + 2")), "10 1 7 0"},
    {UP(SHOW("3 * i")), "10 0 3 0"},
    {UP(SHOW("i * w")), "10 0 3 3"},
    {DOWN(SHOW("i * w")), "10 3 0 3"},
    {UP(SHOW("w - i")), "10 0 9 9"},
    {UP("if i >= w then " SHOW("i - w")), "7 0 9 3"},
    {DOWN("if i < w then " SHOW("i + 1")), "5 9 -1 4"},
    {UP("if i <> last then " SHOW("i + 1")), "10 -1 9 0"},
    {UP(SHOW("i") "; if i > 0 then " SHOW("i - 1")), "10 0 9 0"},
    {"while (a^[i] = 0) and (i < last) do begin " SHOW("i + 1") "; i := i + 1 end", "10 0 9 0"},
    {UP("if i > 2 then " SHOW("w")), "10 0 9 9"},
    {"while i <= last do begin " SHOW("i") "; i := i + 1 + w end", "10 0 9 2"},
    {"while i < last do begin i := i + w; " SHOW("i - w + 1") " end", "11 0 10 3"},
    {"w := i;" UP("if a^[i] = 0 then begin " SHOW("w") "; w := w + 1 end"), "10 0 9 0"},
    {"w := i - 1;" UP("if a^[i] = 0 then begin w := w + 1;" SHOW("w") " end"), "10 0 9 0"},
};

static const char options[] = "--passes=copy-prop,version-loops --interpret";

TEST_ROWS(no_check_runs_when_the_indexes_fit, COUNT_OF(cases))
{
    write_program(cases[row].loop);
    Outcome run = shell("echo %s | pclc run %s --stats p.pcl", cases[row].fitting, options);
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, "bounds-checks: 0\n");
}

/* Each input number in turn is made one less, one more, or huge. */
TEST_ROWS(output_and_errors_stay_the_same_at_the_edges, COUNT_OF(cases))
{
    static const int64_t changes[] = {-1, 1, INT64_C(1) << 62};
    write_program(cases[row].loop);
    for (int variant = 0; variant < 4 * COUNT_OF(changes); variant++) {
        Text input = {0};
        char *rest = (char *)cases[row].fitting;
        for (int i = 0; i < 4; i++) {
            int64_t change = i == variant % 4 ? changes[variant / 4] : 0;
            bool may_be_huge = i == 3;
            text_printf(&input, "%lld ",
                        strtoll(rest, &rest, 10) + (may_be_huge ? change : MIN(change, 2)));
        }
        const char *numbers = keep_text(&input);
        Outcome plain = shell("echo %s | pclc run --interpret p.pcl", numbers);
        Outcome versioned = shell("echo %s | pclc run %s --verify p.pcl", numbers, options);
        ck_assert_str_eq(versioned.out, plain.out);
        ck_assert_str_eq(versioned.err, plain.err);
    }
}

TEST(an_index_from_memory_gets_no_version)
{
    const char *after = optimize("copy-prop,version-loops",
                                 "program p; var a : array [9] of integer; i : integer;\n"
                                 "begin while i <> 5 do i := a[i] end.");
    ck_assert_int_eq(occurrences(after, "check-bounds"), 1);
}

static const char *remarks_on_row_under_if(const char *before)
{
    return remarks_of("copy-prop,version-loops",
                      arena_printf(test_arena(),
                                   "program p; var t, u : ^array of ^array of integer;\n"
                                   "i, j : integer; begin i := readInteger(); new [9] t; %s;\n"
                                   "while j < 50 do begin if j > i then t^[i]^[j] := 1;\n"
                                   "j := j + 1 end; dispose [] t end.",
                                   before));
}

TEST(a_row_under_an_if_is_looked_up_once_if_its_table_is_alive)
{
    assert_contains(remarks_on_row_under_if(""), "only once");
    assert_lacks(remarks_on_row_under_if("u := t; if i > 99 then dispose [] u"), "only once");
}

TEST(a_table_of_unknown_size_keeps_its_loads)
{
    assert_lacks(remarks_of("copy-prop,version-loops",
                            "program p; var pair : array [2] of ^integer;\n"
                            "procedure f(var t : array of ^integer); var i, last : integer;\n"
                            "begin last := 3;" UP(
                                "if i > 0 then writeBoolean(t[1] = nil)") " end;\n"
                                                                          "begin f(pair) end."),
                 "only once");
}

/* These test at the bottom, so their last iteration runs whole. */
#define REPEAT(body, step) "one: " body "; i := i + " step "; if i <= last then goto one"
/* The step is known only at run time, and j moves with i. */
#define STRIDE(body) "while i <= last do begin " body "; i := i + w; j := j + w end"

/* With a guard that is too weak, each of these loses its error. The input is n first last w. */
static const Hazard hazards[] = {
    /* Checks that no guard covers. */
    {UP("writeChar(chr(w))"), "1 0 3 300"},
    {UP("j := 9 div i"), "1 -2 3 0"},
    {UP("new [5 - i] b; b^[2] := 1"), "1 0 4 0"},
    {"while a^[i] = 0 do i := i + 1", "5 0 0 0"},
    {STRIDE(SHOW("2 * j")), "10 0 9 1"},
    {"while i <> last do begin " SHOW("i") "; i := i + w end", "10 0 9 2"},
    {UP("j := 9 div w"), "1 0 3 0"},

    /* Checks that must not share a guard. */
    {UP("j := 9 div w;" SHOW("w")), "10 0 3 50"},
    {UP("j := 9 div w + 9 div (w - 1)"), "1 0 3 1"},
    {"new [2] b;" UP(SHOW("i") "; b^[i] := 1"), "10 0 9 0"},
    {UP("if i < 3 then " SHOW("i") ";" SHOW("i")), "5 0 9 0"},
    {UP(SHOW("i") ";" SHOW("i + " GREATEST)), "10 0 5 0"},

    /* The width of the window wraps around, or is negative. */
    {UP(SHOW("4 * i")), "10 0 " TWO_TO_62 " 0"},
    {UP(SHOW("i") ";" SHOW("i + 5")), "10 0 9223372036854775806 0"},
    {UP(SHOW("i * w")), "10 0 3 -1"},
    {REPEAT("if w = 0 then " SHOW("i"), "1"), "10 0 10 0"},

    /* A variable step. */
    {STRIDE(SHOW("i")), "10 0 9 -1"},
    {STRIDE(SHOW("i")), "10 1 9 " GREATEST},
    {STRIDE(SHOW("j")), "10 9223372036854775805 " GREATEST " 1"},
    {STRIDE(SHOW("j") ";" SHOW("j + 1")), "10 -" GREATEST " 0 1"},
    {REPEAT(SHOW("j") ";" SHOW("j + 1") "; j := j + w", "w"), "1 1 " LEAST " 1"},
    {REPEAT(SHOW("i"), "w"), "3 5 0 1"},
    {REPEAT(SHOW("i"), "w"), "10 0 10 1"},

    /* Tests that say nothing of the index, or less than they seem to. */
    {UP("if w <= 5 then " SHOW("i * w")), "10 0 9 5"},
    {UP("if 2 * i >= i then " SHOW("i")), "3 0 9 0"},
    {UP("if 2 * i >= 6 then " SHOW("i - 4")), "10 0 9 0"},
    {UP("if (i < 3) or (i > 5) then " SHOW("i")), "5 0 9 0"},
    {UP("if @text[i] <> @text[3] then " SHOW("i")), "5 0 8 0"},
    {UP("if i = 0 then j := 5 else if i = 1 then j := 7 else if i = 2 then j := 1 else "
        "if i = 3 then j := 2 else if i = 4 then j := 4 else if i = 5 then " SHOW(
            "i") ";"
                 "writeInteger(j)"),
     "5 0 9 0"},
    {UP("if i >= w then " SHOW("i - w - 1")), "10 0 9 3"},
    {"while i <= last do begin if i <> 1 then if i >= 1 then " SHOW("i - 3") "; i := i + 2 end",
     "10 0 8 0"},
    {UP("if i + w < 5 then " SHOW("i")), "3 0 9 9223372036854775805"},
    {UP("if i = w then goto two; one: j := j + 1; two: " SHOW("i") "; if j < i then goto one"),
     "5 0 9 2"},

    /* An index that moves in some iterations only: too fast, backward, or under a test of i. */
    {"j := i;" UP("if a^[i] = 0 then begin " SHOW("j") "; j := j + 2 end"), "10 0 9 0"},
    {"j := i;" UP(
         "if a^[i] = 0 then j := j + 1;" SHOW("i") "; if w = 0 then j := j + 1;" SHOW("j")),
     "10 0 9 0"},
    {"j := i;" UP(SHOW("j") "; if a^[i] = 0 then j := j + 1; if w = 0 then j := j + 1"),
     "10 0 9 0"},
    {"j := i;" UP(SHOW("j") "; if a^[i] = 0 then j := j - 1"), "10 0 9 0"},
    {"j := i;" UP(SHOW("j") "; if a^[i] = 0 then j := w; w := w + 5"), "10 0 9 0"},
    {"j := i;" UP("if i >= 3 then begin " SHOW("i") ";" SHOW("j - 1") "; j := j + 1 end"),
     "10 0 9 0"},

    /* Rows that change, or that lie outside their table when the `if` is false. */
    {UP("if i > 0 then writeInteger(rows[i]^[0])"), "1 0 1 0"},
    {UP("if i > 0 then begin writeInteger(rows[w]^[0]); rows[w] := a end"), "1 0 3 1"},
    {UP("if (w >= 0) and (w < 2) then writeInteger(rows[w]^[0])"), "1 0 3 -1"},
    {UP("if (w >= 0) and (w < 2) then writeInteger(rows[w]^[0])"), "1 0 3 2"},
    {UP("if (w >= 0) and (w < 1) then writeBoolean(pair[w] = pair[w + 1])"), "1 0 3 1"},
};

TEST_ROWS(no_error_is_lost_and_none_is_added, COUNT_OF(hazards))
{
    const char *source =
        arena_printf(test_arena(),
                     "program p; var a, b : ^array of integer; text : array [9] of char;\n"
                     "rows : array [2] of ^array of integer; pair : array [2] of ^integer;\n"
                     "n, last, w, i, j : integer; label one, two;\n"
                     "begin n := readInteger(); i := "
                     "readInteger(); last := readInteger(); w := "
                     "readInteger();\n"
                     "new [n] a; new [1] rows[0]; new [1] "
                     "rows[1]; rows[1]^[0] := 7; %s end.",
                     hazards[row].code);
    assert_same_behaviour("-O3 --passes=copy-prop,jump-tables,bce,version-loops", source,
                          hazards[row].input);
}
