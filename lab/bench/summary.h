/* Means over several trials, and the curves of a sweep. */
#ifndef LAB_BENCH_SUMMARY_H
#define LAB_BENCH_SUMMARY_H

#include "lab/bench/results.h"

typedef VEC(const Trial *) TrialVec;

/* Every mean is over the same trials, or the means could not be ranked: a row that fails where it
 * is slow would gain by it. */
typedef struct {
    Metric metric;
    int baseline;
    TrialVec trials;
    bool *has_mean;     /* by row. One that has no value anywhere does not spoil the others' */
    Estimate *means;    /* by row: the geometric mean of its ratios to the baseline */
    StringVec left_out; /* the other trials, each with the reason */
} Summary;

Summary summary_of(Arena *arena, const Results *results, Metric metric);

/* Returns false if there is no trial, or either row lacks a value in one. */
bool mean_ratio(Arena *arena, TrialVec trials, int row, int baseline, Metric metric,
                Estimate *mean);

/* The trials of each program, in the order in which the programs first appear. */
typedef VEC(TrialVec) TrialGroups;
TrialGroups trials_by_program(Arena *arena, const Results *results);

/* The rows of each curve that --sweep made. */
typedef VEC(IntVec) Curves;
Curves sweep_curves(Arena *arena, const Results *results);

/* The row of the curve with the best mean, or -1. */
int best_of_curve(const Summary *summary, IntVec curve);

#endif
