/* The course of `pclc bench`: get results, by measuring or from a file, and report them. */
#include "lab/bench/bench.h"

#include "driver/commands.h"
#include "lab/bench/setting.h"
#include "lab/bench/suite.h"
#include "lab/bench/tables.h"
#include "lab/report/escape.h"
#include "support/os/file.h"
#include "support/os/output.h"
#include "support/os/process.h"
#include "support/os/workspace.h"

#include <stdio.h>

/* By its name, or else by the options behind its label. */
static Status choose_baseline(Arena *arena, const Request *request, Results *results)
{
    if (!request->baseline)
        return STATUS_OK;
    StringVec names = {0};
    int found = -1;
    for (int row = 0; row < results->rows.count; row++) {
        if (strcmp(row_name(results, row), request->baseline) == 0) {
            found = row;
            break;
        }
        if (found < 0 && strcmp(results->rows.items[row].command, request->baseline) == 0)
            found = row;
        VEC_PUSH(arena, &names, row_name(results, row));
    }
    if (found < 0)
        return usage_error("--baseline='%s' is none of the rows '%s'", request->baseline,
                           join_strings(arena, &names, "', '"));
    results->baseline = found;
    return STATUS_OK;
}

static void tell(const char *message)
{
    Text line = {0};
    escape_terminal(&line, message);
    fprintf(stderr, "pclc: %s\n", text_string(&line));
    text_free(&line);
}

/* For a report that the user may not read at once. */
static void tell_of_trouble(Arena *arena, const Results *results)
{
    StringVec caveats = caveats_of(arena, results);
    for (int i = 0; i < caveats.count; i++)
        tell(arena_printf(arena, "note: %s", caveats.items[i]));
    for (int i = 0; i < results->trials.count; i++) {
        const Trial *trial = &results->trials.items[i];
        for (int row = 0; row < results->rows.count; row++)
            if (trial->cells[row].outcome == OUTCOME_FAILED)
                tell(arena_printf(arena, "error: %s, with %s: %s", trial_title(arena, trial),
                                  row_name(results, row), trial->cells[row].problem));
    }
}

/* The first figure goes to plots.svg, the next to plots-2.svg, and so on. */
static void write_figures(Arena *arena, Outputs *outputs, const char *first, const Results *results)
{
    Figures figures = figures_of(arena, results);
    const char *extension = path_extension(first);
    int stem = (int)(strlen(first) - strlen(extension));
    for (int i = 0; i < figures.count; i++) {
        const char *path =
            i == 0 ? first : arena_printf(arena, "%.*s-%d%s", stem, first, i + 1, extension);
        Text text = {0};
        figure_to_svg(&text, &figures.items[i]);
        outputs_add(outputs, path, &text, false);
        text_free(&text);
        if (figures.count > 1)
            tell(arena_printf(arena, "%s: %s", path, figures.items[i].title));
    }
}

/* Standard output or a device, beside which no further files belong. */
static bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0;
}

/* Each report is put in its place by itself, so that one that fails does not lose the samples. */
static Status report(Arena *arena, const Request *request, const Results *results)
{
    Destination first = request->destinations.items[0];
    if (first.reporter != report_table || strcmp(first.path, "-") != 0)
        tell_of_trouble(arena, results);
    Status status = results_have_failure(results) ? STATUS_REJECTED : STATUS_OK;
    for (int i = 0; i < request->destinations.count; i++) {
        Destination to = request->destinations.items[i];
        Outputs outputs = {0};
        Text text = {0};
        if (to.reporter == report_svg && !is_stream(to.path)) {
            write_figures(arena, &outputs, to.path, results);
        } else {
            to.reporter(arena, results, &text);
            outputs_add(&outputs, to.path, &text, false);
        }
        status = outputs_finish(&outputs) == STATUS_OK ? status : STATUS_USAGE;
        text_free(&text);
    }
    return status;
}

