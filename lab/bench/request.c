/* The options of `pclc bench`. One table gives their names and their lines of --help. */
#include "lab/bench/request.h"

#include "driver/options.h"
#include "support/file.h"

#include <stdlib.h>
#include <strings.h>

enum {
    DEFAULT_RUNS = 5,
    DEFAULT_WARMUP = 1,
    DEFAULT_TIMEOUT = 60,
    MOST_RUNS = 100000,
    LARGEST_SIZE = 2000000000
};

static const struct {
    const char *name, *extension;
    Reporter *reporter;
} formats[] = {
    {"table", ".txt", report_table}, {"csv", ".csv", report_csv},
    {"json", ".json", report_json},  {"markdown", ".md", report_markdown},
    {"latex", ".tex", report_latex}, {"html", ".html", report_html},
};

/* The items of "a,b, c". */
static StringVec split_list(Arena *arena, const char *list)
{
    StringVec items = {0};
    char *rest = arena_string(arena, list, strlen(list));
    for (const char *item; (item = strsep(&rest, ","));)
        VEC_PUSH(arena, &items, item + strspn(item, " "));
    return items;
}

static Status take_preset(Request *request, const char *value)
{
    if (request->preset)
        return usage_error("only one --preset can be given");
    for (const Preset *preset = presets; preset->name; preset++) {
        if (strcmp(preset->name, value) == 0) {
            request->preset = preset;
            return STATUS_OK;
        }
    }
    return usage_error("unknown preset '%s'; `pclc bench --help` lists them", value);
}

static Status take_sizes(Arena *arena, Request *request, const char *value)
{
    if (strcmp(value, "quick") == 0 || strcmp(value, "full") == 0) {
        request->named_size = value;
        return STATUS_OK;
    }
    StringVec items = split_list(arena, value);
    for (int i = 0; i < items.count; i++) {
        int64_t size;
        if (option_integer("--size", items.items[i], 1, LARGEST_SIZE, &size) != STATUS_OK)
            return STATUS_USAGE;
        VEC_PUSH(arena, &request->sizes, size);
    }
    return STATUS_OK;
}

static Status take_metrics(Arena *arena, Request *request, const char *value)
{
    StringVec names = split_list(arena, value);
    for (int i = 0; i < names.count; i++) {
        Metric metric = metric_named(names.items[i]);
        if (metric == METRIC_COUNT)
            return usage_error("unknown metric '%s'; `pclc bench --help` lists them",
                               names.items[i]);
        if (!metrics_include(&request->metrics, metric))
            VEC_PUSH(arena, &request->metrics, metric);
    }
    return STATUS_OK;
}

static Status take_format(Request *request, const char *value)
{
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].name, value) == 0) {
            request->reporter = formats[i].reporter;
            return STATUS_OK;
        }
    }
    return usage_error("unknown format '%s'; `pclc bench --help` lists them", value);
}

static Status take_timeout(Request *request, const char *value)
{
    char *end;
    request->timeout = strtod(value, &end);
    if (*end == '\0' && request->timeout > 0 && request->timeout < 1e9)
        return STATUS_OK;
    return usage_error("--timeout needs a number of seconds above 0, not '%s'", value);
}

typedef enum {
    OPTION_CONFIG,
    OPTION_PEER,
    OPTION_PRESET,
    OPTION_SIZE,
    OPTION_INPUT,
    OPTION_RUNS,
    OPTION_WARMUP,
    OPTION_TIMEOUT,
    OPTION_METRICS, /* from here on, they also apply to loaded results */
    OPTION_BASELINE,
    OPTION_FORMAT,
    OPTION_LOAD,
    OPTION_OUTPUT,
    OPTION_COUNT
} Option;

static const struct {
    const char *name, *value, *help;
} options[OPTION_COUNT] = {
    {"--config", "=OPTIONS", "a row, such as \"-O3 -fno-inline\"; repeatable (-O0 to -O3)"},
    {"--peer", "=COMMAND", "a row for a C compiler, such as \"gcc -O2\", on the twin NAME.c"},
    {"--preset", "=NAME", "ready-made rows, before any others; see below"},
    {"--size", "=N,...", "sizes for a built-in program, or `quick` or `full`"},
    {"--input", "=FILE", "standard input for a FILE; repeatable (NAME.input, if there is one)"},
    {"--runs", "=N", "measured runs of each row (5)"},
    {"--warmup", "=N", "unmeasured runs before them (1)"},
    {"--timeout", "=SECONDS", "the limit for one run (60)"},
    {"--metrics", "=NAME,...", "the columns; ratios and bars are of the first (time,size)"},
    {"--baseline", "=ROW", "the row that ratios refer to (the first)"},
    {"--format", "=FORMAT", "table, csv, json, markdown, latex or html (by OUT's extension)"},
    {"--load", "=FILE", "measure nothing, and report the results in this JSON report"},
    {"-o", " OUT", "write the report to OUT"},
};

