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
    Estimate bar; /* a median of 0 draws none */
} Line;

typedef struct {
    const char *title;
    StringVec headings;
    VEC(Line) lines;
    double longest_bar; /* with its margin */
    const char *note;   /* or NULL */
} Table;

typedef struct {
    const char *name, *value;
} Fact;

typedef struct {
    VEC(Fact) facts;   /* the machine, the versions, the command */
    VEC(Table) tables; /* one a trial; then, if there are several programs, their mean */
    bool has_summary;
    StringVec notes;
} Tables;

Tables tables_of(Arena *arena, const Results *results);

/* What a reader must know of these results in particular, such as why a metric is missing. */
StringVec caveats_of(Arena *arena, const Results *results);

/* The strings, with `separator` between them. */
const char *join_strings(Arena *arena, const StringVec *strings, const char *separator);

#endif
