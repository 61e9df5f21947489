/* The second stage of an experiment: compiles every program for every row, and finds out which
 * executables are the same. */
#include "lab/bench/experiment.h"

#include "driver/link.h"
#include "lab/command/progress.h"
#include "lab/run/folders.h"
#include "support/os/file.h"

#include <elf.h>
#include <stdio.h>

/* The bytes in the executable sections of an ELF file, or 0 if it is none. */
static int64_t code_size_in(const Text *file)
{
    Elf64_Ehdr header;
    if (file->length < sizeof header || memcmp(file->bytes, ELFMAG "\2", SELFMAG + 1) != 0)
        return 0;
    memcpy(&header, file->bytes, sizeof header);
    if (header.e_shoff > file->length ||
        header.e_shnum > (file->length - header.e_shoff) / sizeof(Elf64_Shdr))
        return 0;
    uint64_t size = 0;
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, file->bytes + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_flags & SHF_EXECINSTR)
            size += section.sh_size;
    }
    return (int64_t)size;
}

/* In an object file, since in an executable the library would drown a small program. */
static int64_t measure_code_size(const Experiment *experiment, const Row *row,
                                 const Benchmark *benchmark)
{
    const char *assembly = arena_printf(experiment->arena, "%s/size.s", experiment->folder);
    const char *object = arena_printf(experiment->arena, "%s/size.o", experiment->folder);
    const char *to_object[] = {"-c", "-o", object, NULL};
    const char *to_assembly[] = {"-S", "-o", assembly, NULL};
    Run run = experiment_compile(experiment, row, benchmark,
                                 row->kind == ROW_PEER ? to_object : to_assembly);
    StringVec cc = {0};
    if (row->kind != ROW_PEER && process_succeeded(&run.process) &&
        cc_command(experiment->arena, host_target(), &cc) == STATUS_OK) {
        process_result_free(&run.process);
        const char *assemble[] = {assembly, "-c", "-o", object, NULL};
        for (int i = 0; i < COUNT_OF(assemble); i++)
            VEC_PUSH(experiment->arena, &cc, assemble[i]);
        run = experiment_run(experiment, cc.items, NULL, 0);
    }
    Text file = {0};
    bool is_made = process_succeeded(&run.process) && file_read(object, SIZE_MAX, &file);
    int64_t size = is_made ? code_size_in(&file) : 0;
    text_free(&file);
    process_result_free(&run.process);
    return size;
}

static Status identify(const Experiment *experiment, Benchmark *benchmark, int row,
                       const char *path)
{
    Text file = {0};
    if (!file_read(path, SIZE_MAX, &file))
        return usage_error("'%s' made no executable of %s", experiment->rows.items[row].title.name,
                           benchmark->name);
    Executable *all = benchmark->executables, *executable = &all[row];
    *executable = (Executable){.path = path, .digest = digest_of(&file)};
    text_free(&file);
    while (!all[executable->code].path || all[executable->code].folder ||
           all[executable->code].digest != executable->digest)
        executable->code++;
    if (executable->code != row)
        executable->code_size = all[executable->code].code_size;
    else if (metrics_need(&experiment->results->metrics, FROM_OBJECT_FILE))
        executable->code_size =
            measure_code_size(experiment, &experiment->rows.items[row], benchmark);
    return STATUS_OK;
}

static bool lacks_tool(const Row *row, const Run *run)
{
    return run->process.end == PROCESS_NOT_STARTED ||
           (row->kind != ROW_PEER && run_exited_with(run, STATUS_USAGE));
}

static Status report_failure(const Row *row, const Benchmark *benchmark, const Run *run)
{
    if (run->process.end == PROCESS_INTERRUPTED)
        return STATUS_USAGE;
    progress_clear();
    fputs(text_string(&run->process.err), stderr);
    if (run->process.end == PROCESS_NOT_STARTED)
        return usage_error("cannot run '%s': %s", row->compiler.command.items[0],
                           strerror(run->process.code));
    usage_error("%s does not compile with '%s'; nothing was timed",
                row->kind == ROW_PEER ? benchmark->twin : benchmark->name, row->title.name);
    if (row->kind == ROW_PEER || run_exited_with(run, STATUS_REJECTED))
        return STATUS_REJECTED;
    return lacks_tool(row, run) ? STATUS_USAGE : STATUS_INTERNAL;
}

