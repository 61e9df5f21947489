/* The third stage of an experiment: the runs.
 *
 * A trial is measured in rounds, each of which runs every row once, beginning one row further on
 * than the last. So a busy spell of the machine falls on all rows alike, and no row always follows
 * the same other. The output of every run is checked against a reference that is none of the rows,
 * so that a wrong row cannot put the others in the wrong. */
#include "lab/bench/experiment.h"

#include "lab/bench/counters.h"
#include "lab/command/progress.h"
#include "lab/run/compare.h"
#include "support/os/file.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

static const double token_tolerance = 1e-6; /* as in `pclc grade` */

typedef struct {
    Experiment *experiment;
    const Workload *workload;
    Trial *trial;
    /* The right output is kept in a file, since a child's peak memory includes ours. */
    const char *reference_path, *reference_name;
} Measurement;

static void record(const Measurement *measurement, int row, Metric metric, double value)
{
    const Experiment *experiment = measurement->experiment;
    Cell *cell = &measurement->trial->cells[row];
    if (cell->outcome == OUTCOME_OK && metrics_include(&experiment->results->metrics, metric))
        VEC_PUSH(experiment->arena, &cell->samples[metric], value);
}

/* A row that went wrong once has no times at all. */
static void fail(const Measurement *measurement, int row, const char *problem)
{
    Cell *cell = &measurement->trial->cells[row];
    *cell = (Cell){.outcome = OUTCOME_FAILED, .problem = problem, .code = cell->code};
}

static bool has_succeeded(const Measurement *measurement, int row, const Run *run, const char *who)
{
    Arena *arena = measurement->experiment->arena;
    if (!process_succeeded(&run->process) && run->process.end != PROCESS_INTERRUPTED)
        fail(measurement, row, arena_printf(arena, "%s%s", who, describe_failure(arena, run)));
    return process_succeeded(&run->process);
}

static bool ends_with_line(const Text *text, const char *line)
{
    size_t length = strlen(line);
    if (text->length <= length)
        return false;
    const char *start = text->bytes + text->length - length - 1;
    return (start == text->bytes || start[-1] == '\n') && memcmp(start, line, length) == 0 &&
           start[length] == '\n';
}

static void keep_as_reference(Measurement *measurement, const Text *output, const char *name)
{
    Arena *arena = measurement->experiment->arena;
    const char *path = arena_printf(arena, "%s/expected", measurement->experiment->folder);
    if (file_write(path, text_string(output), output->length)) {
        measurement->reference_path = path;
        measurement->reference_name = arena_printf(arena, "that of %s", name);
    }
}

/* The user's .result, or else what the program prints at -O0. */
static void find_reference(Measurement *measurement)
{
    const Experiment *experiment = measurement->experiment;
    Arena *arena = experiment->arena;
    const Workload *workload = measurement->workload;
    measurement->reference_path = measurement->reference_name = workload->result;
    if (workload->result)
        return;
    Benchmark *benchmark = workload->benchmark;
    if (!benchmark->reference) {
        benchmark->reference = arena_printf(arena, "%s/reference", experiment->folder);
        const char *argv[] = {OWN_EXECUTABLE, "--emit=exe",         benchmark->source,
                              "-o",           benchmark->reference, NULL};
        remove(benchmark->reference);
        Run compilation = experiment_run(experiment, argv, NULL, 0);
        process_result_free(&compilation.process);
    }
    Run run =
        experiment_run(experiment, (const char *[]){benchmark->reference, NULL},
                       workload->input_path, SLOW_BUILD_FACTOR * experiment->request->timeout);
    if (process_succeeded(&run.process))
        keep_as_reference(measurement, &run.process.out, "-O0");
    else if (run.process.end != PROCESS_INTERRUPTED)
        VEC_PUSH(arena, &experiment->results->notes,
                 arena_printf(arena,
                              "%s fails at -O0 (%s), so its outputs are only compared with "
                              "that of the first row that ends well.",
                              trial_title(arena, measurement->trial),
                              describe_failure(arena, &run)));
    process_result_free(&run.process);
}

static bool agrees_with_reference(const Measurement *measurement, bool by_tokens,
                                  const Text *output)
{
    Text expected = {0};
    Comparison comparison = {by_tokens, token_tolerance, !measurement->workload->result};
    bool agrees = file_read(measurement->reference_path, SIZE_MAX, &expected) &&
                  compare_outputs(&expected, output, comparison).is_accepted;
    text_free(&expected);
    return agrees;
}

