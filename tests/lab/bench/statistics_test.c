/* Medians, and the line between a difference and noise. */
#include "lab/bench/statistics.h"

#include "support/map.h"
#include "tests/unit/unit.h"

#include <math.h>

static Estimate estimate(int count, double *values)
{
    return estimate_of(&(Samples){values, count, count});
}

TEST(the_median_is_the_middle_sample_or_the_mean_of_two)
{
    ck_assert_double_eq(estimate(3, (double[]){9, 1, 2}).median, 2);
    ck_assert_double_eq(estimate(4, (double[]){9, 1, 2, 4}).median, 3);
}

TEST(the_margin_follows_from_the_quartiles)
{
    /* 2.78 * 1.253 * (102 - 98) / 1.349 / sqrt(5) = 4.62 */
    ck_assert_double_eq_tol(estimate(5, (double[]){97, 98, 100, 102, 500}).margin, 0.0462, 1e-4);
}

TEST(a_single_run_says_nothing_of_the_noise)
{
    Ratio ratio = ratio_of(estimate(1, (double[]){1}), estimate(1, (double[]){2}));
    ck_assert(ratio.value == 0.5 && isnan(ratio.noise) && !is_within_noise(ratio));
}

TEST(one_disturbed_run_hides_no_difference)
{
    Estimate fast = estimate(5, (double[]){90, 91, 400, 90, 89});
    Estimate slow = estimate(5, (double[]){100, 101, 99, 100, 102});
    ck_assert(!is_within_noise(ratio_of(fast, slow)));
}

TEST(a_difference_of_one_percent_is_never_claimed)
{
    Estimate first = estimate(3, (double[]){100, 100, 100});
    ck_assert(is_within_noise(ratio_of(first, estimate(3, (double[]){101, 101, 101}))));
}

TEST(the_geometric_mean_of_a_half_and_eight_is_two)
{
    Ratio mean = geometric_mean((Ratio[]){{0.5, 0.3}, {8, 0.4}}, 2);
    ck_assert_double_eq_tol(mean.value, 2, 1e-12);
    ck_assert_double_eq_tol(mean.noise, 0.25, 1e-12);
}

/* Runs on a busy machine: each is slowed by an exponentially distributed share, 10 % on average. */
static Estimate noisy_runs(uint64_t *seed, int count, double seconds)
{
    double values[20];
    for (int i = 0; i < count; i++) {
        *seed = hash_mix(*seed + 1, 0);
        values[i] = seconds * (1 - 0.1 * log((double)(*seed % 10000 + 1) / 10000));
    }
    return estimate(count, values);
}

static const int run_counts[] = {3, 5, 10, 20};

TEST_ROWS(noise_is_seldom_called_a_difference_and_a_threefold_time_nearly_always,
          COUNT_OF(run_counts))
{
    uint64_t seed = 1;
    int false_alarms = 0, misses = 0, runs = run_counts[row];
    for (int i = 0; i < 2000; i++) {
        Estimate baseline = noisy_runs(&seed, runs, 1);
        false_alarms += !is_within_noise(ratio_of(noisy_runs(&seed, runs, 1), baseline));
        misses += is_within_noise(ratio_of(noisy_runs(&seed, runs, 3), baseline));
    }
    ck_assert_int_lt(false_alarms, 100);
    ck_assert_int_lt(misses, 20);
}
