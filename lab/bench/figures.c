/* Chooses what to plot, and axes with round numbers on them. */
#include "lab/bench/figures.h"

#include "lab/bench/summary.h"
#include "lab/bench/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOGARITHMIC_FROM = 100, /* the ratio of an axis's ends */
    MOST_STEPS = 7
};

CurveStyle curve_style(int index)
{
    static const CurveStyle markers[COLOUR_COUNT] = {
        {.rgb = "0a69c7", .corners = 0},
        {.rgb = "d1560b", .corners = 4, .turn = 45},
        {.rgb = "1a7f37", .corners = 3},
        {.rgb = "a23bc4", .corners = 4},
        {.rgb = "9a7700", .corners = 3, .turn = 180},
        {.rgb = "0b8f96", .corners = 3, .turn = 90},
        {.rgb = "c9246b", .corners = 3, .turn = 270},
    };
    static const int dashes[][2] = {{0, 0}, {5, 2}, {1, 2}, {10, 3}};
    CurveStyle style = markers[index % COLOUR_COUNT];
    style.colour = index % COLOUR_COUNT;
    style.is_hollow = index / COLOUR_COUNT % 2;
    style.dash = dashes[index % COUNT_OF(dashes)][0];
    style.gap = dashes[index % COUNT_OF(dashes)][1];
    return style;
}

/* ---- Axes ---- */

static const char *tick_label(Arena *arena, double value)
{
    if (value >= 1e9)
        return arena_printf(arena, "%gG", value / 1e9);
    return value >= 1e6 ? arena_printf(arena, "%gM", value / 1e6)
                        : arena_printf(arena, "%g", value);
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double most, bool is_whole)
{
    double power = pow(10, floor(log10(most / MOST_STEPS))), share = most / MOST_STEPS / power;
    double step = power * (share <= 1 ? 1 : share <= 2 ? 2 : share <= 5 ? 5 : 10);
    return is_whole ? fmax(step, 1) : step;
}

/* A linear axis starts at 0, and so is the one to take if a value is 0. */
static void fit_axis(Arena *arena, Axis *axis, double least, double most, bool is_whole)
{
    most = most > 0 ? most : 1;
    axis->is_logarithmic = least > 0 && most >= LOGARITHMIC_FROM * least;
    if (axis->is_logarithmic) {
        axis->label = arena_printf(arena, "%s, logarithmic", axis->label);
        for (int power = (int)floor(log10(least)); power <= (int)ceil(log10(most)); power++)
            VEC_PUSH(arena, &axis->ticks, pow(10, power));
    } else {
        double step = round_step(most, is_whole);
        for (int i = 0; i <= (int)ceil(most / step - 1e-9); i++)
            VEC_PUSH(arena, &axis->ticks, i * step);
    }
    for (int i = 0; i < axis->ticks.count; i++)
        VEC_PUSH(arena, &axis->tick_labels, tick_label(arena, axis->ticks.items[i]));
}

