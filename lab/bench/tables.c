/* Turns samples into the lines of tables: medians, ratios, marks and the geometric mean. */
#include "lab/bench/tables.h"

#include "support/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const char *join_strings(Arena *arena, const StringVec *strings, const char *separator)
{
    Text text = {0};
    for (int i = 0; i < strings->count; i++)
        text_printf(&text, "%s%s", i > 0 ? separator : "", strings->items[i]);
    const char *joined = arena_string(arena, text_string(&text), text.length);
    text_free(&text);
    return joined;
}

static const char *format_value(Arena *arena, Metric metric, const Samples *samples)
{
    if (samples->count == 0)
        return "n/a";
    double value = estimate_of(samples).median * metric_table[metric].scale;
    return arena_printf(arena, "%.*f", metric_is_exact(metric) ? 0 : value < 10 ? 2 : 1, value);
}

static const char *format_ratio(Arena *arena, Ratio ratio)
{
    const char *mark = isnan(ratio.noise) ? "?" : is_within_noise(ratio) ? "~" : "";
    return arena_printf(arena, "%s%.2f", mark, ratio.value);
}

static bool shows_margin(const Results *results, Metric metric)
{
    return metric == leading_metric(results) && !metric_is_exact(metric);
}

static double known_or_zero(double margin)
{
    return isnan(margin) ? 0 : margin;
}

static void add_line(Arena *arena, Table *table, Line line)
{
    while (line.fields.count < table->headings.count)
        VEC_PUSH(arena, &line.fields, "-");
    line.bar.margin = known_or_zero(line.bar.margin);
    table->longest_bar = fmax(table->longest_bar, line.bar.median * (1 + line.bar.margin));
    VEC_PUSH(arena, &table->lines, line);
}

static Line start_line(Arena *arena, const Results *results, int row, int baseline)
{
    Line line = {.row = row, .remark = "", .rank = row == baseline ? INFINITY : 0};
    VEC_PUSH(arena, &line.fields, results->rows.items[row]);
    return line;
}

static void add_ratio(Arena *arena, Line *line, Ratio ratio)
{
    VEC_PUSH(arena, &line->fields, format_ratio(arena, ratio));
    line->rank = fmax(line->rank, ratio.value);
}

static int compare_ranks(const void *a, const void *b)
{
    const Line *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? -1 : 1;
    return first->row - second->row;
}

static void finish_table(Arena *arena, const Results *results, Table *table, StringVec *skipped)
{
    if (results->is_ranked && table->lines.count > 0)
        qsort(table->lines.items, (size_t)table->lines.count, sizeof(Line), compare_ranks);
    if (skipped->count == 0)
        return;
    /* Each of these rows is the first and one option more, which alone is worth listing. */
    const char *first = results->rows.items[0];
    size_t length = strlen(first);
    for (int i = 0; i < skipped->count; i++)
        if (strncmp(skipped->items[i], first, length) == 0 && skipped->items[i][length] == ' ')
            skipped->items[i] += length + 1;
    table->note = arena_printf(arena, "Skipped, since the code is identical to that of %s: %s.",
                               first, join_strings(arena, skipped, ", "));
}

static void add_measurements(Arena *arena, const Results *results, const Cell *cell, Line *line)
{
    for (int i = 0; i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        const Samples *samples = &cell->samples[metric];
        VEC_PUSH(arena, &line->fields, format_value(arena, metric, samples));
        if (metric == leading_metric(results) && samples->count > 0)
            line->bar = estimate_of(samples);
        if (shows_margin(results, metric))
            VEC_PUSH(arena, &line->fields,
                     samples->count > 1 ? arena_printf(arena, "%.1f%%", 100 * line->bar.margin)
                                        : "-");
    }
}

static Line trial_line(Arena *arena, const Results *results, const Trial *trial, int row)
{
    const Cell *cell = &trial->cells[row];
    int baseline = baseline_in(results, trial);
    Line line = start_line(arena, results, row, baseline);
    if (cell->outcome == OUTCOME_FAILED) {
        line.failed = true;
        line.remark = cell->problem;
        return line;
    }
    add_measurements(arena, results, cell, &line);
    Ratio ratio;
    if (compare_rows(results, trial, row, baseline, &ratio))
        add_ratio(arena, &line, ratio);
    if (cell->code != row)
        line.remark = arena_printf(arena, "same code as %s", results->rows.items[cell->code]);
    return line;
}

static Table trial_table(Arena *arena, const Results *results, const Trial *trial)
{
    Table table = {.title = trial_title(arena, trial)};
    VEC_PUSH(arena, &table.headings, "configuration");
    for (int i = 0; i < results->metrics.count; i++) {
        VEC_PUSH(arena, &table.headings, metric_table[results->metrics.items[i]].heading);
        if (shows_margin(results, results->metrics.items[i]))
            VEC_PUSH(arena, &table.headings, "±");
    }
    VEC_PUSH(arena, &table.headings, "ratio");

    StringVec skipped = {0};
    for (int row = 0; row < results->rows.count; row++) {
        if (trial->cells[row].outcome == OUTCOME_SKIPPED)
            VEC_PUSH(arena, &skipped, results->rows.items[row]);
        else if (trial->cells[row].outcome != OUTCOME_ABSENT)
            add_line(arena, &table, trial_line(arena, results, trial, row));
    }
    finish_table(arena, results, &table, &skipped);
    return table;
}

static int count_outcomes(const Results *results, int row, CellOutcome outcome)
{
    int count = 0;
    for (int i = 0; i < results->trials.count; i++)
        count += results->trials.items[i].cells[row].outcome == outcome;
    return count;
}

