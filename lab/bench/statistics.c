/* Robust estimates from few samples. */
#include "lab/bench/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a program's pages happen to lie moves its time by about this much, in every run alike, so
 * no number of runs can vouch for a smaller difference. */
static const double least_noise = 0.02;

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double quantile(const double *sorted, int count, double share)
{
    double position = share * (count - 1);
    int below = (int)position, above = MIN(below + 1, count - 1);
    return sorted[below] + (position - below) * (sorted[above] - sorted[below]);
}

/* How many standard errors hold 95 % of Student's t distribution. */
static double student_t(int degrees_of_freedom)
{
    static const double first[] = {NAN, 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36};
    if (degrees_of_freedom < COUNT_OF(first))
        return first[degrees_of_freedom];
    return 1.96 + 2.7 / degrees_of_freedom;
}

Estimate estimate_of(const Samples *samples)
{
    int count = samples->count;
    size_t bytes = sizeof(double) * (size_t)count;
    double *sorted = memcpy(require_memory(malloc(bytes)), samples->items, bytes);
    qsort(sorted, (size_t)count, sizeof(double), compare_doubles);
    double median = quantile(sorted, count, 0.5);
    /* The factors are those of a normal distribution: its quartiles lie 1.349 deviations apart, and
     * its median is 1.253 times as uncertain as its mean. */
    double deviation = (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / 1.349;
    double half_width = student_t(count - 1) * 1.253 * deviation / sqrt(count);
    free(sorted);
    return (Estimate){median, median > 0 ? half_width / median : half_width};
}

Ratio ratio_of(Estimate estimate, Estimate baseline)
{
    double noise = log1p(estimate.margin) + log1p(baseline.margin);
    return (Ratio){estimate.median / baseline.median, noise < least_noise ? least_noise : noise};
}

Ratio geometric_mean(const Ratio *ratios, int count)
{
    double logarithms = 0, variance = 0;
    for (int i = 0; i < count; i++) {
        logarithms += log(ratios[i].value);
        variance += ratios[i].noise * ratios[i].noise;
    }
    return (Ratio){exp(logarithms / count), sqrt(variance) / count};
}

bool is_within_noise(Ratio ratio)
{
    return ratio.noise > 0 && fabs(log(ratio.value)) <= ratio.noise;
}
