/* Turns samples into the lines of tables: a table for each trial, the matrix of rows by programs,
 * the means, the best values of a sweep, and what has moved since an earlier study. */
#include "lab/bench/tables.h"

#include "lab/bench/summary.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* So many characters fit across a page. A wider matrix goes on in another table. */
enum {
    MATRIX_WIDTH = 96,
    LEAST_COLUMN_WIDTH = 6
};

/* ---- Numbers and lines ---- */

const char *format_value(Arena *arena, Metric metric, double value)
{
    value *= metric_table[metric].scale;
    return arena_printf(arena, "%.*f", metric_is_exact(metric) ? 0 : value < 10 ? 2 : 1, value);
}

/* Only 0 itself shows as 0.00. */
static const char *format_share(Arena *arena, double share)
{
    return arena_printf(arena, share > 0 && share < 0.005 ? "%.1g" : "%.2f", share);
}

const char *format_ratio(Arena *arena, Estimate ratio)
{
    const char *mark = isnan(ratio.low) ? "?" : is_within_noise(ratio) ? "~" : "";
    return arena_printf(arena, "%s%s", mark, format_share(arena, ratio.value));
}

static Table table_new(Arena *arena, const char *title, const char *const *headings)
{
    Table table = {.title = title};
    VEC_PUSH(arena, &table.headings, "configuration");
    for (; headings && *headings; headings++)
        VEC_PUSH(arena, &table.headings, *headings);
    return table;
}

static Line start_line(Arena *arena, const Results *results, int row, int baseline)
{
    Line line = {.row = row, .remark = "", .rank = row == baseline ? INFINITY : 0};
    VEC_PUSH(arena, &line.fields, row_name(results, row));
    return line;
}

static void add_ratio(Arena *arena, Line *line, Estimate ratio)
{
    VEC_PUSH(arena, &line->fields, format_ratio(arena, ratio));
    line->rank = fmax(line->rank, ratio.value);
}

static void add_remark(Arena *arena, Line *line, const char *remark)
{
    if (remark)
        line->remark = *line->remark ? arena_printf(arena, "%s; %s", line->remark, remark) : remark;
}

static void add_line(Arena *arena, Table *table, Line line)
{
    while (line.fields.count < table->headings.count)
        VEC_PUSH(arena, &line.fields, "-");
    table->longest_bar = fmax(table->longest_bar, fmax(line.bar.value, line.bar.high));
    VEC_PUSH(arena, &table->lines, line);
}

static int compare_ranks(const void *a, const void *b)
{
    const Line *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? -1 : 1;
    return first->row - second->row;
}

/* The rows in `skipped` have the code of row `twin`. */
static void finish_table(Arena *arena, const Results *results, Table *table, StringVec *skipped,
                         int twin)
{
    if (results->is_ranked && table->lines.count > 0)
        qsort(table->lines.items, (size_t)table->lines.count, sizeof(Line), compare_ranks);
    if (skipped->count == 0)
        return;
    /* Each of these rows is its twin and one option more, which alone is worth listing. */
    const char *first = row_name(results, twin);
    size_t length = strlen(first);
    for (int i = 0; i < skipped->count; i++)
        if (strncmp(skipped->items[i], first, length) == 0 && skipped->items[i][length] == ' ')
            skipped->items[i] += length + 1;
    VEC_PUSH(arena, &table->notes,
             arena_printf(arena, "Skipped, since the code is identical to that of %s: %s.", first,
                          join_strings(arena, skipped, ", ")));
}

/* ---- One trial ---- */

static bool shows_margin(const Results *results, Metric metric)
{
    return metric == leading_metric(results) && !metric_is_exact(metric);
}

static void add_measurements(Arena *arena, const Results *results, const Trial *trial, Line *line)
{
    for (int i = 0; i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        bool is_known = has_value(trial, line->row, metric);
        Estimate estimate = is_known ? value_of(trial, line->row, metric) : (Estimate){0, NAN, NAN};
        VEC_PUSH(arena, &line->fields,
                 is_known ? format_value(arena, metric, estimate.value) : "n/a");
        if (metric == leading_metric(results))
            line->bar = estimate;
        if (shows_margin(results, metric))
            VEC_PUSH(arena, &line->fields,
                     isnan(estimate.low)
                         ? "-"
                         : arena_printf(arena, "%.1f%%", 100 * margin_of(estimate)));
    }
}

