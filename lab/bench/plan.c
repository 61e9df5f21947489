/* The first stage of an experiment: settles its rows, programs and inputs, and writes the files
 * that they need into its folder. */
#include "lab/bench/experiment.h"

#include "lab/bench/suite.h"
#include "support/os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    LARGEST_INPUT = 1 << 30
};

static void plan_rows(Experiment *experiment)
{
    experiment->rows = experiment->request->rows;
    for (int i = 0; i < experiment->rows.count; i++) {
        VEC_PUSH(experiment->arena, &experiment->results->rows, experiment->rows.items[i].title);
        experiment->results->is_ranked |= experiment->rows.items[i].is_ablation;
    }
}

/* Returns the path of the new file, or NULL after a report. */
static const char *write_temporary(const Experiment *experiment, const char *name,
                                   const char *bytes, size_t length)
{
    const char *path = arena_printf(experiment->arena, "%s/%s", experiment->folder, name);
    if (file_write(path, bytes, length))
        return path;
    usage_error("cannot write '%s': %s", path, strerror(errno));
    return NULL;
}

static const char *unpack(const Experiment *experiment, const char *name, const char *extension)
{
    const EmbeddedFile *file = suite_file(experiment->arena, name, extension);
    return write_temporary(experiment, path_base(file->path), file->bytes, file->length);
}

/* "dir/p.pcl" and ".c" give "dir/p.c", or NULL if there is no such file. */
static const char *file_beside(Arena *arena, const char *path, const char *extension)
{
    int stem = (int)(path_extension(path) - path);
    const char *sibling = arena_printf(arena, "%.*s%s", stem, path, extension);
    return access(sibling, F_OK) == 0 ? sibling : NULL;
}

static Status add_benchmark(Experiment *experiment, const char *name)
{
    Arena *arena = experiment->arena;
    Benchmark benchmark = {.name = name, .is_built_in = suite_file(arena, name, ".pcl") != NULL};
    benchmark.executables = NEW_ARRAY(arena, Executable, experiment->rows.count);
    if (benchmark.is_built_in) {
        benchmark.source = unpack(experiment, name, ".pcl");
        benchmark.twin = benchmark.source ? unpack(experiment, name, ".c") : NULL;
        if (!benchmark.twin)
            return STATUS_USAGE;
    } else if (access(name, R_OK) == 0) {
        if (!is_regular_file(name))
            return usage_error("'%s' is not a plain file, as a program must be", name);
        benchmark.source = name;
        benchmark.twin = file_beside(arena, name, ".c");
    } else if (strpbrk(name, "./")) {
        return usage_error("cannot read '%s': %s", name, strerror(errno));
    } else {
        return usage_error("'%s' is neither a file nor a built-in program; 'pclc bench --list' "
                           "shows those",
                           name);
    }
    VEC_PUSH(arena, &experiment->benchmarks, benchmark);
    if (request_spares(experiment->request, benchmark.source) != STATUS_OK)
        return STATUS_USAGE;
    return request_spares(experiment->request, benchmark.twin);
}

static Status plan_benchmarks(Experiment *experiment, const Suite *suite)
{
    StringVec words = experiment->request->programs, names = {0};
    if (words.count == 0)
        suite_add_set(experiment->arena, suite, DEFAULT_SET, &names);
    for (int i = 0; i < words.count; i++)
        if (!suite_add_set(experiment->arena, suite, words.items[i], &names))
            VEC_PUSH(experiment->arena, &names, words.items[i]);
    Status status = STATUS_OK;
    for (int i = 0; i < names.count && status == STATUS_OK; i++)
        status = add_benchmark(experiment, names.items[i]);
    return status;
}

static const char *hash_of(Arena *arena, const Text *text)
{
    return arena_printf(arena, "%016" PRIx64, digest_of(text));
}

/* Takes over `input`, and keeps it as a file, since every run must read it from its start. */
static Status add_trial(Experiment *experiment, Trial trial, Workload workload, Text *input)
{
    Arena *arena = experiment->arena;
    const char *name = arena_printf(arena, "input-%d", experiment->workloads.count);
    workload.input_path = write_temporary(experiment, name, text_string(input), input->length);
    trial.input_hash = hash_of(arena, input);
    text_free(input);
    Text source = {0};
    if (file_read(workload.benchmark->source, LARGEST_INPUT, &source))
        trial.source_hash = hash_of(arena, &source);
    text_free(&source);
    trial.program = workload.benchmark->name;
    trial.cells = NEW_ARRAY(arena, Cell, experiment->rows.count);
    VEC_PUSH(arena, &experiment->workloads, workload);
    VEC_PUSH(arena, &experiment->results->trials, trial);
    return workload.input_path ? STATUS_OK : STATUS_USAGE;
}

static Status add_size(Experiment *experiment, const Suite *suite, Benchmark *benchmark,
                       int64_t size)
{
    Workload workload = {.benchmark = benchmark};
    for (int i = 0; i < suite->count; i++)
        if (suite->items[i].size == size && strcmp(suite->items[i].program, benchmark->name) == 0)
            workload.last_line = suite->items[i].last_line;
    Text input = {0};
    if (benchmark->is_built_in)
        suite_add_input(experiment->arena, benchmark->name, size, &input);
    else
        text_printf(&input, "%" PRId64 "\n", size);
    return add_trial(experiment, (Trial){.size = size}, workload, &input);
}

/* A pipe can be read only once, so a second program gets the copy that was made for the first. */
static const char *readable_path(const Experiment *experiment, const char *path)
{
    for (int i = 0; i < experiment->workloads.count; i++)
        if (experiment->results->trials.items[i].input == path)
            return experiment->workloads.items[i].input_path;
    return path;
}

