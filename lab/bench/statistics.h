/* From samples to claims: medians, their uncertainty, and whether two of them differ.
 *
 * A busy machine makes a few runs much slower and none much faster. So everything here rests on the
 * median and the quartiles, which a few such runs do not move. */
#ifndef LAB_BENCH_STATISTICS_H
#define LAB_BENCH_STATISTICS_H

#include "support/vec.h"

typedef VEC(double) Samples;

typedef struct {
    double median;
    /* Half the width of a 95 % confidence interval, as a share of the median. NaN for a single
     * sample, which says nothing of its noise. */
    double margin;
} Estimate;

typedef struct {
    double value;
    double noise; /* the largest logarithm of a ratio that chance explains; NaN if not known */
} Ratio;

/* There must be a sample. */
Estimate estimate_of(const Samples *samples);

/* The ratio of two measurements with medians above zero. */
Ratio ratio_of(Estimate estimate, Estimate baseline);
Ratio geometric_mean(const Ratio *ratios, int count);
bool is_within_noise(Ratio ratio);

#endif
