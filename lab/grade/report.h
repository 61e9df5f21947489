/* The formats of the report. Each is written one Sheet at a time, which is one submission's results
 * (results.h), so none holds a whole class in memory. */
#ifndef LAB_GRADE_REPORT_H
#define LAB_GRADE_REPORT_H

#include "lab/grade/results.h"

/* Over the sheets that have been written. */
typedef struct {
    int sheets;
    int passed, failed, skipped;
    const char *summary; /* of a class, once all its sheets are written; else NULL */
} Totals;

/* `begin` and `end` may be NULL. */
typedef struct {
    void (*begin)(Text *out, const Grading *grading);
    void (*add_sheet)(Text *out, const Grading *grading, const Sheet *sheet, Totals before);
    void (*end)(Text *out, Totals totals);
} Reporter;

extern const Reporter text_reporter, json_reporter, csv_reporter, junit_reporter,
    gradescope_reporter, feedback_reporter;

/* "limits, files, ..." for the protections that are active, and then those that are not. */
void print_protections(Text *out, const Grading *grading);

/* The lines of the text report for one failed test. Its detail is left out if `previous`, which
 * may be NULL, had the same. */
void print_failure(Text *out, const Row *row, const Row *previous);

typedef struct {
    const char *name;
    bool is_active;
} Protection;

enum {
    PROTECTION_COUNT = 5
};

Protection protection_of(const Grading *grading, int index);

/* 0 where there was nothing to score. */
static inline double percent_of(const Sheet *sheet)
{
    return sheet->max_score > 0 ? 100 * sheet->score / sheet->max_score : 0;
}

#endif
