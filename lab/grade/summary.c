/* The summary of a class. */
#include "lab/grade/summary.h"

#include "lab/report/escape.h"

enum {
    NEARLY_ALL_PERCENT = 75,
    FEWEST_COMPARED = 2
};

enum {
    SCORED_NOTHING,
    FAILED_EVERY_PROGRAM,
    UNFINISHED,
    OWNER_IN_DOUBT
};

static const char *const headings[] = {
    [SCORED_NOTHING] = "Scored 0 for one reason:",
    [FAILED_EVERY_PROGRAM] = "Failed every valid program for one reason:",
    [UNFINISHED] = "Unfinished:",
    [OWNER_IN_DOUBT] = "Check whose work this is:",
};

static void add_concern(Summary *summary, int heading, const Sheet *sheet, const char *reason)
{
    Concern concern = {headings[heading], sheet->submission->name,
                       arena_printf(&summary->arena, "%s", reason)};
    VEC_PUSH(&summary->arena, &summary->concerns, concern);
}

void summary_add(Summary *summary, const Sheet *sheet)
{
    if (sheet->submission->remark)
        add_concern(summary, OWNER_IN_DOUBT, sheet, sheet->submission->remark);
    if (sheet->unfinished) {
        add_concern(summary, UNFINISHED, sheet, "some tests were not run to their end");
        return;
    }
    if (sheet->common_reason)
        add_concern(summary, sheet->score > 0 ? FAILED_EVERY_PROGRAM : SCORED_NOTHING, sheet,
                    sheet->common_reason);
    /* A student whose compiler builds nothing fails every test, and so is left out of the count of
     * failures for each. */
    bool has_valid = false, has_built = false;
    for (int i = 0; i < sheet->rows.count; i++) {
        has_valid |= is_valid_program(sheet->rows.items[i].test);
        has_built |= sheet->rows.items[i].result.was_built;
    }
    if (sheet->submission->problem || (has_valid && !has_built))
        return;
    if (summary->compared++ == 0)
        summary->failures = NEW_ARRAY(&summary->arena, int, sheet->rows.count);
    for (int i = 0; i < sheet->rows.count; i++)
        summary->failures[i] += is_failure(&sheet->rows.items[i]) &&
                                sheet->rows.items[i].result.verdict != VERDICT_UNEARNED;
}

static void print_hard_tests(Text *out, const Summary *summary, const Grading *grading)
{
    size_t start = out->length;
    for (int i = 0; i < grading->tests.count && summary->compared >= FEWEST_COMPARED; i++) {
        if (100 * summary->failures[i] < NEARLY_ALL_PERCENT * summary->compared)
            continue;
        text_add(out, out->length == start ? "Nearly everyone fails these tests, so check them:\n  "
                                           : "  ");
        escape_terminal(out, grading->tests.items[i].name);
        text_printf(out, ": %d of %d\n", summary->failures[i], summary->compared);
    }
    if (out->length > start)
        text_add_char(out, '\n');
}

static void print_concerns(Text *out, const Summary *summary, const char *heading)
{
    size_t start = out->length;
    for (int i = 0; i < summary->concerns.count; i++) {
        const Concern *concern = &summary->concerns.items[i];
        if (concern->heading != heading)
            continue;
        if (out->length == start)
            text_printf(out, "%s\n", heading);
        text_add(out, "  ");
        escape_terminal(out, concern->student);
        text_add(out, ": ");
        escape_terminal(out, concern->reason);
        text_add_char(out, '\n');
    }
    if (out->length > start)
        text_add_char(out, '\n');
}

const char *summary_text(Summary *summary, const Grading *grading)
{
    Text text = {0};
    print_hard_tests(&text, summary, grading);
    for (int i = 0; i < COUNT_OF(headings); i++)
        print_concerns(&text, summary, headings[i]);
    const char *copy = arena_string(&summary->arena, text_string(&text), text.length);
    text_free(&text);
    return copy;
}
