/* Rendering diagnostics, and the manual's explanations. */
#include "support/spelling.h"
#include "tests/unit/cli.h"
#include "tests/unit/front.h"
#include "tests/unit/quads.h"

#include <jansson.h>
#include <stdlib.h>

static const char *render(const char *program, DiagnosticSettings settings)
{
    Diagnostics diagnostics = diagnose_source(program, strlen(program), settings);
    Text text = {0};
    diagnostics_render(&diagnostics, &text);
    diagnostics_free(&diagnostics);
    return keep_text(&text);
}

TEST(the_caret_is_right_after_tabs_and_greek)
{
    assert_contains(diagnostics_of("", "program p; begin\r\n\t(* αβ *)\tfoo := 1\r\nend."),
                    "[E301]\n"
                    "    2 | \t(* αβ *)\tfoo := 1\n"
                    "      | \t        \t^~~\n");
}

TEST(a_long_line_is_cut_around_the_caret)
{
    const char *errors = diagnostics_of(
        "", arena_printf(test_arena(), "program p; begin %5000s %5000s", "$", "end."));
    assert_contains(errors, "p.pcl:1:5017: ");
    ck_assert_uint_lt(strlen(errors), 500);
    const char *line = strchr(errors, '\n') + 1, *carets = strchr(line, '\n') + 1;
    ck_assert_int_eq(strchr(line, '$') - line, strchr(carets, '^') - carets);
}

TEST(control_characters_do_not_reach_the_terminal)
{
    assert_lacks(diagnostics_of("", "program p; (* \033[2J *) begin x end."), "\033");
    assert_contains(render("", (DiagnosticSettings){.color = true}), "\033[1;31merror: ");
}

TEST(a_flood_of_errors_is_cut_short)
{
    Text statements = {0};
    for (int i = 0; i < 200; i++)
        text_add(&statements, "i := b;\n");
    const char *errors = diagnostics_of("", with_statements(keep_text(&statements)));
    ck_assert_int_eq(occurrences(errors, "error:"), 50);
    assert_contains(errors, "too many errors");
}

TEST(json_carries_positions_notes_and_edits)
{
    const char *text =
        render("program p; var count : real;\nbegin cont := 1; writeString(\"\\\xFF\") end.",
               (DiagnosticSettings){.json = true});
    json_t *json = json_loads(text, 0, NULL);
    const char *code, *severity, *replacement;
    int line, column, note_line, end_column;
    ck_assert_int_eq(json_unpack(json, "[{ss ss si si s[{si}] s[{si ss}]}]", "code", &code,
                                 "severity", &severity, "line", &line, "column", &column, "notes",
                                 "line", &note_line, "edits", "end_column", &end_column,
                                 "replacement", &replacement),
                     0);
    ck_assert_str_eq(arena_printf(test_arena(), "%s %s %d:%d %d %d %s", code, severity, line,
                                  column, note_line, end_column, replacement),
                     "E301 error 2:7 1 11 count");
    ck_assert_uint_eq(json_array_size(json), 2);
    json_decref(json);
    ck_assert_str_eq(render("program p; begin end.", (DiagnosticSettings){.json = true}), "[]\n");
}

TEST(a_speller_takes_the_closest_word_and_no_distant_one)
{
    Speller speller = {.typed = "lenght"};
    speller_offer(&speller, "width");
    ck_assert_ptr_null(speller.best);
    speller_offer(&speller, "lengths");
    speller_offer(&speller, "length");
    ck_assert_str_eq(speller.best, "length");
}

/* The program indented below `heading` in an explanation, or NULL. */
static const char *example_after(const char *explanation, const char *heading)
{
    const char *start = strstr(explanation, heading);
    if (!start)
        return NULL;
    const char *end = start += strlen(heading);
    while (strncmp(end, "    ", 4) == 0)
        end = strchr(end, '\n') + 1;
    return arena_string(test_arena(), start, end - start);
}

static void check_explanation(int number)
{
    const char *code =
        arena_printf(test_arena(), "%c%d", number < FIRST_WARNING ? 'E' : 'W', number);
    Text text = {0};
    ck_assert_msg(explain_diagnostic(code, &text), "%s has no explanation", code);
    const char *explanation = keep_text(&text);
    const char *wrong = example_after(explanation, "Wrong:\n\n");
    if (number == ERROR_ENCODING || number == ERROR_QUADRUPLES || number == WARNING_PROFILE)
        return; /* no PCL text can show these */
    ck_assert_ptr_nonnull(wrong);
    const char *found = diagnostics_of("-Wall", wrong);
    assert_contains(found, code);
    ck_assert_msg(occurrences(found, "error:") + occurrences(found, "warning:") == 1, "%s", found);
    ck_assert_str_eq(diagnostics_of("-Wall", example_after(explanation, "Mended:\n\n")), "");
}

TEST(each_code_is_explained_with_a_wrong_and_a_mended_program)
{
    const char *header = read_whole_file("support/diagnostics_codes.h");
    int count = 0;
    for (const char *at = header; (at = strstr(at, " = ")) != NULL; at++) {
        int number = (int)strtol(at + 3, NULL, 10);
        if (number > 0) {
            check_explanation(number);
            count++;
        }
    }
    ck_assert_int_eq(count, occurrences(read_whole_file("docs/diagnostics.md"), "\n### "));
}

TEST(a_warning_is_explained_by_its_name_too)
{
    Text text = {0};
    ck_assert(!explain_diagnostic("E999", &text));
    ck_assert(explain_diagnostic("-Wdiv-by-zero", &text));
    assert_contains(keep_text(&text), "W704");
}