static Line trial_line(Arena *arena, const Results *results, const Trial *trial, int row,
                       int baseline)
{
    const Cell *cell = &trial->cells[row];
    Line line = start_line(arena, results, row, baseline);
    if (cell->outcome == OUTCOME_FAILED) {
        line.failed = true;
        line.remark = cell->problem;
        return line;
    }
    add_measurements(arena, results, trial, &line);
    if (has_value(trial, row, leading_metric(results)))
        add_ratio(arena, &line, compare_rows(trial, row, baseline, leading_metric(results)));
    if (cell->code != row)
        line.remark = arena_printf(arena, "same code as %s", row_name(results, cell->code));
    add_remark(arena, &line, missing_readings(arena, results, cell));
    return line;
}

static Table trial_table(Arena *arena, const Results *results, const Trial *trial)
{
    Table table = table_new(arena, trial_title(arena, trial), NULL);
    for (int i = 0; i < results->metrics.count; i++) {
        VEC_PUSH(arena, &table.headings, metric_table[results->metrics.items[i]].heading);
        if (shows_margin(results, results->metrics.items[i]))
            VEC_PUSH(arena, &table.headings, "±");
    }
    VEC_PUSH(arena, &table.headings, "ratio");

    StringVec skipped = {0};
    int baseline = baseline_in(results, trial), twin = 0;
    for (int row = 0; row < results->rows.count; row++) {
        if (trial->cells[row].outcome == OUTCOME_SKIPPED) {
            VEC_PUSH(arena, &skipped, row_name(results, row));
            twin = trial->cells[row].code;
        } else if (trial->cells[row].outcome != OUTCOME_ABSENT) {
            add_line(arena, &table, trial_line(arena, results, trial, row, baseline));
        }
    }
    if (baseline != results->baseline)
        VEC_PUSH(arena, &table.notes,
                 arena_printf(arena, "Ratios here are to %s, since %s has no figure.",
                              row_name(results, baseline), row_name(results, results->baseline)));
    finish_table(arena, results, &table, &skipped, twin);
    return table;
}

/* ---- The means ---- */

static int count_outcomes(const Results *results, int row, CellOutcome outcome)
{
    int count = 0;
    for (int i = 0; i < results->trials.count; i++)
        count += results->trials.items[i].cells[row].outcome == outcome;
    return count;
}

static void add_extremes(Arena *arena, const Summary *summary, Line *line)
{
    double lowest = INFINITY, highest = 0;
    const Trial *highest_trial = summary->trials.items[0];
    for (int i = 0; i < summary->trials.count; i++) {
        Estimate ratio;
        mean_ratio(arena, (TrialVec){&summary->trials.items[i], 1, 1}, line->row, summary->baseline,
                   summary->metric, &ratio);
        lowest = fmin(lowest, ratio.value);
        highest_trial = ratio.value > highest ? summary->trials.items[i] : highest_trial;
        highest = fmax(highest, ratio.value);
    }
    VEC_PUSH(arena, &line->fields, format_share(arena, lowest));
    VEC_PUSH(arena, &line->fields, format_share(arena, highest));
    if (highest > lowest)
        line->remark = arena_printf(arena, "highest: %s", trial_title(arena, highest_trial));
}

static Line mean_line(Arena *arena, const Results *results, const Summary *summary, int row)
{
    Line line = start_line(arena, results, row, summary->baseline);
    if (summary->has_mean[row]) {
        Estimate mean = line.bar = summary->means[row];
        VEC_PUSH(arena, &line.fields, arena_printf(arena, "%d", summary->trials.count));
        add_extremes(arena, summary, &line);
        add_ratio(arena, &line, mean);
        if (mean.low < mean.high)
            VEC_PUSH(arena, &line.fields,
                     arena_printf(arena, "%s to %s", format_share(arena, mean.low),
                                  format_share(arena, mean.high)));
    }
    int failures = count_outcomes(results, row, OUTCOME_FAILED);
    line.failed = failures > 0;
    if (line.failed)
        line.remark = arena_printf(arena, "failed in %d of %d", failures, results->trials.count);
    else if (!summary->has_mean[row])
        line.remark = "not measured in all of the tables";
    return line;
}

