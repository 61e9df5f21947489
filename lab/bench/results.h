/* What an experiment found: all that a report needs, and all that its JSON holds.
 *
 * The results are a grid. A *trial* is one program on one input, a *row* is one configuration or
 * other compiler, and a *cell* holds the samples of one row in one trial. */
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
    int runs;            /* a metric has fewer samples only if some could not be read */
    Samples samples[METRIC_COUNT]; /* none unless the outcome is OUTCOME_OK */
} Cell;

typedef struct {
    const char *program;
    const char *input;                    /* a file's name, or NULL */
    int64_t size;                         /* 0 unless the input is a size */
    const char *source_hash, *input_hash; /* NULL in version 1 of the JSON */
    Cell *cells;                          /* by row */
} Trial;

typedef struct {
    const char *name;
    const char *command; /* the options or the command, which are the name unless it has a label */
    /* Of a row that --sweep made, else NULL: its curve's name, and the parameter that has `value`.
     */
    const char *curve, *parameter;
    int value;
} RowTitle;

typedef struct Results {
    const char *command, *date, *machine;
    StringVec versions, notes;
    int runs, warmup;
    bool is_ranked; /* reports sort the rows by their ratios */
    bool is_joined; /* from several files, so that no one command repeats it */

    MetricVec metrics;
    const char *unavailable[METRIC_COUNT]; /* the reason, for a metric that the machine lacks */
    VEC(RowTitle) rows;
    int baseline; /* the row that others are compared with */
    VEC(Trial) trials;

    const struct Results *earlier; /* what --repeat has repeated, or NULL. Not in the JSON */
} Results;

static inline const char *row_name(const Results *results, int row)
{
    return results->rows.items[row].name;
}

bool results_have_failure(const Results *results);

/* The metric of the ratios, bars and plots: the first that the machine has. */
Metric leading_metric(const Results *results);

/* A skipped row has the values of the row whose code it has. The next two need a value. */
bool has_value(const Trial *trial, int row, Metric metric);
Estimate value_of(const Trial *trial, int row, Metric metric);

/* For two rows with one executable the interval is boundless: any difference is chance. */
Estimate compare_rows(const Trial *trial, int row, int baseline, Metric metric);

/* results->baseline, or else the first row that has a value of the leading metric in this trial. */
int baseline_in(const Results *results, const Trial *trial);

/* "cycles: read in 3 of 6 runs", or NULL if every reading of the cell is there. */
const char *missing_readings(Arena *arena, const Results *results, const Cell *cell);

/* "quicksort, size 1000" */
const char *trial_title(Arena *arena, const Trial *trial);

/* Whether the titles are the same; and whether the files were, as far as that is known. */
bool trials_are_alike(const Trial *a, const Trial *b);
bool trials_have_same_files(const Trial *a, const Trial *b);

/* The strings, with `separator` between them. */
const char *join_strings(Arena *arena, const StringVec *strings, const char *separator);

/* Adds the rows, trials and metrics of `more`, which were loaded from `path`. */
void results_join(Arena *arena, Results *results, const Results *more, const char *path);

#endif
