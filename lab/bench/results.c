/* The questions that reports ask of the results. */
#include "lab/bench/results.h"

#include "support/text.h"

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

static const Samples *samples_standing_for(const Trial *trial, int row, Metric metric)
{
    const Cell *cell = &trial->cells[row];
    return &trial->cells[cell->outcome == OUTCOME_SKIPPED ? cell->code : row].samples[metric];
}

bool has_value(const Trial *trial, int row, Metric metric)
{
    return samples_standing_for(trial, row, metric)->count > 0;
}

Estimate value_of(const Trial *trial, int row, Metric metric)
{
    Estimate median = median_of(samples_standing_for(trial, row, metric));
    return metric_is_exact(metric) ? exactly(median.value) : median;
}

Estimate compare_rows(const Trial *trial, int row, int baseline, Metric metric)
{
    Estimate ratio = ratio_of(value_of(trial, row, metric), value_of(trial, baseline, metric));
    if (metric_is_exact(metric) ||
        samples_standing_for(trial, row, metric) == samples_standing_for(trial, baseline, metric))
        return exactly(ratio.value);
    if (metric != METRIC_COMPILE_TIME && trial->cells[row].code == trial->cells[baseline].code)
        return (Estimate){ratio.value, 0, INFINITY};
    return ratio;
}

int baseline_in(const Results *results, const Trial *trial)
{
    Metric metric = leading_metric(results);
    if (!has_value(trial, results->baseline, metric))
        for (int row = 0; row < results->rows.count; row++)
            if (has_value(trial, row, metric))
                return row;
    return results->baseline;
}

const char *missing_readings(Arena *arena, const Results *results, const Cell *cell)
{
    StringVec gaps = {0};
    for (int i = 0; cell->outcome == OUTCOME_OK && i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        int count = cell->samples[metric].count;
        if (metric_table[metric].source == FROM_COUNTERS && !results->unavailable[metric] &&
            count < cell->runs)
            VEC_PUSH(arena, &gaps,
                     arena_printf(arena, "%s: read in %d of %d runs", metric_table[metric].name,
                                  count, cell->runs));
    }
    return gaps.count > 0 ? join_strings(arena, &gaps, "; ") : NULL;
}

const char *trial_title(Arena *arena, const Trial *trial)
{
    if (trial->size > 0)
        return arena_printf(arena, "%s, size %" PRId64, trial->program, trial->size);
    if (trial->input)
        return arena_printf(arena, "%s, input %s", trial->program, trial->input);
    return trial->program;
}

bool trials_are_alike(const Trial *a, const Trial *b)
{
    return strcmp(a->program, b->program) == 0 && a->size == b->size &&
           strcmp(a->input ? a->input : "", b->input ? b->input : "") == 0;
}

static bool hashes_agree(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0;
}

bool trials_have_same_files(const Trial *a, const Trial *b)
{
    return hashes_agree(a->source_hash, b->source_hash) &&
           hashes_agree(a->input_hash, b->input_hash);
}

const char *join_strings(Arena *arena, const StringVec *strings, const char *separator)
{
    Text text = {0};
    for (int i = 0; i < strings->count; i++)
        text_printf(&text, "%s%s", i > 0 ? separator : "", strings->items[i]);
    const char *joined = arena_string(arena, text_string(&text), text.length);
    text_free(&text);
    return joined;
}