static Table mean_table(Arena *arena, const Results *results, const Summary *summary)
{
    const char *interval = metric_is_exact(summary->metric) ? NULL : "95% interval";
    Table table = table_new(
        arena,
        arena_printf(arena, "Geometric mean: %s over that of %s",
                     metric_table[summary->metric].name, row_name(results, summary->baseline)),
        (const char *[]){"tables", "lowest", "highest", "ratio", interval, NULL});
    StringVec skipped = {0};
    int twin = 0;
    for (int row = 0; row < results->rows.count; row++) {
        if (count_outcomes(results, row, OUTCOME_SKIPPED) == results->trials.count) {
            VEC_PUSH(arena, &skipped, row_name(results, row));
            twin = results->trials.items[0].cells[row].code;
        } else if (count_outcomes(results, row, OUTCOME_ABSENT) < results->trials.count) {
            add_line(arena, &table, mean_line(arena, results, summary, row));
        }
    }
    if (summary->left_out.count > 0)
        VEC_PUSH(arena, &table.notes,
                 arena_printf(arena, "Left out of every mean: %s.",
                              join_strings(arena, &summary->left_out, "; ")));
    finish_table(arena, results, &table, &skipped, twin);
    return table;
}

/* ---- The matrix ---- */

static const char *matrix_entry(Arena *arena, const Summary *summary, TrialVec trials, int row)
{
    Estimate mean;
    if (mean_ratio(arena, trials, row, summary->baseline, summary->metric, &mean))
        return format_ratio(arena, mean);
    for (int i = 0; i < trials.count; i++)
        if (trials.items[i]->cells[row].outcome == OUTCOME_FAILED)
            return "failed";
    return "-";
}

/* A column is a program, or an input if there is only one program. */
static TrialGroups matrix_columns(Arena *arena, const Results *results, StringVec *headings)
{
    TrialGroups columns = trials_by_program(arena, results);
    for (int i = 0; columns.count > 1 && i < columns.count; i++)
        VEC_PUSH(arena, headings, columns.items[i].items[0]->program);
    if (columns.count > 1)
        return columns;
    TrialVec trials = VEC_POP(&columns);
    for (int i = 0; i < trials.count; i++) {
        const Trial *trial = trials.items[i];
        VEC_PUSH(arena, &columns, ((TrialVec){&trials.items[i], 1, 1}));
        VEC_PUSH(arena, headings,
                 trial->input ? trial->input : arena_printf(arena, "size %" PRId64, trial->size));
    }
    return columns;
}

/* It has the lines of `means`, in the same order. */
static void add_matrix(Arena *arena, const Results *results, const Summary *summary,
                       const Table *means, Tables *tables)
{
    StringVec headings = {0};
    TrialGroups columns = matrix_columns(arena, results, &headings);
    size_t name_width = strlen("configuration"), width = MATRIX_WIDTH;
    for (int i = 0; i < means->lines.count; i++)
        name_width = MAX(name_width, strlen(means->lines.items[i].fields.items[0]));
    for (int column = 0; column < headings.count; column++) {
        size_t column_width = MAX(strlen(headings.items[column]), LEAST_COLUMN_WIDTH) + 2;
        if (width + column_width > MATRIX_WIDTH) {
            const char *title = arena_printf(
                arena, "Ratios: %s over that of %s%s", metric_table[summary->metric].name,
                row_name(results, summary->baseline), column > 0 ? ", continued" : "");
            Table table = table_new(arena, title, NULL);
            for (int i = 0; i < means->lines.count; i++)
                add_line(arena, &table, start_line(arena, results, means->lines.items[i].row, -1));
            VEC_PUSH(arena, &tables->tables, table);
            width = name_width;
        }
        width += column_width;
        Table *table = &VEC_LAST(&tables->tables);
        VEC_PUSH(arena, &table->headings, headings.items[column]);
        for (Line *line = table->lines.items; line < table->lines.items + table->lines.count;
             line++)
            VEC_PUSH(arena, &line->fields,
                     matrix_entry(arena, summary, columns.items[column], line->row));
    }
}

/* ---- A sweep ---- */