static Status take_value(Arena *arena, Request *request, Option option, const char *value)
{
    switch (option) {
    case OPTION_CONFIG:
        return rows_add_config(arena, &request->rows, value);
    case OPTION_PEER:
        return rows_add_peer(arena, &request->rows, value);
    case OPTION_PRESET:
        return take_preset(request, value);
    case OPTION_SIZE:
        return take_sizes(arena, request, value);
    case OPTION_INPUT:
        VEC_PUSH(arena, &request->inputs, value);
        return STATUS_OK;
    case OPTION_RUNS:
        return option_integer("--runs", value, 1, MOST_RUNS, &request->runs);
    case OPTION_WARMUP:
        return option_integer("--warmup", value, 0, MOST_RUNS, &request->warmup);
    case OPTION_TIMEOUT:
        return take_timeout(request, value);
    case OPTION_METRICS:
        return take_metrics(arena, request, value);
    case OPTION_BASELINE:
        request->baseline = value;
        return STATUS_OK;
    case OPTION_FORMAT:
        return take_format(request, value);
    case OPTION_LOAD:
        request->load = value;
        return STATUS_OK;
    default:
        request->output = value;
        return STATUS_OK;
    }
}

static void note_measuring_word(Request *request, const char *word)
{
    if (!request->measuring_word)
        request->measuring_word = word;
}

/* An option's value follows an `=`, or is the next word. */
static Status take_option(Arena *arena, Request *request, const char *const *args, int count,
                          int *index)
{
    const char *word = args[(*index)++];
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const char *value = option_value(word, options[option].name);
        if (strcmp(word, options[option].name) == 0)
            value = *index < count ? args[(*index)++] : "";
        if (!value)
            continue;
        if (value[strspn(value, " \t")] == '\0')
            return usage_error("%s needs a value, as in %s%s", options[option].name,
                               options[option].name, options[option].value);
        if (option < OPTION_METRICS)
            note_measuring_word(request, options[option].name);
        return take_value(arena, request, option, value);
    }
    if (word[1] == 'O' || word[1] == 'f')
        return usage_error(
            "options of the compiler go in a row, as in --config=\"-O2 -fno-inline\"; "
            "'%s' stands alone",
            word);
    return usage_error("unknown option '%s'; try `pclc bench --help`", word);
}

static Reporter *reporter_for(const char *path)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(formats[i].extension, path_extension(path)) == 0)
            return formats[i].reporter;
    return report_table;
}

Status request_read(Arena *arena, int count, const char *const *args, Request *request)
{
    *request = (Request){
        .runs = DEFAULT_RUNS, .warmup = DEFAULT_WARMUP, .timeout = DEFAULT_TIMEOUT, .output = "-"};
    for (int i = 0; i < count;) {
        const char *word = args[i];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            request->wants_help = true;
            return STATUS_OK;
        }
        if (strcmp(word, "--list") == 0) {
            request->wants_list = true;
            i++;
        } else if (word[0] != '-') {
            note_measuring_word(request, word);
            VEC_PUSH(arena, &request->programs, args[i]);
            i++;
        } else if (take_option(arena, request, args, count, &i) != STATUS_OK) {
            return STATUS_USAGE;
        }
    }
    if (request->load && request->measuring_word)
        return usage_error("--load measures nothing, so '%s' cannot go with it",
                           request->measuring_word);
    if (request->named_size && request->sizes.count > 0)
        return usage_error("--size=%s cannot go with other sizes", request->named_size);
    if (!request->reporter)
        request->reporter = reporter_for(request->output);
    if (request->load || request->metrics.count > 0)
        return STATUS_OK;
    const Preset *preset = request->preset ? request->preset : &presets[0];
    return take_metrics(arena, request, preset->metrics);
}

void request_help(Text *out)
{
    text_add(out, "Usage: pclc bench [options] [NAME|FILE ...]\n\n"
                  "Compiles built-in programs, or your own, in several ways, checks that the "
                  "outputs agree,\nand compares the times. Without a program it takes the whole "
                  "suite, and without rows\neither, the suite's quick sizes.\n\nOptions:\n");
    for (Option option = 0; option < OPTION_COUNT; option++)
        text_printf(out, "  %s%-*s%s\n", options[option].name,
                    20 - (int)strlen(options[option].name), options[option].value,
                    options[option].help);
    text_printf(out, "  %-20s%s\n\nPresets:\n", "--list", "list the built-in programs");
    for (const Preset *preset = presets; preset->name; preset++)
        text_printf(out, "  %-20s%s\n", preset->name, preset->description);
    text_add(out, "\nMetrics:\n");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        text_printf(out, "  %-20s%s\n", metric_table[metric].name,
                    metric_table[metric].description);
    text_add(out,
             "\nExample:\n  pclc bench quicksort --peer=\"gcc -O2\" --config=-O2 -o sort.html\n");
}
