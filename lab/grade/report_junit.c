/* The report as JUnit XML, for CI services: a test suite for each submission. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"

static void add_xml(Text *out, const char *markup, const char *string)
{
    text_add(out, markup);
    escape_xml(out, string, strlen(string));
}

static void begin(Text *out, const Grading *grading)
{
    (void)grading;
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pclc grade\">\n");
}

/* Some services tell tests apart by their names alone, so those include the submission's. */
static void add_case(Text *out, const Grading *grading, const Sheet *sheet, const Row *row)
{
    bool has_company = grades_class(&grading->request) || grading->submissions.count > 1;
    add_xml(out, "    <testcase classname=\"", sheet->submission->name);
    add_xml(out, "\" name=\"", has_company ? sheet->submission->name : "");
    add_xml(out, has_company ? ": " : "", row->test->name);
    if (row->result.verdict == VERDICT_PASSED) {
        text_add(out, "\"/>\n");
    } else if (row->result.verdict == VERDICT_SKIPPED) {
        add_xml(out, "\"><skipped message=\"", row->result.reason);
        text_add(out, "\"/></testcase>\n");
    } else {
        add_xml(out, "\"><failure type=\"", verdict_name(row->result.verdict));
        add_xml(out, "\" message=\"", row->result.reason);
        add_xml(out, "\">", row->result.detail);
        text_add(out, "</failure></testcase>\n");
    }
}

static void add_sheet(Text *out, const Grading *grading, const Sheet *sheet, Totals before)
{
    (void)before;
    add_xml(out, "  <testsuite name=\"", sheet->submission->name);
    text_printf(out, "\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"%d\">\n",
                sheet->rows.count, sheet->failed, sheet->skipped);
    text_add(out, "    <properties><property name=\"sandbox\" value=\"");
    print_protections(out, grading);
    text_add(out, "\"/></properties>\n");
    for (int i = 0; i < sheet->rows.count; i++)
        add_case(out, grading, sheet, &sheet->rows.items[i]);
    text_add(out, "  </testsuite>\n");
}

static void end(Text *out, Totals totals)
{
    (void)totals;
    text_add(out, "</testsuites>\n");
}

const Reporter junit_reporter = {begin, add_sheet, end};
