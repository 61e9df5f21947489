/* The two reports in JSON: our own, which docs/grading.md describes, and Gradescope's. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"

static json_t *string_of(const char *string)
{
    return escape_json(string, strlen(string));
}

static int append_to_text(const char *bytes, size_t length, void *text)
{
    text_add_bytes(text, bytes, length);
    return 0;
}

/* Gives up the reference to `value`. */
static void add_json(Text *out, json_t *value)
{
    json_dump_callback(require_memory(value), append_to_text, out,
                       JSON_INDENT(1) | JSON_REAL_PRECISION(10));
    json_decref(value);
}

static void begin(Text *out, const Grading *grading)
{
    json_t *protections = json_object();
    for (int i = 0; i < PROTECTION_COUNT; i++)
        json_object_set_new(protections, protection_of(grading, i).name,
                            json_boolean(protection_of(grading, i).is_active));
    text_add(out, "{\"format\": \"pclc-grade\", \"version\": 1,\n\"sandbox\": ");
    add_json(out, protections);
    text_add(out, ",\n\"entrants\": [");
}

static void add_sheet(Text *out, const Grading *grading, const Sheet *sheet, Totals before)
{
    (void)grading;
    json_t *tests = json_array();
    for (int i = 0; i < sheet->rows.count; i++) {
        const Row *row = &sheet->rows.items[i];
        json_array_append_new(
            tests, json_pack("{so ss sf sf so so}", "name", string_of(row->test->name), "verdict",
                             verdict_name(row->result.verdict), "score", row->score, "max_score",
                             row->max_score, "reason", string_of(row->result.reason), "detail",
                             string_of(row->result.detail)));
    }
    text_add(out, before.sheets > 0 ? ",\n" : "\n");
    const Submission *submission = sheet->submission;
    json_t *entry = json_pack("{so}", "name", string_of(submission->name));
    const char *const notes[][2] = {
        {"id", submission->id}, {"remark", submission->remark}, {"choices", submission->choices}};
    for (int i = 0; i < COUNT_OF(notes); i++)
        if (notes[i][1])
            json_object_set_new(entry, notes[i][0], string_of(notes[i][1]));
    json_t *scores = json_pack("{sf sf si si si so}", "score", sheet->score, "max_score",
                               sheet->max_score, "passed", sheet->passed, "failed", sheet->failed,
                               "skipped", sheet->skipped, "tests", tests);
    json_object_update(entry, scores);
    json_decref(scores);
    add_json(out, entry);
}

static void end(Text *out, Totals totals)
{
    text_printf(out, "],\n\"passed\": %d, \"failed\": %d, \"skipped\": %d}\n", totals.passed,
                totals.failed, totals.skipped);
}

const Reporter json_reporter = {begin, add_sheet, end};

/* ---- Gradescope ---- */

/* What a compiler or a program printed is withheld with the expected output, since it could be a
 * copy of the test or of its input. */
static json_t *gradescope_test(const Row *row, const char *visibility)
{
    Text output = {0};
    text_add(&output, row->result.reason);
    if (visibility && strcmp(visibility, "hidden") != 0 && *row->result.detail)
        text_printf(&output, "\n%s", row->result.detail);
    json_t *test = json_pack("{so sf sf ss so ss ss}", "name", string_of(row->test->name), "score",
                             row->score, "max_score", row->max_score, "status",
                             row->result.verdict == VERDICT_PASSED ? "passed" : "failed", "output",
                             string_of(output.bytes), "output_format", "text", "visibility",
                             visibility ? visibility : "visible");
    text_free(&output);
    return test;
}

/* The messages of a failed build are always shown, for it saw no test. */
static void add_gradescope_sheet(Text *out, const Grading *grading, const Sheet *sheet,
                                 Totals before)
{
    (void)before;
    json_t *tests = json_array();
    for (int i = 0; i < sheet->rows.count; i++)
        json_array_append_new(tests,
                              gradescope_test(&sheet->rows.items[i], grading->request.visibility));
    Text summary = {0};
    text_add(&summary, "Sandbox: ");
    print_protections(&summary, grading);
    if (sheet->submission->choices)
        text_printf(&summary, "\nFound: %s", sheet->submission->choices);
    if (sheet->submission->problem)
        text_printf(&summary, "\nNo test was run: %s\n%s", sheet->submission->problem,
                    sheet->submission->problem_detail ? sheet->submission->problem_detail : "");
    add_json(out, json_pack("{sf so ss ss so}", "score", sheet->score, "output",
                            string_of(summary.bytes), "output_format", "text", "stdout_visibility",
                            "hidden", "tests", tests));
    text_add_char(out, '\n');
    text_free(&summary);
}

const Reporter gradescope_reporter = {NULL, add_gradescope_sheet, NULL};
