/* Medians, and the line between a difference and noise. */
#include "lab/bench/statistics.h"

#include "tests/unit/unit.h"

#include <math.h>

static Estimate estimate(int count, double *values)
{
    return median_of(&(Samples){values, count, count});
}

TEST(the_median_is_the_middle_sample_or_the_mean_of_two)
{
    ck_assert_double_eq(estimate(3, (double[]){9, 1, 2}).value, 2);
    ck_assert_double_eq(estimate(4, (double[]){9, 1, 2, 4}).value, 3);
}

TEST(five_runs_are_too_few_for_an_interval)
{
    Estimate few = estimate(5, (double[]){1, 1, 1, 1, 1});
    Estimate ratio = ratio_of(few, estimate(6, (double[]){2, 2, 2, 2, 2, 2}));
    ck_assert(isnan(margin_of(few)));
    ck_assert(ratio.value == 0.5 && isnan(ratio.low) && !is_within_noise(ratio));
}

TEST(six_runs_give_their_whole_range_and_nine_leave_out_the_extremes)
{
    Estimate six = estimate(6, (double[]){97, 98, 100, 100, 102, 110});
    ck_assert(six.low == 97 && six.high == 110);
    ck_assert_double_eq_tol(margin_of(six), 0.1, 1e-12);
    Estimate nine = estimate(9, (double[]){1, 97, 98, 99, 100, 101, 102, 103, 500});
    ck_assert(nine.low == 97 && nine.high == 103);
}

TEST(a_difference_of_one_percent_is_never_claimed)
{
    ck_assert(is_within_noise(ratio_of(exactly(101), exactly(100))));
    ck_assert(!is_within_noise(ratio_of(exactly(103), exactly(100))));
}

TEST(the_geometric_mean_of_a_half_and_eight_is_two)
{
    Estimate mean =
        geometric_mean((Estimate[]){{0.5, 0.5, 0.5 * exp(0.3)}, {8, 8, 8 * exp(0.4)}}, 2);
    ck_assert_double_eq_tol(mean.value, 2, 1e-12);
    ck_assert_double_eq_tol(mean.low, 2, 1e-12);
    ck_assert_double_eq_tol(mean.high, 2 * exp(0.25), 1e-12);
}

/* ---- Simulations, in each of which the true median is 1 ---- */

enum {
    NORMAL,
    EXPONENTIAL, /* a busy machine */
    LOG_NORMAL,
    SHAPES
};

static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 11) + 0.5) / 0x1p53;
}

static double draw(uint64_t *seed, int shape)
{
    double tail = -log(uniform(seed)), normal = sqrt(2 * tail) * cos(2 * M_PI * uniform(seed));
    if (shape == EXPONENTIAL)
        return 1 + 0.2 * (tail - log(2));
    return shape == NORMAL ? 1 + 0.1 * normal : exp(0.5 * normal);
}

static Estimate simulate(uint64_t *seed, int shape, int count)
{
    double values[100];
    for (int i = 0; i < count; i++)
        values[i] = draw(seed, shape);
    return estimate(count, values);
}

static bool covers(Estimate interval)
{
    return interval.low <= 1 && 1 <= interval.high;
}

/* At 17 runs the true coverage is 95.1 %, so chance is allowed three standard errors: 1 %. */
TEST_ROWS(the_interval_covers_the_median_95_times_in_100, SHAPES)
{
    uint64_t seed = 1;
    for (int runs = FEWEST_FOR_INTERVAL; runs <= 100; runs += runs < 20 ? 1 : 40) {
        int covered = 0;
        for (int i = 0; i < 4000; i++)
            covered += covers(simulate(&seed, row, runs));
        ck_assert_msg(covered >= (runs == 17 ? 3760 : 3800), "%d of 4000 at %d runs", covered,
                      runs);
    }
}

TEST_ROWS(so_do_those_of_a_ratio_and_of_a_mean, SHAPES)
{
    uint64_t seed = 1;
    for (int runs = FEWEST_FOR_INTERVAL; runs < 20; runs += 3) {
        int ratios_covered = 0, means_covered = 0;
        for (int i = 0; i < 500; i++) {
            Estimate ratios[8];
            for (int k = 0; k < COUNT_OF(ratios); k++) {
                Estimate baseline = simulate(&seed, NORMAL, runs);
                ratios[k] = ratio_of(simulate(&seed, row, runs), baseline);
            }
            ratios_covered += covers(ratios[0]);
            means_covered += covers(geometric_mean(ratios, COUNT_OF(ratios)));
        }
        ck_assert_int_ge(MIN(ratios_covered, means_covered), 475);
    }
}

TEST(a_threefold_time_is_nearly_always_called_a_difference)
{
    uint64_t seed = 1;
    int misses = 0;
    for (int i = 0; i < 2000; i++) {
        Estimate slow = simulate(&seed, EXPONENTIAL, FEWEST_FOR_INTERVAL);
        slow = (Estimate){3 * slow.value, 3 * slow.low, 3 * slow.high};
        misses +=
            is_within_noise(ratio_of(slow, simulate(&seed, EXPONENTIAL, FEWEST_FOR_INTERVAL)));
    }
    ck_assert_int_lt(misses, 20);
}
