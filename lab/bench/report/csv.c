/* The report for spreadsheets and scripts: a line for each program, input and configuration. */
#include "lab/bench/report/report.h"

#include "lab/report/escape.h"

#include <math.h>

static void add_field(Text *out, const char *string)
{
    text_add_char(out, ',');
    escape_csv(out, string ? string : "");
}

/* As a command, since a spreadsheet would take a bare "-O2" for a formula. */
static const char *row_command(Arena *arena, const Results *results, int row)
{
    const char *name = row_name(results, row);
    return name[0] == '-' ? arena_printf(arena, "pclc %s", name) : name;
}

static void add_metric(Text *out, Metric metric, const Cell *cell)
{
    Estimate estimate = {NAN, NAN, NAN};
    if (cell->samples[metric].count > 0)
        estimate = median_of(&cell->samples[metric]);
    if (isnan(estimate.value))
        add_field(out, cell->outcome == OUTCOME_OK ? "n/a" : "");
    else
        text_printf(out, ",%.15g", estimate.value);
    if (metric_is_exact(metric))
        return;
    text_add_char(out, ',');
    if (!isnan(estimate.low))
        text_printf(out, "%.4f", margin_of(estimate));
}

static void add_comparison(Text *out, const Results *results, const Trial *trial, int row)
{
    Metric metric = leading_metric(results);
    if (has_value(trial, row, metric)) {
        Estimate ratio = compare_rows(trial, row, baseline_in(results, trial), metric);
        text_printf(out, ",%.4f", ratio.value);
        add_field(out, isnan(ratio.low) ? "" : is_within_noise(ratio) ? "yes" : "no");
    } else {
        text_add(out, ",,");
    }
}

static void add_line(Arena *arena, Text *out, const Results *results, const Trial *trial, int row)
{
    const Cell *cell = &trial->cells[row];
    escape_csv(out, trial->program);
    add_field(out, trial->input);
    if (trial->size > 0)
        text_add_integer(out, trial->size);
    add_field(out, row_command(arena, results, row));
    add_field(out, outcome_names[cell->outcome]);
    for (int i = 0; i < results->metrics.count; i++)
        add_metric(out, results->metrics.items[i], cell);
    add_comparison(out, results, trial, row);
    add_field(out, cell->code != row ? row_command(arena, results, cell->code) : NULL);
    add_field(out, cell->problem ? cell->problem : missing_readings(arena, results, cell));
    add_field(out, results->machine);
    add_field(out, join_strings(arena, &results->versions, "; "));
    add_field(out, results->command);
    add_field(out, row_command(arena, results, baseline_in(results, trial)));
    text_add_char(out, '\n');
}

void report_csv(Arena *arena, const Results *results, Text *out)
{
    text_add(out, "program,input,configuration,outcome");
    for (int i = 0; i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        add_field(out, metric_table[metric].name);
        if (!metric_is_exact(metric))
            text_printf(out, ",%s-margin", metric_table[metric].name);
    }
    text_add(out, ",ratio,within-noise,same-code-as,problem,machine,versions,command,baseline\n");
    for (int i = 0; i < results->trials.count; i++)
        for (int row = 0; row < results->rows.count; row++)
            if (results->trials.items[i].cells[row].outcome != OUTCOME_ABSENT)
                add_line(arena, out, results, &results->trials.items[i], row);
}