static Status check_destinations(const Request *request)
{
    for (int i = 0; i < request->destinations.count; i++)
        if (output_check(request->destinations.items[i].path) != STATUS_OK)
            return STATUS_USAGE;
    return STATUS_OK;
}

static Status load(Arena *arena, const Request *request, const char *path, Results *results)
{
    return request_spares(request, path) == STATUS_OK ? results_load(arena, path, results)
                                                      : STATUS_USAGE;
}

static Status report_loaded(Arena *arena, const Request *request)
{
    Results results = {0};
    for (int i = 0; i < request->loads.count; i++) {
        Results more = {0};
        if (load(arena, request, request->loads.items[i], i == 0 ? &results : &more) != STATUS_OK)
            return STATUS_USAGE;
        if (i > 0)
            results_join(arena, &results, &more, request->loads.items[i]);
    }
    if (check_destinations(request) != STATUS_OK ||
        choose_baseline(arena, request, &results) != STATUS_OK)
        return STATUS_USAGE;
    for (int i = 0; i < request->metrics.count; i++)
        if (!metrics_include(&results.metrics, request->metrics.items[i]))
            return usage_error("there are no measurements of %s in %s",
                               metric_table[request->metrics.items[i]].name,
                               join_strings(arena, &request->loads, " or "));
    if (request->metrics.count > 0)
        results.metrics = request->metrics;
    return report(arena, request, &results);
}

static Status conduct(Experiment *experiment, int count, const char *const *args)
{
    Status status = experiment_plan(experiment);
    if (status == STATUS_OK)
        status = choose_baseline(experiment->arena, experiment->request, experiment->results);
    if (status == STATUS_OK)
        status = experiment_build(experiment);
    if (status == STATUS_OK) {
        describe_setting(experiment, count, args);
        experiment_measure(experiment);
    }
    return status;
}

/* Ctrl-C waits until the temporary files are gone and the report is out, and then ends pclc. */
static Status report_measured(Arena *arena, const Request *request, const Results *earlier,
                              int count, const char *const *args)
{
    if (check_destinations(request) != STATUS_OK)
        return STATUS_USAGE;
    Results results = {.metrics = request->metrics,
                       .runs = (int)request->runs,
                       .warmup = (int)request->warmup,
                       .earlier = earlier};
    InterruptHold hold = interrupts_hold();
    Workspace workspace;
    Status status = workspace_open(&workspace);
    Experiment experiment = {arena, request, workspace.folder, .results = &results};
    if (status == STATUS_OK)
        status = conduct(&experiment, count, args);
    workspace_close(&workspace);
    if (status == STATUS_OK && results.trials.count > 0)
        status = report(arena, request, &results);
    interrupts_release(&hold);
    return status;
}

static Status report_repeated(Arena *arena, Request *request)
{
    Results earlier = {0};
    if (load(arena, request, request->repeat, &earlier) != STATUS_OK ||
        request_repeat(arena, &earlier, request) != STATUS_OK)
        return STATUS_USAGE;
    tell(arena_printf(arena, "repeating: %s", earlier.command));
    return report_measured(arena, request, &earlier, 0, NULL);
}

static Status print_bench_help(void)
{
    Text text = {0};
    request_list_choices(&text);
    Status status = print_help("bench") == STATUS_OK ? output_write("-", &text) : STATUS_USAGE;
    text_free(&text);
    return status;
}

static Status print_suite(Arena *arena)
{
    Text text = {0};
    suite_describe(arena, &text);
    Status status = output_write("-", &text);
    text_free(&text);
    return status;
}

Status bench_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_bench_help();

    Arena arena = {0};
    Request request;
    Status status = request_read(&arena, count, args, &request);
    if (status == STATUS_OK && request.wants_list)
        status = print_suite(&arena);
    else if (status == STATUS_OK && request.loads.count > 0)
        status = report_loaded(&arena, &request);
    else if (status == STATUS_OK && request.repeat)
        status = report_repeated(&arena, &request);
    else if (status == STATUS_OK)
        status = report_measured(&arena, &request, NULL, count, args);
    arena_free(&arena);
    return status;
}
