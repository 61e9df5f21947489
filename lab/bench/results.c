/* The questions that reports ask of the results. */
#include "lab/bench/results.h"

#include <inttypes.h>
#include <math.h>

const char *const outcome_names[OUTCOME_COUNT] = {"absent", "ok", "skipped", "failed"};

bool results_have_failure(const Results *results)
{
    for (int i = 0; i < results->trials.count; i++)
        for (int row = 0; row < results->rows.count; row++)
            if (results->trials.items[i].cells[row].outcome == OUTCOME_FAILED)
                return true;
    return false;
}

Metric leading_metric(const Results *results)
{
    for (int i = 0; i < results->metrics.count; i++)
        if (!results->unavailable[results->metrics.items[i]])
            return results->metrics.items[i];
    return results->metrics.items[0];
}

int baseline_in(const Results *results, const Trial *trial)
{
    if (trial->cells[results->baseline].outcome == OUTCOME_ABSENT)
        for (int row = 0; row < results->rows.count; row++)
            if (trial->cells[row].outcome != OUTCOME_ABSENT)
                return row;
    return results->baseline;
}

static const Samples *samples_standing_for(const Trial *trial, int row, Metric metric)
{
    const Cell *cell = &trial->cells[row];
    return &trial->cells[cell->outcome == OUTCOME_SKIPPED ? cell->code : row].samples[metric];
}

bool compare_rows(const Results *results, const Trial *trial, int row, int baseline, Ratio *ratio)
{
    Metric metric = leading_metric(results);
    const Samples *above = samples_standing_for(trial, row, metric);
    const Samples *below = samples_standing_for(trial, baseline, metric);
    if (above->count == 0 || below->count == 0)
        return false;
    Estimate estimate = estimate_of(above), reference = estimate_of(below);
    if (reference.median <= 0)
        return false;
    *ratio = ratio_of(estimate, reference);
    if (metric_is_exact(metric) || above == below)
        ratio->noise = 0;
    else if (metric != METRIC_COMPILE_TIME && trial->cells[row].code == trial->cells[baseline].code)
        ratio->noise = INFINITY; /* the same executable: any difference is chance */
    return true;
}

const char *trial_title(Arena *arena, const Trial *trial)
{
    if (trial->size > 0)
        return arena_printf(arena, "%s, size %" PRId64, trial->program, trial->size);
    if (trial->input)
        return arena_printf(arena, "%s, input %s", trial->program, trial->input);
    return trial->program;
}
