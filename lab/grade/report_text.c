/* The reports for people: the grader's, with each submission's score and failures, and a student's
 * feedback. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"
#include "support/source.h"

Protection protection_of(const Grading *grading, int index)
{
    const Sandbox *sandbox = &grading->sandbox;
    const Protection protections[PROTECTION_COUNT] = {
        {"limits", true},
        {"processes", true},
        {"files", sandbox->landlock_version > 0},
        {"network", sandbox->filters_calls},
        {"signals", sandbox_guards_signals(sandbox)},
    };
    return protections[index];
}

static void print_protections_if(Text *out, const Grading *grading, bool is_active,
                                 const char *before)
{
    for (int i = 0; i < PROTECTION_COUNT; i++) {
        if (protection_of(grading, i).is_active == is_active) {
            text_printf(out, "%s%s", before, protection_of(grading, i).name);
            before = ", ";
        }
    }
}

void print_protections(Text *out, const Grading *grading)
{
    print_protections_if(out, grading, true, "");
    print_protections_if(out, grading, false, "; not active: ");
}

static void begin(Text *out, const Grading *grading)
{
    text_add(out, "Sandbox: ");
    print_protections(out, grading);
    text_add_char(out, '\n');
}

static void print_indented(Text *out, const char *lines)
{
    for (const char *line = lines; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        text_printf(out, "    %.*s\n", length, line);
        line += length;
    }
}

static void print_line(Text *out, const char *before, const char *string)
{
    text_add(out, before);
    escape_terminal(out, string);
    text_add_char(out, '\n');
}

void print_failure(Text *out, const Row *row, const Row *previous)
{
    text_add(out, "FAIL ");
    escape_terminal(out, row->test->name);
    print_line(out, ": ", row->result.reason);
    if (!previous || row->result.verdict == VERDICT_WRONG_OUTPUT ||
        strcmp(previous->result.detail, row->result.detail) != 0)
        print_indented(out, row->result.detail);
}

/* For a student, it lists the tests that passed too, and what each failing program printed. */
static void print_rows(Text *out, const Sheet *sheet, bool is_for_student)
{
    const Row *previous = NULL;
    for (int i = 0; i < sheet->rows.count; i++) {
        const Row *row = &sheet->rows.items[i];
        if (is_for_student && row->result.verdict == VERDICT_PASSED)
            print_line(out, "PASS ", row->test->name);
        if (!is_failure(row))
            continue;
        print_failure(out, row, is_for_student ? NULL : previous);
        previous = row;
        if (is_for_student && *row->result.output) {
            text_add(out, "  the program printed:\n");
            print_indented(out, row->result.output);
        }
        if (sheet->submission->problem || sheet->unfinished == sheet->rows.count) {
            text_add(out, "     and so for every test\n");
            return;
        }
    }
}

static void print_sheet(Text *out, const Sheet *sheet, bool is_for_student)
{
    const Submission *submission = sheet->submission;
    escape_terminal(out, submission->name);
    if (submission->is_skipped) {
        text_printf(out, ": skipped, since %s\n", submission->problem);
        return;
    }
    text_printf(out, ": %.10g of %.10g points (%.1f%%)%s\n", sheet->score, sheet->max_score,
                percent_of(sheet), sheet->unfinished ? ", unfinished" : "");
    if (submission->remark)
        print_line(out, "  ", submission->remark);
    if (submission->choices)
        print_line(out, "  ", submission->choices);
    print_rows(out, sheet, is_for_student);
    if (sheet->failed > 0)
        text_add_char(out, '\n');
}

static void add_sheet(Text *out, const Grading *grading, const Sheet *sheet, Totals before)
{
    (void)grading, (void)before;
    print_sheet(out, sheet, false);
}

static void add_feedback(Text *out, const Grading *grading, const Sheet *sheet, Totals before)
{
    (void)grading, (void)before;
    print_sheet(out, sheet, true);
    const char *log = sheet->submission->log;
    if (!log)
        return;
    Arena arena = {0};
    text_add(out, "The build printed:\n");
    SourceLines lines = source_lines(&(Source){"", log, strlen(log)}, &arena);
    for (int i = 0; i < lines.count; i++)
        print_line(out, "    ", arena_string(&arena, lines.items[i].bytes, lines.items[i].length));
    text_add_char(out, '\n');
    arena_free(&arena);
}

static void end(Text *out, Totals totals)
{
    if (totals.summary)
        text_add(out, totals.summary);
    text_printf(out, "%d passed, %d failed", totals.passed, totals.failed);
    if (totals.skipped > 0)
        text_printf(out, ", %d skipped", totals.skipped);
    text_add_char(out, '\n');
}

const Reporter text_reporter = {begin, add_sheet, end};
const Reporter feedback_reporter = {begin, add_feedback, end};
