/* The report for people: each entrant's failures and score, and then the totals. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"

Protection protection_of(const Exam *exam, int index)
{
    const Sandbox *sandbox = &exam->sandbox;
    const Protection protections[PROTECTION_COUNT] = {
        {"limits", true},
        {"processes", true},
        {"files", sandbox->landlock_version > 0},
        {"network", sandbox->filters_calls},
        {"signals", sandbox_guards_signals(sandbox)},
    };
    return protections[index];
}

static void print_protections_if(Text *out, const Exam *exam, bool is_active, const char *before)
{
    for (int i = 0; i < PROTECTION_COUNT; i++) {
        if (protection_of(exam, i).is_active == is_active) {
            text_printf(out, "%s%s", before, protection_of(exam, i).name);
            before = ", ";
        }
    }
}

void print_protections(Text *out, const Exam *exam)
{
    print_protections_if(out, exam, true, "");
    print_protections_if(out, exam, false, "; not active: ");
}

static void begin(Text *out, const Exam *exam)
{
    text_add(out, "Sandbox: ");
    print_protections(out, exam);
    text_add_char(out, '\n');
}

void print_failure(Text *out, const Row *row, const Row *previous)
{
    text_add(out, "FAIL ");
    escape_terminal(out, row->test->name);
    text_printf(out, ": %s\n", row->result.reason);
    if (previous && row->result.verdict != VERDICT_WRONG_OUTPUT &&
        strcmp(previous->result.detail, row->result.detail) == 0)
        return;
    for (const char *line = row->result.detail; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        text_printf(out, "    %.*s\n", length, line);
        line += length;
    }
}

static void print_failures(Text *out, const Sheet *sheet)
{
    const Row *previous = NULL;
    for (int i = 0; i < sheet->rows.count; i++) {
        if (!is_failure(&sheet->rows.items[i]))
            continue;
        print_failure(out, &sheet->rows.items[i], previous);
        previous = &sheet->rows.items[i];
        if (sheet->entrant->problem) {
            text_add(out, "     and so for every test\n");
            return;
        }
    }
}

static void add_sheet(Text *out, const Exam *exam, const Sheet *sheet, Totals before)
{
    (void)exam, (void)before;
    escape_terminal(out, sheet->entrant->name);
    if (sheet->entrant->is_skipped) {
        text_printf(out, ": skipped, since %s\n", sheet->entrant->problem);
        return;
    }
    text_printf(out, ": %.10g of %.10g points (%.1f%%)\n", sheet->score, sheet->max_score,
                percent_of(sheet));
    print_failures(out, sheet);
    if (sheet->failed > 0)
        text_add_char(out, '\n');
}

static void end(Text *out, Totals totals)
{
    text_printf(out, "%d passed, %d failed", totals.passed, totals.failed);
    if (totals.skipped > 0)
        text_printf(out, ", %d skipped", totals.skipped);
    text_add_char(out, '\n');
}

const Reporter text_reporter = {begin, add_sheet, end};