/* One row's ratios, over the trials in which it has one. */
typedef struct {
    VEC(Ratio) ratios;
    double lowest, highest;
    const Trial *highest_trial;
} Series;

static Series series_of(Arena *arena, const Results *results, int row, int baseline)
{
    Series series = {.lowest = INFINITY};
    for (int i = 0; i < results->trials.count; i++) {
        const Trial *trial = &results->trials.items[i];
        Ratio ratio;
        if (!compare_rows(results, trial, row, baseline, &ratio) || ratio.value <= 0)
            continue;
        /* Where the executables are the same, the true ratio is known. */
        if (isinf(ratio.noise))
            ratio = (Ratio){1, DBL_EPSILON};
        VEC_PUSH(arena, &series.ratios, ratio);
        series.lowest = fmin(series.lowest, ratio.value);
        if (ratio.value > series.highest) {
            series.highest = ratio.value;
            series.highest_trial = trial;
        }
    }
    return series;
}

static Line summary_line(Arena *arena, const Results *results, int row, int baseline)
{
    Line line = start_line(arena, results, row, baseline);
    Series series = series_of(arena, results, row, baseline);
    int failures = count_outcomes(results, row, OUTCOME_FAILED);
    VEC_PUSH(arena, &line.fields, arena_printf(arena, "%d", series.ratios.count));
    if (series.highest_trial) {
        Ratio mean = geometric_mean(series.ratios.items, series.ratios.count);
        VEC_PUSH(arena, &line.fields, arena_printf(arena, "%.2f", series.lowest));
        VEC_PUSH(arena, &line.fields, arena_printf(arena, "%.2f", series.highest));
        add_ratio(arena, &line, mean);
        line.bar = (Estimate){mean.value, mean.noise};
        if (series.highest > series.lowest)
            line.remark = arena_printf(arena, "highest: %s", series.highest_trial->program);
    }
    line.failed = failures > 0;
    if (line.failed)
        line.remark = arena_printf(arena, "leaves out %d that failed", failures);
    return line;
}

static Table summary_table(Arena *arena, const Results *results)
{
    static const char *const headings[] = {"configuration", "tables", "lowest", "highest", "ratio"};
    int baseline = baseline_in(results, &results->trials.items[0]);
    for (int i = 0; i < results->trials.count; i++)
        if (baseline_in(results, &results->trials.items[i]) == results->baseline)
            baseline = results->baseline;
    Table table = {.title = arena_printf(arena, "Geometric mean: %s over that of %s",
                                         metric_table[leading_metric(results)].name,
                                         results->rows.items[baseline])};
    for (int i = 0; i < COUNT_OF(headings); i++)
        VEC_PUSH(arena, &table.headings, headings[i]);

    StringVec skipped = {0};
    for (int row = 0; row < results->rows.count; row++) {
        int present = results->trials.count - count_outcomes(results, row, OUTCOME_ABSENT);
        if (present > count_outcomes(results, row, OUTCOME_SKIPPED))
            add_line(arena, &table, summary_line(arena, results, row, baseline));
        else if (present > 0)
            VEC_PUSH(arena, &skipped, results->rows.items[row]);
    }
    finish_table(arena, results, &table, &skipped);
    return table;
}

StringVec caveats_of(Arena *arena, const Results *results)
{
    StringVec caveats = {0}, missing = {0};
    for (int i = 0; i < results->notes.count; i++)
        VEC_PUSH(arena, &caveats, results->notes.items[i]);
    for (int i = 0; i < results->metrics.count; i++) {
        const char *reason = results->unavailable[results->metrics.items[i]];
        if (!reason)
            continue;
        VEC_PUSH(arena, &missing, metric_table[results->metrics.items[i]].name);
        const char *next = i + 1 < results->metrics.count
                               ? results->unavailable[results->metrics.items[i + 1]]
                               : NULL;
        if (next && strcmp(next, reason) == 0)
            continue;
        const char *names = join_strings(arena, &missing, ", ");
        VEC_PUSH(arena, &caveats, arena_printf(arena, "n/a for %s: %s.", names, reason));
        missing.count = 0;
    }
    return caveats;
}

static const char *describe_method(Arena *arena, const Results *results)
{
    Metric metric = leading_metric(results);
    const char *name = metric_table[metric].name;
    if (metric_is_exact(metric))
        return arena_printf(arena, "Ratios are of %s, which is exact.", name);
    if (results->runs == 1)
        return arena_printf(arena,
                            "Ratios are of %s. ? marks one whose noise is not known, as "
                            "there was a single run.",
                            name);
    return arena_printf(arena,
                        "Figures are medians of %d interleaved runs, after %d to warm up; ± is a "
                        "95%% confidence interval. Ratios are of %s, and ~ marks a difference "
                        "that lies within the noise.",
                        results->runs, results->warmup, name);
}

Tables tables_of(Arena *arena, const Results *results)
{
    Tables tables = {.notes = caveats_of(arena, results)};
    VEC_PUSH(arena, &tables.notes, describe_method(arena, results));
    const Fact facts[] = {
        {"Command", results->command},
        {"Machine", results->machine},
        {"Versions", join_strings(arena, &results->versions, "; ")},
        {"Date", results->date},
    };
    for (int i = 0; i < COUNT_OF(facts); i++)
        VEC_PUSH(arena, &tables.facts, facts[i]);

    for (int i = 0; i < results->trials.count; i++) {
        const Trial *trial = &results->trials.items[i];
        VEC_PUSH(arena, &tables.tables, trial_table(arena, results, trial));
        tables.has_summary |= strcmp(trial->program, results->trials.items[0].program) != 0;
    }
    if (tables.has_summary)
        VEC_PUSH(arena, &tables.tables, summary_table(arena, results));
    return tables;
}