/* Other PCL compilers may space their output, and print reals, in their own ways. */
static void check_output(Measurement *measurement, int row, const Text *output)
{
    const Experiment *experiment = measurement->experiment;
    bool by_tokens = experiment->rows.items[row].kind == ROW_COMPILER;
    const char *last_line = measurement->workload->last_line;
    if (last_line && !by_tokens && !ends_with_line(output, last_line))
        fail(measurement, row,
             arena_printf(experiment->arena, "wrong output: it should end in %s", last_line));
    else if (!measurement->reference_path)
        keep_as_reference(measurement, output, row_name(experiment->results, row));
    else if (!agrees_with_reference(measurement, by_tokens, output))
        fail(measurement, row,
             arena_printf(experiment->arena, "wrong output: it differs from %s",
                          measurement->reference_name));
}

/* A count that could not be read leaves the cell with fewer samples than runs, and reports say so.
 */
static void record_counts(const Measurement *measurement, int row, int64_t cycles,
                          int64_t instructions)
{
    if (cycles > 0)
        record(measurement, row, METRIC_CYCLES, (double)cycles);
    if (instructions > 0)
        record(measurement, row, METRIC_INSTRUCTIONS, (double)instructions);
    if (cycles > 0 && instructions > 0)
        record(measurement, row, METRIC_IPC, (double)instructions / (double)cycles);
}

static void run_program(Measurement *measurement, int row, bool counts)
{
    const Experiment *experiment = measurement->experiment;
    const Workload *workload = measurement->workload;
    const Executable *executable = &workload->benchmark->executables[row];
    const char *argv[] = {executable->path, NULL};
    /* A child's peak memory begins at what it inherits, so give back the last run's output. */
    malloc_trim(0);
    bool wants_counters = metrics_need(&experiment->results->metrics, FROM_COUNTERS);
    int cycles = wants_counters ? counter_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) : -1;
    int instructions =
        cycles >= 0 ? counter_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS) : -1;
    Run run = experiment_run_in(experiment, executable->folder, argv, workload->input_path,
                                experiment->request->timeout);
    int64_t cycle_count = counter_close(cycles), instruction_count = counter_close(instructions);

    if (has_succeeded(measurement, row, &run, ""))
        check_output(measurement, row, &run.process.out);
    if (counts && process_succeeded(&run.process)) {
        measurement->trial->cells[row].runs++;
        record(measurement, row, METRIC_TIME, run.process.cpu_seconds);
        record(measurement, row, METRIC_WALL_TIME, run.process.seconds);
        record(measurement, row, METRIC_MEMORY, (double)run.process.peak_bytes);
        record_counts(measurement, row, cycle_count, instruction_count);
    }
    process_result_free(&run.process);
}

static void time_compiler(const Measurement *measurement, int row)
{
    const Experiment *experiment = measurement->experiment;
    const char *path = arena_printf(experiment->arena, "%s/timed", experiment->folder);
    const Row *own = &experiment->rows.items[row];
    const Benchmark *benchmark = measurement->workload->benchmark;
    Run run = own->kind == ROW_COMPILER
                  ? experiment_call_compiler(experiment, own, benchmark, "timed-compiler", &path)
                  : experiment_link(experiment, own, benchmark, path);
    if (has_succeeded(measurement, row, &run, "compiler: "))
        record(measurement, row, METRIC_COMPILE_TIME, run.process.cpu_seconds);
    process_result_free(&run.process);
}

static void interpret_program(Measurement *measurement, int row)
{
    const Experiment *experiment = measurement->experiment;
    const StringVec *command = &experiment->rows.items[row].compiler.command;
    const char **argv = NEW_ARRAY(experiment->arena, const char *, command->count + 6);
    const char *before[] = {command->items[0], "run", "--interpret", "--stats",
                            measurement->workload->benchmark->source};
    memcpy(argv, before, sizeof before);
    memcpy(argv + COUNT_OF(before), command->items + 1,
           sizeof *argv * (size_t)(command->count - 1));
    argv[COUNT_OF(before) + command->count - 1] = profile_option(
        experiment->arena, &experiment->rows.items[row], measurement->workload->benchmark);
    Run run = experiment_run(experiment, argv, measurement->workload->input_path,
                             experiment->request->timeout);
    if (has_succeeded(measurement, row, &run, "interpreter: "))
        check_output(measurement, row, &run.process.out);

    /* The statistics are lines of "name: count", under the names of our metrics. */
    char *rest = run.process.err.bytes;
    for (char *line; (line = strsep(&rest, "\n"));) {
        Metric metric = metric_named(strsep(&line, ":"));
        if (line && metric < METRIC_COUNT && metric_table[metric].source == FROM_INTERPRETER)
            record(measurement, row, metric, strtod(line, NULL));
    }
    process_result_free(&run.process);
}

