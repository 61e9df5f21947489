/* The report for spreadsheets. A class gets a gradebook, with a row for each student and a column
 * for each test. Anything else gets a row for each test. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"

static void begin(Text *out, const Exam *exam)
{
    if (!grades_class(&exam->request)) {
        text_add(out, "compiler,test,verdict,score,max_score,reason\n");
        return;
    }
    text_add(out, "student,score,max_score,percent,passed,failed");
    for (int i = 0; i < exam->tests.count; i++) {
        text_add_char(out, ',');
        escape_csv(out, exam->tests.items[i].name);
    }
    text_add_char(out, '\n');
}

static void add_student(Text *out, const Sheet *sheet)
{
    escape_csv(out, sheet->entrant->name);
    text_printf(out, ",%.10g,%.10g,%.1f,%d,%d", sheet->score, sheet->max_score, percent_of(sheet),
                sheet->passed, sheet->failed);
    for (int i = 0; i < sheet->rows.count; i++)
        text_printf(out, ",%.10g", sheet->rows.items[i].score);
    text_add_char(out, '\n');
}

static void add_test(Text *out, const Sheet *sheet, const Row *row)
{
    escape_csv(out, sheet->entrant->name);
    text_add_char(out, ',');
    escape_csv(out, row->test->name);
    text_printf(out, ",%s,%.10g,%.10g,", verdict_name(row->result.verdict), row->score,
                row->max_score);
    escape_csv(out, row->result.reason);
    text_add_char(out, '\n');
}

static void add_sheet(Text *out, const Exam *exam, const Sheet *sheet, Totals before)
{
    (void)before;
    if (grades_class(&exam->request))
        add_student(out, sheet);
    else
        for (int i = 0; i < sheet->rows.count; i++)
            add_test(out, sheet, &sheet->rows.items[i]);
}

const Reporter csv_reporter = {begin, add_sheet, NULL};