static int compare_points(const void *a, const void *b)
{
    const Point *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

/* `is_whole` says that the values are counts. */
static void add_figure(Arena *arena, Figures *figures, Figure figure, bool is_whole)
{
    double left = INFINITY, right = 0, bottom = figure.has_bars ? 0 : INFINITY, top = 0;
    bool has_failure = false;
    for (int i = 0; i < figure.series.count; i++) {
        const Series *series = &figure.series.items[i];
        if (series->points.count > 0)
            qsort(series->points.items, (size_t)series->points.count, sizeof(Point),
                  compare_points);
        for (int k = 0; k < series->points.count; k++) {
            Point point = series->points.items[k];
            left = fmin(left, point.x);
            right = fmax(right, point.x);
            bottom = point.failed ? bottom : fmin(bottom, fmin(point.y.value, point.y.low));
            top = fmax(top, fmax(point.y.value, point.y.high));
            has_failure |= point.failed;
        }
    }
    if (has_failure)
        figure.note = arena_printf(arena, "%s A cross at the top marks a failure.", figure.note);
    if (!figure.has_bars)
        fit_axis(arena, &figure.x, left, right, true);
    fit_axis(arena, &figure.y, bottom, top, is_whole);
    VEC_PUSH(arena, figures, figure);
}

/* ---- What is plotted ---- */

static Estimate shown_value(const Trial *trial, int row, Metric metric)
{
    Estimate estimate = value_of(trial, row, metric);
    double scale = metric_table[metric].scale;
    return (Estimate){estimate.value * scale, estimate.low * scale, estimate.high * scale};
}

static const char *note_on_intervals(const Results *results, Metric metric)
{
    if (metric_is_exact(metric))
        return "The figures are exact.";
    return results->runs >= FEWEST_FOR_INTERVAL ? "Whiskers are 95% intervals."
                                                : "The runs are too few for intervals.";
}

static bool has_outcome(const Results *results, int row, CellOutcome outcome)
{
    for (int i = 0; i < results->trials.count; i++)
        if (results->trials.items[i].cells[row].outcome == outcome)
            return true;
    return false;
}

static const char *legend_name(Arena *arena, const Results *results, int row, int baseline)
{
    return arena_printf(arena, "%s%s", row_name(results, row),
                        row == baseline ? " (baseline)" : "");
}

/* A figure whose values are those of the only trial, or else the means of all. */
static Figure overall_figure(Arena *arena, const Results *results, const Summary *summary)
{
    const MetricInfo *metric = &metric_table[summary->metric];
    Figure figure = {.note = note_on_intervals(results, summary->metric)};
    if (results->trials.count == 1) {
        figure.title =
            arena_printf(arena, "%s: %s", trial_title(arena, results->trials.items), metric->name);
        figure.y.label = metric->heading;
        return figure;
    }
    figure.title = arena_printf(arena, "Geometric mean of %s", metric->name);
    figure.y.label = arena_printf(arena, "ratio to %s", row_name(results, summary->baseline));
    figure.note = arena_printf(arena, "Over %d of %d programs and inputs. %s",
                               summary->trials.count, results->trials.count, figure.note);
    return figure;
}

static Estimate overall_value(const Results *results, const Summary *summary, int row)
{
    return results->trials.count == 1 ? shown_value(results->trials.items, row, summary->metric)
                                      : summary->means[row];
}

static void add_bars(Arena *arena, const Results *results, Figures *figures)
{
    Summary summary = summary_of(arena, results, leading_metric(results));
    Figure figure = overall_figure(arena, results, &summary);
    figure.has_bars = true;
    bool is_single = results->trials.count == 1;
    for (int row = 0; row < results->rows.count; row++) {
        bool failed = has_outcome(results, row, OUTCOME_FAILED);
        if (!failed && !has_outcome(results, row, OUTCOME_OK))
            continue;
        Series bar = {legend_name(arena, results, row, summary.baseline),
                      .remark = failed ? "failed" : "n/a"};
        if (summary.has_mean[row]) {
            Estimate value = overall_value(results, &summary, row);
            VEC_PUSH(arena, &bar.points, (Point){.y = value});
            double unscaled = value.value / metric_table[summary.metric].scale;
            bar.remark = arena_printf(arena, "%s%s",
                                      is_single ? format_value(arena, summary.metric, unscaled)
                                                : format_ratio(arena, value),
                                      failed ? ", some failed" : "");
        }
        VEC_PUSH(arena, &figure.series, bar);
    }
    add_figure(arena, figures, figure, is_single && metric_is_exact(summary.metric));
}

static Series sweep_series(Arena *arena, const Results *results, const Summary *summary,
                           IntVec curve)
{
    const RowTitle *titles = results->rows.items;
    int best = best_of_curve(summary, curve);
    Series series = {.name = titles[curve.items[0]].curve};
    if (best >= 0)
        series.name = arena_printf(arena, "%s (best at %d)", series.name, titles[best].value);
    for (int i = 0; i < curve.count; i++) {
        int row = curve.items[i];
        if (summary->has_mean[row])
            VEC_PUSH(arena, &series.points,
                     ((Point){titles[row].value, overall_value(results, summary, row),
                              .is_best = row == best}));
        if (has_outcome(results, row, OUTCOME_FAILED))
            VEC_PUSH(arena, &series.points, ((Point){titles[row].value, .failed = true}));
    }
    return series;
}

/* One figure for each parameter, of which joined results may have several. */
static void add_sweeps(Arena *arena, const Results *results, Curves curves, Metric metric,
                       Figures *figures)
{
    Summary summary = summary_of(arena, results, metric);
    bool *is_drawn = NEW_ARRAY(arena, bool, curves.count);
    for (int first = 0; first < curves.count; first++) {
        if (is_drawn[first])
            continue;
        Figure figure = overall_figure(arena, results, &summary);
        figure.x.label = results->rows.items[curves.items[first].items[0]].parameter;
        figure.title = arena_printf(arena, "%s against %s", figure.title, figure.x.label);
        figure.note = arena_printf(arena, "%s A ring marks the best value.", figure.note);
        for (int i = first; i < curves.count; i++) {
            if (strcmp(results->rows.items[curves.items[i].items[0]].parameter, figure.x.label) !=
                0)
                continue;
            is_drawn[i] = true;
            VEC_PUSH(arena, &figure.series,
                     sweep_series(arena, results, &summary, curves.items[i]));
        }
        add_figure(arena, figures, figure, results->trials.count == 1 && metric_is_exact(metric));
    }
}

static void add_size_curves(Arena *arena, const Results *results, TrialVec trials, Figures *figures)
{
    Metric metric = leading_metric(results);
    Figure figure = {arena_printf(arena, "%s: %s against size", trials.items[0]->program,
                                  metric_table[metric].name),
                     note_on_intervals(results, metric), .x.label = "size of the input",
                     .y.label = metric_table[metric].heading};
    bool has_curve = false;
    for (int row = 0; row < results->rows.count; row++) {
        Series series = {.name = legend_name(arena, results, row, results->baseline)};
        bool is_run = false, failed = false;
        for (int i = 0; i < trials.count; i++) {
            const Trial *trial = trials.items[i];
            Point point = {(double)trial->size,
                           .failed = trial->cells[row].outcome == OUTCOME_FAILED};
            if (trial->size == 0 || !(point.failed || has_value(trial, row, metric)))
                continue;
            point.y = point.failed ? point.y : shown_value(trial, row, metric);
            VEC_PUSH(arena, &series.points, point);
            is_run |= trial->cells[row].outcome != OUTCOME_SKIPPED;
            failed |= point.failed;
        }
        series.name = arena_printf(arena, "%s%s", series.name, failed ? " (failed)" : "");
        has_curve |= series.points.count > 1;
        if (is_run)
            VEC_PUSH(arena, &figure.series, series);
    }
    if (has_curve)
        add_figure(arena, figures, figure, metric_is_exact(metric));
}

Figures figures_of(Arena *arena, const Results *results)
{
    Figures figures = {0};
    Curves curves = sweep_curves(arena, results);
    for (int i = 0; i < results->metrics.count; i++)
        if (!results->unavailable[results->metrics.items[i]])
            add_sweeps(arena, results, curves, results->metrics.items[i], &figures);
    TrialGroups programs = trials_by_program(arena, results);
    for (int i = 0; i < programs.count; i++)
        add_size_curves(arena, results, programs.items[i], &figures);
    add_bars(arena, results, &figures);
    return figures;
}
