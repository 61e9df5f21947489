/* The formats of a report. Each appends the whole report to `out`. */
#ifndef LAB_BENCH_REPORT_H
#define LAB_BENCH_REPORT_H

#include "lab/bench/results.h"
#include "support/text.h"

typedef void Reporter(Arena *arena, const Results *results, Text *out);

Reporter report_table, report_csv, report_json, report_markdown, report_latex, report_html;

/* Reads what report_json wrote, or reports why it cannot. */
Status results_load(Arena *arena, const char *path, Results *results);

#endif
