/* Chooses the trials that all rows share, and takes geometric means over them. */
#include "lab/bench/summary.h"

#include <math.h>
#include <string.h>

/* A geometric mean with one 0 in it is 0, whatever the other terms are. So 0 counts as half of the
 * least that can be measured: better than any other result, and the rest still matters. */
static Estimate above_zero(Estimate estimate, Metric metric)
{
    double least = strcmp(metric_table[metric].unit, "seconds") == 0 ? 0.5e-6 : 0.5;
    return (Estimate){estimate.value == 0 ? least : estimate.value,
                      estimate.low == 0 ? least : estimate.low,
                      estimate.high == 0 ? least : estimate.high};
}

static Estimate term_of_mean(const Trial *trial, int row, int baseline, Metric metric)
{
    Estimate ratio = compare_rows(trial, row, baseline, metric);
    if (ratio.low == 0 && isinf(ratio.high) &&
        trial->cells[row].code == trial->cells[baseline].code)
        return (Estimate){1, 1 - 1e-9, 1 + 1e-9}; /* one executable, so the true ratio is known */
    Estimate finite = ratio_of(above_zero(value_of(trial, row, metric), metric),
                               above_zero(value_of(trial, baseline, metric), metric));
    return ratio.low == ratio.high ? exactly(finite.value) : finite;
}

bool mean_ratio(Arena *arena, TrialVec trials, int row, int baseline, Metric metric, Estimate *mean)
{
    Estimate *terms = NEW_ARRAY(arena, Estimate, trials.count);
    bool is_always_zero = true;
    for (int i = 0; i < trials.count; i++) {
        const Trial *trial = trials.items[i];
        if (!has_value(trial, row, metric) || !has_value(trial, baseline, metric))
            return false;
        terms[i] = term_of_mean(trial, row, baseline, metric);
        is_always_zero &= compare_rows(trial, row, baseline, metric).value == 0;
    }
    *mean = is_always_zero ? exactly(0) : geometric_mean(terms, trials.count);
    return trials.count > 0;
}

static bool has_any_value(const Results *results, int row, Metric metric)
{
    for (int i = 0; i < results->trials.count; i++)
        if (has_value(&results->trials.items[i], row, metric))
            return true;
    return false;
}

/* Takes the trials in which each row that `counts` has a value. */
static void choose_trials(Arena *arena, const Results *results, const bool *counts,
                          Summary *summary)
{
    summary->left_out.count = 0;
    for (int i = 0; i < results->trials.count; i++) {
        const Trial *trial = &results->trials.items[i];
        StringVec reasons = {0};
        for (int row = 0; row < results->rows.count; row++) {
            const char *problem = trial->cells[row].problem;
            if (counts[row] && !has_value(trial, row, summary->metric))
                VEC_PUSH(arena, &reasons,
                         arena_printf(arena, "%s: %s", row_name(results, row),
                                      problem ? problem : "not measured"));
        }
        if (reasons.count == 0)
            VEC_PUSH(arena, &summary->trials, trial);
        else
            VEC_PUSH(arena, &summary->left_out,
                     arena_printf(arena, "%s (%s)", trial_title(arena, trial),
                                  join_strings(arena, &reasons, "; ")));
    }
}

Summary summary_of(Arena *arena, const Results *results, Metric metric)
{
    int rows = results->rows.count;
    Summary summary = {metric, results->baseline, .has_mean = NEW_ARRAY(arena, bool, rows),
                       .means = NEW_ARRAY(arena, Estimate, rows)};
    bool *counts = NEW_ARRAY(arena, bool, rows);
    for (int row = 0; row < rows; row++)
        counts[row] = has_any_value(results, row, metric);
    for (int row = 0; row < rows && !counts[summary.baseline]; row++)
        summary.baseline = counts[row] ? row : summary.baseline;
    choose_trials(arena, results, counts, &summary);
    /* In a large class somebody fails on each program. Then only those who never do are ranked. */
    if (summary.trials.count == 0) {
        for (int row = 0; row < rows; row++)
            counts[row] = row == summary.baseline;
        choose_trials(arena, results, counts, &summary);
    }
    for (int row = 0; row < rows; row++)
        summary.has_mean[row] =
            mean_ratio(arena, summary.trials, row, summary.baseline, metric, &summary.means[row]);
    return summary;
}

TrialGroups trials_by_program(Arena *arena, const Results *results)
{
    TrialGroups groups = {0};
    for (int i = 0; i < results->trials.count; i++) {
        const Trial *trial = &results->trials.items[i];
        int at = 0;
        while (at < groups.count && strcmp(groups.items[at].items[0]->program, trial->program) != 0)
            at++;
        if (at == groups.count)
            VEC_PUSH(arena, &groups, (TrialVec){0});
        VEC_PUSH(arena, &groups.items[at], trial);
    }
    return groups;
}

static bool share_curve(const RowTitle *a, const RowTitle *b)
{
    return strcmp(a->curve, b->curve) == 0 && strcmp(a->parameter, b->parameter) == 0;
}

Curves sweep_curves(Arena *arena, const Results *results)
{
    const RowTitle *titles = results->rows.items;
    Curves curves = {0};
    for (int row = 0; row < results->rows.count; row++) {
        if (!titles[row].curve)
            continue;
        int at = 0;
        while (at < curves.count && !share_curve(&titles[curves.items[at].items[0]], &titles[row]))
            at++;
        if (at == curves.count)
            VEC_PUSH(arena, &curves, (IntVec){0});
        VEC_PUSH(arena, &curves.items[at], row);
    }
    return curves;
}

int best_of_curve(const Summary *summary, IntVec curve)
{
    double sign = summary->metric == METRIC_IPC ? -1 : 1;
    int best = -1;
    for (int i = 0; i < curve.count; i++) {
        int row = curve.items[i];
        if (summary->has_mean[row] &&
            (best < 0 || sign * summary->means[row].value < sign * summary->means[best].value))
            best = row;
    }
    return best;
}