static void add_best(Arena *arena, const Results *results, const Summary *summary, IntVec curve,
                     Table *table)
{
    int best = best_of_curve(summary, curve);
    if (best < 0)
        return;
    StringVec ties = {0};
    for (int i = 0; i < curve.count; i++) {
        Estimate ratio;
        int row = curve.items[i];
        if (row != best && mean_ratio(arena, summary->trials, row, best, summary->metric, &ratio) &&
            (ratio.value == 1 || isnan(ratio.low) || is_within_noise(ratio)))
            VEC_PUSH(arena, &ties, arena_printf(arena, "%d", results->rows.items[row].value));
    }
    const RowTitle *title = &results->rows.items[best];
    Line line = {.row = best, .remark = ""};
    VEC_PUSH(arena, &line.fields, title->curve);
    VEC_PUSH(arena, &line.fields, metric_table[summary->metric].name);
    VEC_PUSH(arena, &line.fields, arena_printf(arena, "%s=%d", title->parameter, title->value));
    add_ratio(arena, &line, summary->means[best]);
    if (ties.count > 0)
        line.remark =
            arena_printf(arena, "not told apart from %s", join_strings(arena, &ties, ", "));
    add_line(arena, table, line);
}

static Table sweep_table(Arena *arena, const Results *results, Curves curves)
{
    Table table = table_new(arena, "The best values of the sweep",
                            (const char *[]){"metric", "best", "ratio", NULL});
    for (int i = 0; i < results->metrics.count; i++) {
        Summary summary = summary_of(arena, results, results->metrics.items[i]);
        for (int k = 0; k < curves.count; k++)
            add_best(arena, results, &summary, curves.items[k], &table);
    }
    return table;
}

/* ---- What has moved since an earlier study ---- */

typedef struct {
    Table table;
    int steady, unknown; /* figures that have not moved, and those with too few runs to tell */
} Movements;

static void compare_figure(Arena *arena, const Trial *then, int then_row, const Trial *now,
                           Metric metric, Line line, Movements *movements)
{
    bool had = has_value(then, then_row, metric), has = has_value(now, line.row, metric);
    if (!had && !has)
        return;
    Estimate before = had ? value_of(then, then_row, metric) : exactly(0);
    Estimate after = has ? value_of(now, line.row, metric) : exactly(0);
    Estimate ratio = ratio_of(after, before);
    ratio = metric_is_exact(metric) ? exactly(ratio.value) : ratio;
    if (had && has && (isnan(ratio.low) || ratio.value == 1 || is_within_noise(ratio))) {
        ++*(isnan(ratio.low) ? &movements->unknown : &movements->steady);
        return;
    }
    VEC_PUSH(arena, &line.fields, trial_title(arena, now));
    VEC_PUSH(arena, &line.fields, metric_table[metric].heading);
    VEC_PUSH(arena, &line.fields, had ? format_value(arena, metric, before.value) : "none");
    VEC_PUSH(arena, &line.fields, has ? format_value(arena, metric, after.value) : "none");
    if (had && has)
        add_ratio(arena, &line, ratio);
    add_remark(arena, &line, now->cells[line.row].problem);
    add_line(arena, &movements->table, line);
}

static void compare_trials(Arena *arena, const Results *results, const Trial *then,
                           const Trial *now, Movements *movements)
{
    const Results *earlier = results->earlier;
    if (!trials_have_same_files(then, now))
        VEC_PUSH(arena, &movements->table.notes,
                 arena_printf(arena, "%s: the program or its input has changed.",
                              trial_title(arena, now)));
    bool *is_matched = NEW_ARRAY(arena, bool, earlier->rows.count);
    for (int row = 0; row < results->rows.count; row++) {
        int old = 0;
        while (old < earlier->rows.count &&
               (is_matched[old] || strcmp(row_name(earlier, old), row_name(results, row)) != 0))
            old++;
        if (old == earlier->rows.count)
            continue;
        is_matched[old] = true;
        for (int i = 0; i < results->metrics.count; i++)
            compare_figure(arena, then, old, now, results->metrics.items[i],
                           start_line(arena, results, row, -1), movements);
    }
}

