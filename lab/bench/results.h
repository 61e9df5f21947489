/* What an experiment found: all that a report needs, and all that its JSON holds.
 *
 * The results are a grid. A *trial* is one program on one input, a *row* is one configuration or
 * peer, and a *cell* holds the samples of one row in one trial. */
#ifndef LAB_BENCH_RESULTS_H
#define LAB_BENCH_RESULTS_H

#include "lab/bench/metrics.h"
#include "lab/bench/statistics.h"

typedef enum {
    OUTCOME_ABSENT, /* no twin, no such compiler, or interrupted before its turn */
    OUTCOME_OK,
    OUTCOME_SKIPPED, /* not run, since its code is that of the first row */
    OUTCOME_FAILED,
    OUTCOME_COUNT
} CellOutcome;

extern const char *const outcome_names[OUTCOME_COUNT];

typedef struct {
    CellOutcome outcome;
    const char *problem; /* why it failed */
    int code;            /* the first row whose executable has the same bytes: often its own */
    Samples samples[METRIC_COUNT]; /* none unless the outcome is OUTCOME_OK */
} Cell;

typedef struct {
    const char *program;
    const char *input; /* a file's name, or NULL */
    int64_t size;      /* 0 unless the input is a size */
    Cell *cells;       /* by row */
} Trial;

typedef struct {
    const char *command, *date, *machine;
    StringVec versions, notes;
    int runs, warmup;
    bool is_ranked; /* reports sort the rows by their ratios */

    MetricVec metrics;
    const char *unavailable[METRIC_COUNT]; /* the reason, for a metric that the machine lacks */
    StringVec rows;
    int baseline; /* the row that others are compared with */
    VEC(Trial) trials;
} Results;

bool results_have_failure(const Results *results);

/* The metric of the ratios, bars and plots: the first that the machine has. */
Metric leading_metric(const Results *results);

/* results->baseline, or the first row of this trial if that one is absent from it. */
int baseline_in(const Results *results, const Trial *trial);

/* A row over another, by the leading metric. Returns false if either lacks a value. */
bool compare_rows(const Results *results, const Trial *trial, int row, int baseline, Ratio *ratio);

/* "quicksort, size 1000" */
const char *trial_title(Arena *arena, const Trial *trial);

#endif
