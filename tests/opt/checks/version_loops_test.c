/* version-loops: the checks that still run, and that the first error stays the same. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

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
    {UP("if i > 2 then " SHOW("w")), "10 0 9 9"},
    {"while i <= last do begin " SHOW("i") "; i := i + 1 + w end", "10 0 9 2"},
    {"while i < last do begin i := i + w; " SHOW("i - w + 1") " end", "11 0 10 3"},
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