static Table movement_table(Arena *arena, const Results *results)
{
    const Results *earlier = results->earlier;
    Movements movements = {
        .table =
            table_new(arena, arena_printf(arena, "What moved beyond noise since %s", earlier->date),
                      (const char *[]){"program", "metric", "then", "now", "ratio", NULL})};
    for (int i = 0; i < results->trials.count; i++) {
        const Trial *then = earlier->trials.items, *end = then + earlier->trials.count;
        while (then < end && !trials_are_alike(then, &results->trials.items[i]))
            then++;
        if (then < end)
            compare_trials(arena, results, then, &results->trials.items[i], &movements);
    }
    StringVec *notes = &movements.table.notes;
    VEC_PUSH(arena, notes,
             arena_printf(arena,
                          "Figures that moved: %d; that did not: %d; with too few runs to "
                          "tell: %d.",
                          movements.table.lines.count, movements.steady, movements.unknown));
    const char *versions = join_strings(arena, &earlier->versions, "; ");
    if (strcmp(earlier->machine, results->machine) != 0)
        VEC_PUSH(arena, notes, arena_printf(arena, "The machine was: %s.", earlier->machine));
    if (strcmp(versions, join_strings(arena, &results->versions, "; ")) != 0)
        VEC_PUSH(arena, notes, arena_printf(arena, "The versions were: %s.", versions));
    return movements.table;
}

/* ---- The whole report ---- */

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

static bool lacks_an_interval(const Results *results, Metric metric)
{
    for (int i = 0; i < results->trials.count; i++) {
        for (int row = 0; row < results->rows.count; row++) {
            int count = results->trials.items[i].cells[row].samples[metric].count;
            if (count > 0 && count < FEWEST_FOR_INTERVAL)
                return true;
        }
    }
    return false;
}

static void describe_method(Arena *arena, const Results *results, StringVec *notes)
{
    Metric metric = leading_metric(results);
    const char *ratios =
        arena_printf(arena, "Ratios are of %s, to the baseline %s", metric_table[metric].name,
                     row_name(results, results->baseline));
    if (metric_is_exact(metric)) {
        VEC_PUSH(arena, notes, arena_printf(arena, "%s, and are exact.", ratios));
        return;
    }
    VEC_PUSH(arena, notes,
             arena_printf(arena,
                          "Figures are medians of %s%d interleaved run%s, after %d to warm up. %s, "
                          "and ~ marks a difference that lies within the noise.%s",
                          results->is_joined ? "at least " : "", results->runs,
                          results->runs == 1 ? "" : "s", results->warmup, ratios,
                          results->runs >= FEWEST_FOR_INTERVAL
                              ? " ± is the longer arm of a 95% confidence interval."
                              : ""));
    if (lacks_an_interval(results, metric))
        VEC_PUSH(arena, notes,
                 arena_printf(arena,
                              "? marks a ratio whose runs are too few to know its noise: an "
                              "interval takes %d.",
                              FEWEST_FOR_INTERVAL));
}

static void add_facts(Arena *arena, const Results *results, Tables *tables)
{
    StringVec labels = {0};
    for (int row = 0; row < results->rows.count; row++) {
        const RowTitle *title = &results->rows.items[row];
        if (strcmp(title->name, title->command) != 0 && !title->curve)
            VEC_PUSH(arena, &labels, arena_printf(arena, "%s = %s", title->name, title->command));
    }
    const Fact facts[] = {
        {"Command", results->command}, {"Rows", join_strings(arena, &labels, "; ")},
        {"Machine", results->machine}, {"Versions", join_strings(arena, &results->versions, "; ")},
        {"Date", results->date},
    };
    for (int i = 0; i < COUNT_OF(facts); i++)
        if (*facts[i].value)
            VEC_PUSH(arena, &tables->facts, facts[i]);
}

Tables tables_of(Arena *arena, const Results *results)
{
    Tables tables = {.notes = caveats_of(arena, results)};
    describe_method(arena, results, &tables.notes);
    add_facts(arena, results, &tables);
    for (int i = 0; i < results->trials.count; i++)
        VEC_PUSH(arena, &tables.tables, trial_table(arena, results, &results->trials.items[i]));
    if (results->trials.count > 1) {
        Summary summary = summary_of(arena, results, leading_metric(results));
        Table means = mean_table(arena, results, &summary);
        add_matrix(arena, results, &summary, &means, &tables);
        VEC_PUSH(arena, &tables.tables, means);
    }
    Curves curves = sweep_curves(arena, results);
    if (curves.count > 0)
        VEC_PUSH(arena, &tables.tables, sweep_table(arena, results, curves));
    if (results->earlier)
        VEC_PUSH(arena, &tables.tables, movement_table(arena, results));
    return tables;
}
