/* Comparing outputs, and showing how they differ. */
#include "lab/run/compare.h"

#include "tests/unit/quads.h"

static Text text_of(const char *string)
{
    return (Text){.bytes = (char *)string, .length = strlen(string)};
}

static const struct {
    const char *expected, *found;
    Likeness likeness;
} pairs[] = {
    {"", "", LIKENESS_SAME},
    {"1 2\n", "1  2", LIKENESS_SPACING},
    {"\xef\xbb\xbf"
     "a\r\nb\r\n",
     "a\nb\n", LIKENESS_SAME},
    {"a\r\nb", "a\nb", LIKENESS_SAME},
    {"a\r\n", "a\r\n", LIKENESS_SAME},
    {"a\r\nb\n", "a\nb\n", LIKENESS_SPACING},
    {"a\n", "a\r\n", LIKENESS_SPACING},
    {"a\rb\r\n", "ab\n", LIKENESS_NONE},
    {"a\r\n", "a", LIKENESS_SPACING},
    {"x=1,y", "x = 1 , y", LIKENESS_SPACING},
    {"nan", "-nan", LIKENESS_SPACING},
    {"(0.3333333333333333)", "(0.333333)", LIKENESS_REALS},
    {"2.0", "2", LIKENESS_REALS},
    {"2", "2.000000", LIKENESS_REALS},
    {"-0.0", "0.000000", LIKENESS_REALS},
    {"2.5e-07", "0.000000", LIKENESS_REALS},
    {"1.0e+16", "10000000000000000.000000", LIKENESS_REALS},
    {"3.14159", "3.14", LIKENESS_ROUGH},
    {"1.5", "-1.5", LIKENESS_NONE},
    {"12", "1 2", LIKENESS_NONE},
    {"no way", "noway", LIKENESS_NONE},
    {"9007199254740993", "9007199254740992", LIKENESS_NONE},
    {"10000000", "10000000.5", LIKENESS_NONE},
    {"1.0e999", "1.0", LIKENESS_NONE},
    {"1.0", "1.0e999", LIKENESS_NONE},
    {"1.0", "nan", LIKENESS_NONE},
    {"1 2", "1", LIKENESS_NONE},
    {"", "1", LIKENESS_NONE},
};

TEST_ROWS(outputs_are_as_alike_as_their_tokens, COUNT_OF(pairs))
{
    Text expected = text_of(pairs[row].expected), found = text_of(pairs[row].found);
    Difference exact = compare_outputs(&expected, &found, (Comparison){.tolerance = 1e-6});
    Difference tokens = compare_outputs(&expected, &found, (Comparison){true, .tolerance = 1e-6});
    ck_assert_int_eq(exact.likeness, pairs[row].likeness);
    ck_assert_int_eq(exact.is_accepted, pairs[row].likeness == LIKENESS_SAME);
    ck_assert_int_eq(tokens.is_accepted, pairs[row].likeness <= LIKENESS_REALS);
}

TEST(a_nul_does_not_end_the_output)
{
    Text expected = text_of("1"), found = {.bytes = "1\0 2", .length = 4};
    ck_assert(!compare_outputs(&expected, &found, (Comparison){.by_tokens = true}).is_accepted);
}

static const char *shown(const char *wanted, const char *given, bool by_tokens)
{
    Text expected = text_of(wanted), found = text_of(given), out = {0};
    print_difference(
        &out, &expected, &found,
        compare_outputs(&expected, &found, (Comparison){by_tokens, .tolerance = 1e-6}));
    return keep_text(&out);
}

TEST(the_first_difference_shows_its_white_space)
{
    ck_assert_str_eq(shown("same\nγ b\n", "same\nγ \t\033\xff", false),
                     "first difference, in line 2 of the output:\n"
                     "expected: γ·b\\n\n"
                     "found:    γ·\\t\\x1b\\xff<end>\n"
                     "            ^\n");
}

TEST(a_saved_line_end_is_not_shown_as_the_difference)
{
    assert_contains(shown("same\r\n7\r\n", "same\n8\n", false), "in line 2 of");
}

TEST(a_verbatim_comparison_forgives_no_line_end)
{
    Text expected = text_of("a\r\n"), found = text_of("a\n");
    ck_assert(!compare_outputs(&expected, &found, (Comparison){.is_verbatim = true}).is_accepted);
}

TEST(tokens_show_the_first_difference_that_counts)
{
    assert_contains(shown("0.5\n7\n", "0.500000\n8\n", true), "expected: 7\\n\nfound:    8\\n\n");
}
