/* What the stages of an experiment share: running children, and telling how they ended. */
#include "lab/bench/experiment.h"

#include "driver/options.h"
#include "lab/run/confined.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/map.h"

#include <stdlib.h>

enum {
    OUTPUT_LIMIT_MIB = 512,
    LEAST_COMPILE_SECONDS = 60, /* that somebody else's compiler gets */
    LONGEST_QUOTATION = 200
};

/* A compiler that is stopped cannot remove its temporary files, so they must lie among ours. */
static int use_temporary_folder(void *folder)
{
    return setenv("TMPDIR", folder, 1);
}

Run experiment_run(const Experiment *experiment, const char *const *argv, const char *input_path,
                   double timeout)
{
    return experiment_run_in(experiment, NULL, argv, input_path, timeout);
}

Run experiment_run_in(const Experiment *experiment, const char *folder, const char *const *argv,
                      const char *input_path, double timeout)
{
    Command command = {argv, folder, input_path, .in_child = use_temporary_folder,
                       .data = (void *)experiment->folder};
    return limited_run(
        command, (Limits){timeout, .output = (size_t)OUTPUT_LIMIT_MIB << 20, .is_benchmark = true});
}

const char *profile_option(Arena *arena, const Row *row, const Benchmark *benchmark)
{
    return row->is_trained ? arena_printf(arena, "-fprofile-use=%s", benchmark->profile) : NULL;
}

/* For AArch64, C compilers fuse a multiply and an add unasked, and a twin's reals would then differ
 * from its program's. A peer that makes its own choice keeps it. */
static void ask_for_pcl_arithmetic(Arena *arena, StringVec *argv)
{
    for (int i = 0; i < argv->count; i++)
        if (option_value(argv->items[i], "-ffp-contract"))
            return;
    VEC_PUSH(arena, argv, "-ffp-contract=off");
}

Run experiment_compile(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                       const char *const *words)
{
    Arena *arena = experiment->arena;
    StringVec argv = {0};
    for (int i = 0; i < row->compiler.command.count; i++)
        VEC_PUSH(arena, &argv, row->compiler.command.items[i]);
    if (row->is_trained)
        VEC_PUSH(arena, &argv, profile_option(arena, row, benchmark));
    VEC_PUSH(arena, &argv, row->kind == ROW_PEER ? benchmark->twin : benchmark->source);
    while (*words)
        VEC_PUSH(arena, &argv, *words++);
    if (row->kind == ROW_PEER && host_target() == TARGET_AARCH64)
        ask_for_pcl_arithmetic(arena, &argv);
    VEC_PUSH(arena, &argv, NULL);
    return experiment_run(experiment, argv.items, NULL, 0);
}

Run experiment_link(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                    const char *path)
{
    const char *words[] = {"-o", path, row->kind == ROW_PEER ? "-lm" : "--emit=exe", NULL};
    return experiment_compile(experiment, row, benchmark, words);
}

/* The sandbox stays off, as it does for the timed runs, whose times it would add to. */
Run experiment_call_compiler(const Experiment *experiment, const Row *row,
                             const Benchmark *benchmark, const char *name, const char **work)
{
    Arena *arena = experiment->arena;
    const char *parent = path_resolve(arena, experiment->folder);
    folder_destroy(path_join(arena, parent, name));
    Sandbox sandbox = {0};
    Limits limits = {.seconds = MAX(experiment->request->timeout, LEAST_COMPILE_SECONDS)};
    Confinement confinement = confinement_open(&sandbox, parent, name, limits);
    confinement.is_trusted = confinement.outlasts_interrupt = true;
    confinement_admit(&confinement, &row->compiler, true);
    Text source = job_read(benchmark->source);
    Run run = confined_compile(&confinement, &row->compiler, &source);
    *work = arena_printf(arena, "%s", confinement.work);
    run.cause = run.cause ? arena_printf(arena, "%s", run.cause) : NULL;
    text_free(&source);
    arena_free(&confinement.arena);
    return run;
}

const char *describe_failure(Arena *arena, const Run *run)
{
    if (ending_of(run) != ENDING_EXITED)
        return ending_describe(arena, run);
    const char *message = text_string(&run->process.err);
    int length = (int)MIN(strcspn(message, "\n"), LONGEST_QUOTATION);
    return arena_printf(arena, "exit status %d%s%.*s", run->process.code, length > 0 ? ": " : "",
                        length, message);
}

uint64_t digest_of(const Text *text)
{
    uint64_t digest = text->length;
    for (size_t at = 0; at < text->length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text->bytes + at, MIN(sizeof word, text->length - at));
        digest = hash_mix(digest, word);
    }
    return digest;
}