/* NAME.result goes with NAME.input, or with no input. One beside any other input can only be meant
 * for this program if there is no other. */
static const char *result_for(const Experiment *experiment, const Benchmark *benchmark,
                              const char *input)
{
    Arena *arena = experiment->arena;
    const char *own = file_beside(arena, benchmark->source, ".input");
    if (!input ||
        (own && strcmp(path_destination(arena, own), path_destination(arena, input)) == 0))
        return file_beside(arena, benchmark->source, ".result");
    bool is_paired = experiment->benchmarks.count == 1 && has_extension(input, ".input");
    return is_paired ? file_beside(arena, input, ".result") : NULL;
}

/* A null path is an empty input. */
static Status add_file(Experiment *experiment, Benchmark *benchmark, const char *path)
{
    Text input = {0};
    Workload workload = {benchmark, .result = result_for(experiment, benchmark, path)};
    Status status = request_spares(experiment->request, path);
    if (status == STATUS_OK)
        status = request_spares(experiment->request, workload.result);
    if (status == STATUS_OK && path &&
        !file_read(readable_path(experiment, path), LARGEST_INPUT, &input))
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    if (input.length > LARGEST_INPUT)
        status = usage_error("the input '%s' is larger than 1 GiB", path);
    if (status == STATUS_OK)
        return add_trial(experiment, (Trial){.input = path}, workload, &input);
    text_free(&input);
    return status;
}

/* A bare `pclc bench` is a first look, which should not take minutes. */
static bool is_first_look(const Request *request)
{
    return request->programs.count == 0 && !request->names_rows && !request->named_size &&
           request->sizes.count == 0 && request->inputs.count == 0;
}

static Status add_default(Experiment *experiment, const Suite *suite, Benchmark *benchmark)
{
    const Request *request = experiment->request;
    const char *wanted = is_first_look(request) ? "quick" : "full";
    if (request->named_size)
        wanted = request->named_size;
    for (int i = 0; i < suite->count; i++) {
        SuiteSize size = suite->items[i];
        if (strcmp(size.program, benchmark->name) == 0 && strcmp(size.name, wanted) == 0)
            return add_size(experiment, suite, benchmark, size.size);
    }
    return add_file(experiment, benchmark,
                    file_beside(experiment->arena, benchmark->source, ".input"));
}

/* Where built-in programs and files meet, the sizes are for the first and the inputs for the
 * second. Otherwise every program gets both. */
static Status plan_inputs(Experiment *experiment, const Suite *suite, Benchmark *benchmark)
{
    const Request *request = experiment->request;
    bool is_mixed = false;
    for (int i = 0; i < experiment->benchmarks.count; i++)
        is_mixed |= experiment->benchmarks.items[i].is_built_in != benchmark->is_built_in;
    int sizes = !is_mixed || benchmark->is_built_in ? request->sizes.count : 0;
    int files = !is_mixed || !benchmark->is_built_in ? request->inputs.count : 0;

    Status status = sizes + files == 0 ? add_default(experiment, suite, benchmark) : STATUS_OK;
    for (int i = 0; i < sizes && status == STATUS_OK; i++)
        status = add_size(experiment, suite, benchmark, request->sizes.items[i]);
    for (int i = 0; i < files && status == STATUS_OK; i++)
        status = add_file(experiment, benchmark, request->inputs.items[i]);
    return status;
}

/* --train, or else the quick size, or else the first input that is timed: workload `first`. */
static Status plan_training(Experiment *experiment, const Suite *suite, Benchmark *benchmark,
                            int first)
{
    Arena *arena = experiment->arena;
    const char *train = experiment->request->train;
    if (train) {
        benchmark->training_input = train;
        if (!is_regular_file(train) || access(train, R_OK) != 0)
            return usage_error("--train needs a plain file that can be read, not '%s'", train);
        return request_spares(experiment->request, train);
    }
    for (int i = 0; i < suite->count; i++) {
        SuiteSize size = suite->items[i];
        if (strcmp(size.program, benchmark->name) != 0 || strcmp(size.name, "quick") != 0)
            continue;
        Text input = {0};
        suite_add_input(arena, benchmark->name, size.size, &input);
        benchmark->training_input = write_temporary(
            experiment, arena_printf(arena, "training-%d", first), input.bytes, input.length);
        text_free(&input);
        return benchmark->training_input ? STATUS_OK : STATUS_USAGE;
    }
    benchmark->training_input = experiment->workloads.items[first].input_path;
    VEC_PUSH(arena, &experiment->results->notes,
             arena_printf(arena,
                          "The profile is taken on an input that is also timed (%s), which "
                          "flatters it; --train=FILE names another.",
                          trial_title(arena, &experiment->results->trials.items[first])));
    return STATUS_OK;
}

Status experiment_plan(Experiment *experiment)
{
    Suite suite = suite_read(experiment->arena);
    plan_rows(experiment);
    Status status = plan_benchmarks(experiment, &suite);
    for (int i = 0; i < experiment->benchmarks.count && status == STATUS_OK; i++) {
        Benchmark *benchmark = &experiment->benchmarks.items[i];
        int first = experiment->workloads.count;
        status = plan_inputs(experiment, &suite, benchmark);
        for (int row = 0; row < experiment->rows.count && status == STATUS_OK; row++)
            if (experiment->rows.items[row].is_trained)
                status = plan_training(experiment, &suite, benchmark, first);
    }
    if (is_first_look(experiment->request))
        VEC_PUSH(experiment->arena, &experiment->results->notes,
                 "These are the suite's quick sizes; --size=full takes five times as long.");
    return status;
}
