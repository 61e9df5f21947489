/* The course of `pclc bench`: get results, by measuring or from a file, and report them. */
#include "lab/bench/bench.h"

#include "driver/commands.h"
#include "lab/bench/setting.h"
#include "lab/bench/suite.h"
#include "lab/bench/tables.h"
#include "lab/report/escape.h"
#include "support/os/output.h"
#include "support/os/process.h"
#include "support/os/workspace.h"

#include <stdio.h>

static Status choose_baseline(Arena *arena, const Request *request, Results *results)
{
    if (!request->baseline)
        return STATUS_OK;
    for (int row = 0; row < results->rows.count; row++) {
        if (strcmp(results->rows.items[row], request->baseline) == 0) {
            results->baseline = row;
            return STATUS_OK;
        }
    }
    return usage_error("--baseline='%s' is none of the rows '%s'", request->baseline,
                       join_strings(arena, &results->rows, "', '"));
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
                                  results->rows.items[row], trial->cells[row].problem));
    }
}

static Status report(Arena *arena, const Request *request, const Results *results)
{
    if (request->reporter != report_table || strcmp(request->output, "-") != 0)
        tell_of_trouble(arena, results);
    Text text = {0};
    request->reporter(arena, results, &text);
    Status status = output_write(request->output, &text);
    text_free(&text);
    return status == STATUS_OK && results_have_failure(results) ? STATUS_REJECTED : status;
}

static Status report_loaded(Arena *arena, const Request *request)
{
    Results results = {0};
    if (output_check_spares(request->output, request->load) != STATUS_OK ||
        results_load(arena, request->load, &results) != STATUS_OK ||
        choose_baseline(arena, request, &results) != STATUS_OK)
        return STATUS_USAGE;
    for (int i = 0; i < request->metrics.count; i++)
        if (!metrics_include(&results.metrics, request->metrics.items[i]))
            return usage_error("%s holds no measurements of %s", request->load,
                               metric_table[request->metrics.items[i]].name);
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
static Status report_measured(Arena *arena, const Request *request, int count,
                              const char *const *args)
{
    if (output_check(request->output) != STATUS_OK)
        return STATUS_USAGE;
    Results results = {
        .metrics = request->metrics, .runs = (int)request->runs, .warmup = (int)request->warmup};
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
    else if (status == STATUS_OK && request.load)
        status = report_loaded(&arena, &request);
    else if (status == STATUS_OK)
        status = report_measured(&arena, &request, count, args);
    arena_free(&arena);
    return status;
}