/* Rounds below 0 are the warm-up. */
static void measure_once(Measurement *measurement, int row, int round)
{
    const Experiment *experiment = measurement->experiment;
    const MetricVec *metrics = &experiment->results->metrics;
    const Cell *cell = &measurement->trial->cells[row];
    bool is_timed = metrics_need(metrics, FROM_RUN) || metrics_need(metrics, FROM_COUNTERS);
    if (is_timed || round == 0)
        run_program(measurement, row, round >= 0);
    if (round < 0 || cell->outcome != OUTCOME_OK)
        return;
    if (metrics_need(metrics, FROM_COMPILATION))
        time_compiler(measurement, row);
    if (round > 0)
        return;
    int64_t code_size = measurement->workload->benchmark->executables[row].code_size;
    if (code_size > 0)
        record(measurement, row, METRIC_SIZE, (double)code_size);
    if (metrics_need(metrics, FROM_INTERPRETER) && experiment->rows.items[row].kind == ROW_PCLC)
        interpret_program(measurement, row);
}

static void prepare_cells(const Experiment *experiment, const Benchmark *benchmark, Trial *trial)
{
    for (int row = 0; row < experiment->rows.count; row++) {
        const Executable *executable = &benchmark->executables[row];
        if (!executable->path)
            trial->cells[row] = (Cell){.outcome = OUTCOME_ABSENT, .code = row};
        else if (executable->problem)
            trial->cells[row] = (Cell){OUTCOME_FAILED, executable->problem, .code = row};
        else if (experiment->rows.items[row].is_ablation && executable->code == 0)
            trial->cells[row] = (Cell){.outcome = OUTCOME_SKIPPED};
        else
            trial->cells[row] = (Cell){.outcome = OUTCOME_OK, .code = executable->code};
    }
}

static void measure_trial(Experiment *experiment, int index)
{
    const Results *results = experiment->results;
    Trial *trial = &results->trials.items[index];
    Measurement measurement = {experiment, &experiment->workloads.items[index], .trial = trial};
    prepare_cells(experiment, measurement.workload->benchmark, trial);
    const char *title = trial_title(experiment->arena, trial);
    progress_show("[%d/%d] %s: the reference", index + 1, results->trials.count, title);
    find_reference(&measurement);
    int rounds = results->warmup + results->runs, rows = results->rows.count;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < rows && !interrupt_is_waiting(); i++) {
            int row = (round + i) % rows;
            if (trial->cells[row].outcome != OUTCOME_OK)
                continue;
            progress_show("[%d/%d] %s, round %d of %d: %s", index + 1, results->trials.count, title,
                          round + 1, rounds, row_name(results, row));

            measure_once(&measurement, row, round - results->warmup);
        }
    }
}

/* Of the trial that an interrupt cut short, keeps the rows that have something to show. Returns
 * whether there are any. */
static bool keep_what_is_measured(const Results *results, Trial *trial)
{
    bool is_worth_keeping = false;
    for (int row = 0; row < results->rows.count; row++) {
        Cell *cell = &trial->cells[row];
        if (cell->outcome == OUTCOME_OK && cell->samples[leading_metric(results)].count == 0)
            *cell = (Cell){.outcome = OUTCOME_ABSENT, .code = row};
        is_worth_keeping |= cell->outcome == OUTCOME_OK || cell->outcome == OUTCOME_FAILED;
    }
    return is_worth_keeping;
}

void experiment_measure(Experiment *experiment)
{
    Results *results = experiment->results;
    for (int i = 0; i < results->trials.count; i++) {
        measure_trial(experiment, i);
        if (!interrupt_is_waiting())
            continue;
        results->trials.count = i + keep_what_is_measured(results, &results->trials.items[i]);
        VEC_PUSH(experiment->arena, &results->notes,
                 "Interrupted: the last table may rest on fewer runs, and later ones are missing.");
    }
    progress_clear();
}
