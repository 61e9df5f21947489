/* The options of `pclc bench`. */
#include "lab/bench/request.h"

#include "lab/command/arguments.h"
#include "support/os/file.h"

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

static Status take_config(Arena *arena, void *rows, const char *value)
{
    return rows_add_config(arena, rows, value);
}

static Status take_peer(Arena *arena, void *rows, const char *value)
{
    return rows_add_peer(arena, rows, value);
}

static Status take_preset(Arena *arena, void *data, const char *value)
{
    (void)arena;
    Request *request = data;

    if (request->preset)
        return usage_error("only one --preset can be given");
    for (const Preset *preset = presets; preset->name; preset++) {
        if (strcmp(preset->name, value) == 0) {
            request->preset = preset;
            return STATUS_OK;
        }
    }
    return usage_error("unknown preset '%s'; 'pclc bench --help' lists them", value);
}

static Status take_sizes(Arena *arena, void *data, const char *value)
{
    Request *request = data;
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

static Status take_metrics(Arena *arena, void *data, const char *value)
{
    Request *request = data;
    StringVec names = split_list(arena, value);
    for (int i = 0; i < names.count; i++) {
        Metric metric = metric_named(names.items[i]);
        if (metric == METRIC_COUNT)
            return usage_error("unknown metric '%s'; 'pclc bench --help' lists them",
                               names.items[i]);
        if (!metrics_include(&request->metrics, metric))
            VEC_PUSH(arena, &request->metrics, metric);
    }
    return STATUS_OK;
}

/* By its name if there is one, and else by the extension of the output. */
static Status choose_format(Request *request, const char *name)
{
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (name ? strcmp(formats[i].name, name) == 0
                 : strcasecmp(formats[i].extension, path_extension(request->output)) == 0) {
            request->reporter = formats[i].reporter;
            return STATUS_OK;
        }
    }
    request->reporter = report_table;
    return name ? usage_error("unknown format '%s'; 'pclc bench --help' lists them", name)
                : STATUS_OK;
}

static Status refuse_option(const char *word)
{
    if (word[1] == 'O' || word[1] == 'f')
        return usage_error("options of the compiler go in a row, as in --config=\"-O2 "
                           "-fno-inline\"; '%s' stands alone",
                           word);
    return usage_error("unknown option '%s'; see 'pclc bench --help'", word);
}

/* The options of `reporting` also apply to loaded results. */
static Status read_words(Arena *arena, Request *request, const OwnOption *measuring,
                         const OwnOption *reporting, int count, const char *const *args)
{
    Status status = STATUS_OK;
    const char *measuring_word = NULL;
    for (int i = 0; i < count && status == STATUS_OK;) {
        const char *word = args[i];
        const OwnOption *option = own_option_find(reporting, word);
        if (!option) {
            option = own_option_find(measuring, word);
            measuring_word = measuring_word ? measuring_word : word;
        }
        if (option) {
            status = own_option_take(arena, option, count, args, &i);
        } else if (word[0] == '-') {
            status = refuse_option(word);
        } else {
            VEC_PUSH(arena, &request->programs, word);
            i++;
        }
    }
    if (status == STATUS_OK && request->load && measuring_word)
        return usage_error("--load measures nothing, so '%s' cannot go with it", measuring_word);
    return status;
}

Status request_read(Arena *arena, int count, const char *const *args, Request *request)
{
    *request = (Request){
        .runs = DEFAULT_RUNS, .warmup = DEFAULT_WARMUP, .timeout = DEFAULT_TIMEOUT, .output = "-"};
    const char *format = NULL;
    const OwnOption measuring[] = {
        {"--config", .take = take_config, .data = &request->rows},
        {"--peer", .take = take_peer, .data = &request->rows},
        {"--preset", .take = take_preset, .data = request},
        {"--size", .take = take_sizes, .data = request},
        {"--input", .texts = &request->inputs},
        {"--runs", .number = &request->runs, .least = 1, .most = MOST_RUNS},
        {"--warmup", .number = &request->warmup, .most = MOST_RUNS},
        {"--timeout", .seconds = &request->timeout},
        {0},
    };
    const OwnOption reporting[] = {
        {"--metrics", .take = take_metrics, .data = request},
        {"--baseline", .text = &request->baseline},
        {"--format", .text = &format},
        {"--load", .text = &request->load},
        {"--list", .flag = &request->wants_list},
        {"-o", .text = &request->output},
        {0},
    };
    if (read_words(arena, request, measuring, reporting, count, args) != STATUS_OK ||
        choose_format(request, format) != STATUS_OK)
        return STATUS_USAGE;
    if (request->named_size && request->sizes.count > 0)
        return usage_error("--size=%s cannot go with other sizes", request->named_size);
    if (request->load || request->metrics.count > 0)
        return STATUS_OK;
    const Preset *preset = request->preset ? request->preset : &presets[0];
    return take_metrics(arena, request, preset->metrics);
}

void request_list_choices(Text *out)
{
    text_add(out, "\nPresets:\n");
    for (const Preset *preset = presets; preset->name; preset++)
        text_printf(out, "  %-20s%s\n", preset->name, preset->description);
    text_add(out, "\nMetrics:\n");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        text_printf(out, "  %-20s%s\n", metric_table[metric].name,
                    metric_table[metric].description);
}
