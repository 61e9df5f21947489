/* The SVG pictures of the HTML report. Their colours come from report.css. */
#ifndef LAB_BENCH_PLOT_H
#define LAB_BENCH_PLOT_H

#include "lab/bench/results.h"
#include "support/text.h"

/* One bar with its error bar, on a scale that ends at `longest`. */
void plot_bar(Text *out, Estimate bar, double longest);

/* The leading metric against size, with a curve for each row and a legend. The trials are those of
 * one program, and each has a size. */
void plot_against_size(Arena *arena, Text *out, const Results *results, const Trial *trials,
                       int count);

#endif
