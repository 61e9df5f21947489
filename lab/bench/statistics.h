/* From samples to claims: medians, their uncertainty, and whether two of them differ.
 *
 * A busy machine makes a few runs much slower and none much faster. So nothing here assumes that
 * times are normal, or even symmetric. */
#ifndef LAB_BENCH_STATISTICS_H
#define LAB_BENCH_STATISTICS_H

#include "support/vec.h"

/* Five samples all lie on one side of the true median 1 time in 16, which is more than 5 %. */
enum {
    FEWEST_FOR_INTERVAL = 6
};

typedef VEC(double) Samples;

/* A value, and an interval that holds the true one at least 95 times in 100. Its ends are NaN if
 * the samples are too few, and are the value itself if that is exact. */
typedef struct {
    double value, low, high;
} Estimate;

static inline Estimate exactly(double value)
{
    return (Estimate){value, value, value};
}

/* There must be a sample. */
Estimate median_of(const Samples *samples);

/* The longer arm of the interval, as a share of the value; or NaN. */
double margin_of(Estimate estimate);

/* 0 over 0 is 1, and anything else over 0 is infinite. */
Estimate ratio_of(Estimate above, Estimate below);

/* Of independent ratios that are neither 0 nor infinite. */
Estimate geometric_mean(const Estimate *ratios, int count);

/* Whether chance explains that the ratio is not 1. False if it is exact, or has no interval. */
bool is_within_noise(Estimate ratio);

#endif
