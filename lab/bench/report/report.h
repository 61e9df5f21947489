/* The formats of a report. Each appends the whole report to `out`. */
#ifndef LAB_BENCH_REPORT_REPORT_H
#define LAB_BENCH_REPORT_REPORT_H

#include "lab/bench/figures.h"
#include "support/text.h"

typedef void Reporter(Arena *arena, const Results *results, Text *out);

Reporter report_table, report_csv, report_json, report_markdown, report_latex, report_html;
Reporter report_svg; /* all the figures in one picture, each below the last */

/* One figure: an SVG element that is also a whole file; and a picture for LaTeX's pgfplots. */
void figure_to_svg(Text *out, const Figure *figure);
void figure_to_pgfplots(Text *out, const Figure *figure);

/* Reads what report_json wrote, or reports why it cannot. */
Status results_load(Arena *arena, const char *path, Results *results);

#endif
