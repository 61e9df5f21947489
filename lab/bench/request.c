/* The options of `pclc bench`. */
#include "lab/bench/request.h"

#include "lab/command/arguments.h"
#include "support/command_line.h"
#include "support/os/file.h"
#include "support/os/output.h"

#include <stdlib.h>

enum {
    DEFAULT_RUNS = FEWEST_FOR_INTERVAL,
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
    {"html", ".htm", report_html},   {"svg", ".svg", report_svg},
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
    return rows_add(arena, rows, ROW_PCLC, value);
}

static Status take_peer(Arena *arena, void *rows, const char *value)
{
    return rows_add(arena, rows, ROW_PEER, value);
}

static Status take_compiler(Arena *arena, void *rows, const char *value)
{
    return rows_add(arena, rows, ROW_COMPILER, value);
}

static Status take_preset(Arena *arena, void *data, const char *value)
{
    (void)arena;
    Request *request = data;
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

/* ---- Where reports go ---- */

/* The format of that name, or if there is none, of that path's extension. NULL if unknown. */
static Reporter *find_reporter(const char *name, const char *path)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (name ? strcmp(formats[i].name, name) == 0 : has_extension(path, formats[i].extension))
            return formats[i].reporter;
    return NULL;
}

/* --format is for the only output; among several, for those whose extensions name no format. */
static Status choose_destinations(Arena *arena, Request *request, StringVec paths,
                                  const char *format)
{
    Reporter *named = format ? find_reporter(format, NULL) : NULL;
    if (format && !named)
        return usage_error("unknown format '%s'; 'pclc bench --help' lists them", format);
    if (paths.count == 0)
        VEC_PUSH(arena, &paths, "-");
    bool uses_format = !format;
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        Reporter *reporter = named && paths.count == 1 ? NULL : find_reporter(NULL, path);
        reporter = reporter ? reporter : named;
        uses_format |= reporter == named;
        if (!reporter && *path_extension(path))
            return usage_error(
                "the extension of '%s' names no format; %s", path,
                has_extension(path, ".pdf")
                    ? "write a .tex for pdflatex, or print the .html"
                    : "use .txt, .csv, .json, .md, .tex, .html or .svg, or --format");
        for (int k = 0; k < i; k++)
            if (strcmp(path_destination(arena, path), path_destination(arena, paths.items[k])) == 0)
                return usage_error("'%s' is named twice as an output", path);
        VEC_PUSH(arena, &request->destinations,
                 ((Destination){path, reporter ? reporter : report_table}));
    }
    return uses_format ? STATUS_OK
                       : usage_error("--format has no effect, since each -o has its own extension");
}

Status request_spares(const Request *request, const char *input)
{
    for (int i = 0; input && i < request->destinations.count; i++)
        if (output_check_spares(request->destinations.items[i].path, input) != STATUS_OK)
            return STATUS_USAGE;
    return STATUS_OK;
}

/* ---- The rows ---- */

static Status add_sweep(Arena *arena, RowVec *rows, const Row *config, const char *sweep)
{
    const char *equals = strchr(sweep, '=');
    if (!equals)
        return usage_error("--sweep takes PARAM=V1,V2,..., not '%s'", sweep);
    const char *parameter = arena_string(arena, sweep, equals - sweep);
    StringVec values = split_list(arena, equals + 1);
    Status status = STATUS_OK;
    for (int i = 0; i < values.count && status == STATUS_OK; i++)
        status = rows_add_swept(arena, rows, config, parameter, values.items[i]);
    return status;
}

/* A preset's rows come first. pclc has a row even if none is named. */
static Status settle_rows(Arena *arena, Request *request)
{
    RowVec named = request->rows, *rows = &request->rows;
    request->names_rows = named.count > 0 || request->preset || request->sweep;
    bool has_config = false, is_trained = false;
    for (int i = 0; i < named.count; i++)
        has_config |= named.items[i].kind == ROW_PCLC;
    if (request->sweep && !has_config)
        rows_add(arena, &named, ROW_PCLC, "-O3");
    *rows = (RowVec){0};
    if (request->preset)
        request->preset->add_rows(arena, rows);
    for (int i = 0; i < rows->count; i++)
        is_trained |= rows->items[i].is_trained;
    if (request->train && !is_trained)
        return usage_error("--train needs --preset=profile");
    for (int i = 0; i < named.count; i++) {
        if (!request->sweep || named.items[i].kind != ROW_PCLC)
            VEC_PUSH(arena, rows, named.items[i]);
        else if (add_sweep(arena, rows, &named.items[i], request->sweep) != STATUS_OK)
            return STATUS_USAGE;
    }
    if (!request->preset && !request->sweep && !has_config)
        presets[0].add_rows(arena, rows);
    return STATUS_OK;
}

/* ---- The command line ---- */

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
    if (status != STATUS_OK)
        return status;
    if (request->loads.count > 0 && (measuring_word || request->repeat))
        return usage_error("--load measures nothing, so '%s' cannot go with it",
                           measuring_word ? measuring_word : "--repeat");
    if (request->repeat && (measuring_word || request->metrics.count > 0))
        return usage_error("--repeat measures as before, so '%s' cannot go with it",
                           measuring_word ? measuring_word : "--metrics");
    return STATUS_OK;
}

/* The values of -o and --format are left to the caller. */
static Status read_options(Arena *arena, int count, const char *const *args, Request *request,
                           StringVec *outputs, const char **format)
{
    *request =
        (Request){.runs = DEFAULT_RUNS, .warmup = DEFAULT_WARMUP, .timeout = DEFAULT_TIMEOUT};
    const OwnOption measuring[] = {
        {"--config", .take = take_config, .data = &request->rows},
        {"--peer", .take = take_peer, .data = &request->rows},
        {"--compiler", .take = take_compiler, .data = &request->rows},
        {"--sweep", .text = &request->sweep},
        {"--train", .text = &request->train},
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
        {"--format", .text = format},
        {"--load", .texts = &request->loads},
        {"--repeat", .text = &request->repeat},
        {"--list", .flag = &request->wants_list},
        {"-o", .texts = outputs},
        {0},
    };
    if (read_words(arena, request, measuring, reporting, count, args) != STATUS_OK ||
        settle_rows(arena, request) != STATUS_OK)
        return STATUS_USAGE;
    if (request->named_size && request->sizes.count > 0)
        return usage_error("--size=%s cannot go with other sizes", request->named_size);
    if (request->loads.count > 0 || request->metrics.count > 0)
        return STATUS_OK;
    const Preset *preset = request->preset ? request->preset : &presets[0];
    return take_metrics(arena, request, preset->metrics);
}

Status request_read(Arena *arena, int count, const char *const *args, Request *request)
{
    StringVec outputs = {0};
    const char *format = NULL;
    Status status = read_options(arena, count, args, request, &outputs, &format);
    return status == STATUS_OK ? choose_destinations(arena, request, outputs, format) : status;
}

Status request_repeat(Arena *arena, const Results *earlier, Request *request)
{
    StringVec words = {0}, outputs = {0};
    if (earlier->is_joined || !command_split(arena, earlier->command, &words) || words.count < 2)
        return usage_error("%s was not made by one command, so it cannot be repeated",
                           request->repeat);
    Request typed = *request;
    const char *format = NULL;
    Status status =
        read_options(arena, words.count - 2, words.items + 2, request, &outputs, &format);
    request->destinations = typed.destinations;
    request->baseline = typed.baseline ? typed.baseline : request->baseline;
    request->metrics = earlier->metrics;
    return status;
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