/* Sets `is_dropped` if an optional row turns out to lack its tool. */
static Status build_one(Experiment *experiment, int index, int row_index, bool *is_dropped)
{
    Arena *arena = experiment->arena;
    Benchmark *benchmark = &experiment->benchmarks.items[index];
    const Row *row = &experiment->rows.items[row_index];
    progress_show("compiling %s: %s", benchmark->name, row->title.name);
    /* All paths are equally long, since a program's name lies on its stack and shifts it. */
    const char *path = arena_printf(arena, "%s/%04d-%04d", experiment->folder, index, row_index);
    Run run = experiment_link(experiment, row, benchmark, path);
    Status status = STATUS_OK;
    *is_dropped = row->is_optional && lacks_tool(row, &run);
    if (*is_dropped)
        VEC_PUSH(arena, &experiment->results->notes,
                 arena_printf(arena, "No row for %s (%s).", row->title.name,
                              describe_failure(arena, &run)));
    else if (process_succeeded(&run.process))
        status = identify(experiment, benchmark, row_index, path);
    else
        status = report_failure(row, benchmark, &run);
    process_result_free(&run.process);
    return status;
}

/* That a student's compiler fails is a result, and does not stop the others. Its a.out may be a
 * script that runs the files beside it, so equal bytes would say nothing. */
static void build_by_other(const Experiment *experiment, int index, int row)
{
    Arena *arena = experiment->arena;
    const Benchmark *benchmark = &experiment->benchmarks.items[index];
    Executable *executable = &benchmark->executables[row];
    progress_show("compiling %s: %s", benchmark->name, experiment->rows.items[row].title.name);
    Run run =
        experiment_call_compiler(experiment, &experiment->rows.items[row], benchmark,
                                 arena_printf(arena, "%04d-%04d", index, row), &executable->folder);
    executable->path = path_join(arena, executable->folder, "a.out");
    executable->code = row;
    if (!run_exited_with(&run, 0))
        executable->problem = arena_printf(arena, "compiler: %s", describe_failure(arena, &run));
    else if (!is_file(executable->path))
        executable->problem = "compiler: it made no a.out";
    process_result_free(&run.process);
}

static Status train(const Experiment *experiment, int index)
{
    Arena *arena = experiment->arena;
    Benchmark *benchmark = &experiment->benchmarks.items[index];
    progress_show("taking a profile of %s", benchmark->name);
    benchmark->profile = arena_printf(arena, "%s/%d.profile", experiment->folder, index);
    const char *argv[] = {OWN_EXECUTABLE,
                          "run",
                          "-O2",
                          arena_printf(arena, "-fprofile-generate=%s", benchmark->profile),
                          benchmark->source,
                          NULL};
    Run run = experiment_run(experiment, argv, benchmark->training_input,
                             SLOW_BUILD_FACTOR * MAX(experiment->request->timeout, 1));
    Status status = process_succeeded(&run.process) ? STATUS_OK : STATUS_REJECTED;
    progress_clear();
    if (status != STATUS_OK && run.process.end != PROCESS_INTERRUPTED)
        usage_error("the training run of %s failed (%s); nothing was timed", benchmark->name,
                    describe_failure(arena, &run));
    process_result_free(&run.process);
    return status;
}

static Status build_row(Experiment *experiment, int index, int row, bool *is_dropped)
{
    if (interrupt_is_waiting())
        return STATUS_USAGE;
    if (experiment->rows.items[row].kind == ROW_COMPILER) {
        build_by_other(experiment, index, row);
        return STATUS_OK;
    }
    Status status = experiment->rows.items[row].is_trained ? train(experiment, index) : STATUS_OK;
    return status == STATUS_OK ? build_one(experiment, index, row, is_dropped) : status;
}

Status experiment_build(Experiment *experiment)
{
    Arena *arena = experiment->arena;
    bool *is_dropped = NEW_ARRAY(arena, bool, experiment->rows.count);
    Status status = STATUS_OK;
    for (int i = 0; i < experiment->benchmarks.count && status == STATUS_OK; i++) {
        const Benchmark *benchmark = &experiment->benchmarks.items[i];
        bool misses_twin = false;
        for (int row = 0; row < experiment->rows.count && status == STATUS_OK; row++) {
            if (experiment->rows.items[row].kind == ROW_PEER && !benchmark->twin)
                misses_twin = true;
            else if (!is_dropped[row])
                status = build_row(experiment, i, row, &is_dropped[row]);
        }
        if (misses_twin)
            VEC_PUSH(arena, &experiment->results->notes,
                     arena_printf(arena,
                                  "No rows for C compilers on %s, which has no C twin "
                                  "beside it.",
                                  benchmark->name));
    }
    progress_clear();
    return status;
}
