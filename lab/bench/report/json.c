/* The results as JSON, with every sample, and back. docs/experiments.md describes the format. */
#include "lab/bench/report/report.h"

#include "lab/report/escape.h"
#include "support/os/file.h"
#include "support/source.h"

#include <errno.h>
#include <stdlib.h>

enum {
    FORMAT_VERSION = 2,
    LARGEST_FILE = 1 << 30
};

static const char format_name[] = "pclc-bench";

static json_t *string_to_json(const char *string)
{
    return string ? escape_json(string, strlen(string)) : json_null();
}

static json_t *strings_to_json(const StringVec *strings)
{
    json_t *array = json_array();
    for (int i = 0; i < strings->count; i++)
        json_array_append_new(array, string_to_json(strings->items[i]));
    return array;
}

static json_t *cell_to_json(const Results *results, const Cell *cell)
{
    json_t *samples = json_object();
    for (int i = 0; i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        json_t *values = json_array();
        for (int k = 0; k < cell->samples[metric].count; k++)
            json_array_append_new(values, json_real(cell->samples[metric].items[k]));
        json_object_set_new(samples, metric_table[metric].name, values);
    }
    return json_pack("{ss so si si so}", "outcome", outcome_names[cell->outcome], "problem",
                     string_to_json(cell->problem), "code", cell->code, "runs", cell->runs,
                     "samples", samples);
}

static json_t *trial_to_json(const Results *results, const Trial *trial)
{
    json_t *cells = json_array();
    for (int row = 0; row < results->rows.count; row++)
        json_array_append_new(cells, cell_to_json(results, &trial->cells[row]));
    return json_pack("{so so so so so so}", "program", string_to_json(trial->program), "input",
                     string_to_json(trial->input), "size",
                     trial->size > 0 ? json_integer(trial->size) : json_null(), "source_hash",
                     string_to_json(trial->source_hash), "input_hash",
                     string_to_json(trial->input_hash), "cells", cells);
}

static void add_rows(json_t *root, const Results *results)
{
    json_t *names = json_array(), *details = json_array();
    for (int row = 0; row < results->rows.count; row++) {
        const RowTitle *title = &results->rows.items[row];
        json_t *sweep =
            title->curve
                ? json_pack("{so so si}", "curve", string_to_json(title->curve), "parameter",
                            string_to_json(title->parameter), "value", title->value)
                : json_null();
        json_array_append_new(names, string_to_json(title->name));
        json_array_append_new(details, json_pack("{so so}", "command",
                                                 string_to_json(title->command), "sweep", sweep));
    }
    json_object_set_new(root, "rows", names);
    json_object_set_new(root, "row_details", details);
}

