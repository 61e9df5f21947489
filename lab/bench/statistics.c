/* Estimates from few samples, by their order alone. */
#include "lab/bench/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a program's pages happen to lie moves its time by about this factor, in every run alike, so
 * no number of runs can vouch for a smaller difference. */
static const double least_noise = 1.02;

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The largest k for which the k-th lowest and the k-th highest of n samples enclose the true median
 * 95 times in 100; or 0. Each sample lies below that median as a coin falls heads, so the interval
 * misses on one side if there are fewer than k heads. */
static int interval_rank(int n)
{
    double tail = 0;
    for (int k = 0;; k++) {
        tail += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * log(2));
        if (2 * tail > 0.05)
            return k;
    }
}

Estimate median_of(const Samples *samples)
{
    int count = samples->count, rank = interval_rank(count);
    size_t bytes = sizeof(double) * (size_t)count;
    double *sorted = memcpy(require_memory(malloc(bytes)), samples->items, bytes);
    qsort(sorted, (size_t)count, sizeof(double), compare_doubles);
    Estimate median = {(sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                       rank > 0 ? sorted[rank - 1] : NAN, rank > 0 ? sorted[count - rank] : NAN};
    free(sorted);
    return median;
}

double margin_of(Estimate estimate)
{
    double arm = fmax(estimate.high - estimate.value, estimate.value - estimate.low);
    return estimate.value > 0 ? arm / estimate.value : arm;
}

static double quotient(double above, double below)
{
    return above == below ? 1 : above / below;
}

Estimate ratio_of(Estimate above, Estimate below)
{
    double value = quotient(above.value, below.value);
    if (isnan(above.low) || isnan(below.low))
        return (Estimate){value, NAN, NAN};
    return (Estimate){value, fmin(quotient(above.low, below.high), value / least_noise),
                      fmax(quotient(above.high, below.low), value * least_noise)};
}

/* The errors of independent terms add up as squares, on each side apart. */
Estimate geometric_mean(const Estimate *ratios, int count)
{
    if (count == 1)
        return ratios[0];
    double logarithms = 0, below = 0, above = 0;
    for (int i = 0; i < count; i++) {
        logarithms += log(ratios[i].value);
        below += pow(log(ratios[i].value / ratios[i].low), 2);
        above += pow(log(ratios[i].high / ratios[i].value), 2);
    }
    double mean = exp(logarithms / count);
    return (Estimate){mean, mean / exp(sqrt(below) / count), mean * exp(sqrt(above) / count)};
}

bool is_within_noise(Estimate ratio)
{
    return ratio.low < ratio.high && ratio.low <= 1 && 1 <= ratio.high;
}
