/* The results as people read them: tables of finished text, which each format only has to escape
 * and lay out. */
#ifndef LAB_BENCH_TABLES_H
#define LAB_BENCH_TABLES_H

#include "lab/bench/results.h"

typedef struct {
    int row;
    StringVec fields;   /* one for each heading; the first is the row's name */
    const char *remark; /* may be empty */
    bool failed;
    double rank;
    Estimate bar; /* a value of 0 draws none */
} Line;

typedef struct {
    const char *title;
    StringVec headings;
    VEC(Line) lines;
    double longest_bar; /* with its interval */
    StringVec notes;
} Table;

typedef struct {
    const char *name, *value;
} Fact;

typedef struct {
    VEC(Fact) facts;   /* the machine, the versions, the command */
    VEC(Table) tables; /* one a trial; then those that sum them up */
    StringVec notes;
} Tables;

Tables tables_of(Arena *arena, const Results *results);

/* What a reader must know of these results in particular, such as why a metric is missing. */
StringVec caveats_of(Arena *arena, const Results *results);

/* A value of the metric in the unit of its heading; and a ratio, with its mark. */
const char *format_value(Arena *arena, Metric metric, double value);
const char *format_ratio(Arena *arena, Estimate ratio);

#endif