void report_json(Arena *arena, const Results *results, Text *out)
{
    (void)arena;
    json_t *metrics = json_array(), *trials = json_array();
    for (int i = 0; i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        json_array_append_new(metrics, json_pack("{ss ss so}", "name", metric_table[metric].name,
                                                 "unit", metric_table[metric].unit, "unavailable",
                                                 string_to_json(results->unavailable[metric])));
    }
    for (int i = 0; i < results->trials.count; i++)
        json_array_append_new(trials, trial_to_json(results, &results->trials.items[i]));

    json_t *root = json_pack("{ss si}", "format", format_name, "version", FORMAT_VERSION);
    json_object_set_new(root, "command", string_to_json(results->command));
    json_object_set_new(root, "date", string_to_json(results->date));
    json_object_set_new(root, "machine", string_to_json(results->machine));
    json_object_set_new(root, "versions", strings_to_json(&results->versions));
    json_object_set_new(root, "notes", strings_to_json(&results->notes));
    json_object_set_new(root, "runs", json_integer(results->runs));
    json_object_set_new(root, "warmup", json_integer(results->warmup));
    json_object_set_new(root, "ranked", json_boolean(results->is_ranked));
    json_object_set_new(root, "joined", json_boolean(results->is_joined));
    json_object_set_new(root, "metrics", metrics);
    add_rows(root, results);
    json_object_set_new(root, "baseline", json_integer(results->baseline));
    json_object_set_new(root, "trials", trials);
    char *dump = require_memory(json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    text_printf(out, "%s\n", dump);
    free(dump);
    json_decref(root);
}

/* Reading goes on past a wrong field, with a harmless value in its place, and the first such field
 * is reported at the end. */
typedef struct {
    Arena *arena;
    const char *wrong_field;
} Reader;

static bool require(Reader *reader, bool is_right, const char *field)
{
    if (!is_right && !reader->wrong_field)
        reader->wrong_field = field;
    return is_right;
}

static const char *copy_string(Reader *reader, const json_t *value, const char *field)
{
    if (!require(reader, json_is_string(value), field))
        return "";
    return arena_string(reader->arena, json_string_value(value), json_string_length(value));
}

static const char *read_string(Reader *reader, const json_t *object, const char *field)
{
    return copy_string(reader, json_object_get(object, field), field);
}

static bool has_field(const json_t *object, const char *field)
{
    const json_t *value = json_object_get(object, field);
    return value && !json_is_null(value);
}

static const char *read_optional_string(Reader *reader, const json_t *object, const char *field)
{
    return has_field(object, field) ? read_string(reader, object, field) : NULL;
}

static int64_t read_integer(Reader *reader, const json_t *object, const char *field, int64_t most)
{
    const json_t *value = json_object_get(object, field);
    int64_t number = json_integer_value(value);
    return require(reader, json_is_integer(value) && number >= 0 && number <= most, field) ? number
                                                                                           : 0;
}

static const json_t *read_array(Reader *reader, const json_t *object, const char *field)
{
    const json_t *array = json_object_get(object, field);
    require(reader, json_is_array(array), field);
    return array;
}

static StringVec read_strings(Reader *reader, const json_t *object, const char *field)
{
    StringVec strings = {0};
    const json_t *array = read_array(reader, object, field);
    for (size_t i = 0; i < json_array_size(array); i++)
        VEC_PUSH(reader->arena, &strings, copy_string(reader, json_array_get(array, i), field));
    return strings;
}

static Samples read_samples(Reader *reader, const json_t *object, Metric metric)
{
    Samples samples = {0};
    const json_t *array = read_array(reader, object, metric_table[metric].name);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *value = json_array_get(array, i);
        double number = json_number_value(value);
        bool is_plausible = number == 0 || (number > 1e-18 && number < 1e18);
        require(reader, json_is_number(value) && is_plausible, "samples");
        VEC_PUSH(reader->arena, &samples, number);
    }
    return samples;
}

static Cell read_cell(Reader *reader, const Results *results, const json_t *object)
{
    Cell cell = {.code = (int)read_integer(reader, object, "code", results->rows.count - 1),
                 .runs = results->runs};
    if (has_field(object, "runs"))
        cell.runs = (int)read_integer(reader, object, "runs", INT32_MAX);
    const char *outcome = read_string(reader, object, "outcome");
    while (cell.outcome < OUTCOME_COUNT && strcmp(outcome_names[cell.outcome], outcome) != 0)
        cell.outcome++;
    require(reader, cell.outcome < OUTCOME_COUNT, "outcome");
    if (cell.outcome == OUTCOME_FAILED)
        cell.problem = read_string(reader, object, "problem");
    for (int i = 0; cell.outcome == OUTCOME_OK && i < results->metrics.count; i++) {
        Metric metric = results->metrics.items[i];
        cell.samples[metric] = read_samples(reader, json_object_get(object, "samples"), metric);
    }
    return cell;
}

static Trial read_trial(Reader *reader, const Results *results, const json_t *object)
{
    Trial trial = {.cells = NEW_ARRAY(reader->arena, Cell, results->rows.count)};
    trial.program = read_string(reader, object, "program");
    trial.input = read_optional_string(reader, object, "input");
    trial.source_hash = read_optional_string(reader, object, "source_hash");
    trial.input_hash = read_optional_string(reader, object, "input_hash");
    if (has_field(object, "size"))
        trial.size = read_integer(reader, object, "size", INT64_MAX);
    const json_t *cells = read_array(reader, object, "cells");
    require(reader, json_array_size(cells) == (size_t)results->rows.count, "cells");
    for (int row = 0; row < results->rows.count; row++)
        trial.cells[row] = read_cell(reader, results, json_array_get(cells, (size_t)row));
    return trial;
}

static void read_metrics(Reader *reader, const json_t *root, Results *results)
{
    const json_t *metrics = read_array(reader, root, "metrics");
    require(reader, json_array_size(metrics) > 0, "metrics");
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        const json_t *object = json_array_get(metrics, i);
        Metric metric = metric_named(read_string(reader, object, "name"));
        if (!require(reader, metric < METRIC_COUNT, "metrics"))
            return;
        VEC_PUSH(reader->arena, &results->metrics, metric);
        results->unavailable[metric] = read_optional_string(reader, object, "unavailable");
    }
}

/* Version 1 has only the names. */
static void read_rows(Reader *reader, const json_t *root, Results *results)
{
    StringVec names = read_strings(reader, root, "rows");
    require(reader, names.count > 0, "rows");
    for (int row = 0; row < names.count; row++) {
        const json_t *details = json_array_get(json_object_get(root, "row_details"), (size_t)row);
        RowTitle title = {.name = names.items[row]};
        title.command = details ? read_string(reader, details, "command") : title.name;
        if (has_field(details, "sweep")) {
            const json_t *sweep = json_object_get(details, "sweep");
            title.curve = read_string(reader, sweep, "curve");
            title.parameter = read_string(reader, sweep, "parameter");
            title.value = (int)read_integer(reader, sweep, "value", INT32_MAX);
        }
        VEC_PUSH(reader->arena, &results->rows, title);
    }
}

static Status read_results(Arena *arena, const char *path, const json_t *root, Results *results)
{
    Reader *reader = &(Reader){.arena = arena};
    if (strcmp(read_string(reader, root, "format"), format_name) != 0)
        return usage_error("%s is not a report of pclc bench", path);
    int64_t version = read_integer(reader, root, "version", INT32_MAX);
    if (version < 1 || version > FORMAT_VERSION)
        return usage_error("%s is not in version 1 to %d of the format, which this pclc reads",
                           path, FORMAT_VERSION);
    results->command = read_string(reader, root, "command");
    results->date = read_string(reader, root, "date");
    results->machine = read_string(reader, root, "machine");
    results->versions = read_strings(reader, root, "versions");
    results->notes = read_strings(reader, root, "notes");
    results->runs = (int)read_integer(reader, root, "runs", INT32_MAX);
    results->warmup = (int)read_integer(reader, root, "warmup", INT32_MAX);
    results->is_ranked = json_is_true(json_object_get(root, "ranked"));
    results->is_joined = json_is_true(json_object_get(root, "joined"));
    read_rows(reader, root, results);
    results->baseline = (int)read_integer(reader, root, "baseline", results->rows.count - 1);
    read_metrics(reader, root, results);
    const json_t *trials = read_array(reader, root, "trials");
    for (size_t i = 0; i < json_array_size(trials) && !reader->wrong_field; i++)
        VEC_PUSH(arena, &results->trials, read_trial(reader, results, json_array_get(trials, i)));
    if (reader->wrong_field)
        return usage_error("%s: the field \"%s\" is missing or wrong", path, reader->wrong_field);
    return STATUS_OK;
}

static json_t *parse_json(const Text *text, json_error_t *error)
{
    Text unmarked = without_mark(text);
    return json_loadb(unmarked.bytes, unmarked.length, 0, error);
}

Status results_load(Arena *arena, const char *path, Results *results)
{
    Text text = {0};
    Status status = STATUS_OK;
    json_error_t error;
    json_t *root = NULL;
    if (!file_read(path, LARGEST_FILE, &text))
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    else if (!(root = parse_json(&text, &error)))
        status = usage_error("%s:%d: not JSON: %s", path, error.line, error.text);
    else
        status = read_results(arena, path, root, results);
    json_decref(root);
    text_free(&text);
    return status;
}
