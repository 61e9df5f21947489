/* What the stages of an experiment share: running children, and telling how they ended. */
#include "lab/bench/experiment.h"

#include "support/map.h"

#include <stdlib.h>

enum {
    OUTPUT_LIMIT_MIB = 512,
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
    Command command = {argv, .input_path = input_path, .in_child = use_temporary_folder,
                       .data = (void *)experiment->folder};
    return limited_run(
        command, (Limits){timeout, .output = (size_t)OUTPUT_LIMIT_MIB << 20, .is_benchmark = true});
}

Run experiment_compile(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                       const char *const *words)
{
    Arena *arena = experiment->arena;
    StringVec argv = {0};
    for (int i = 0; i < row->command.count; i++)
        VEC_PUSH(arena, &argv, row->command.items[i]);
    VEC_PUSH(arena, &argv, row->is_peer ? benchmark->twin : benchmark->source);
    do
        VEC_PUSH(arena, &argv, *words);
    while (*words++);
    return experiment_run(experiment, argv.items, NULL, 0);
}

Run experiment_link(const Experiment *experiment, const Row *row, const Benchmark *benchmark,
                    const char *path)
{
    const char *words[] = {"-o", path, row->is_peer ? "-lm" : NULL, NULL};
    return experiment_compile(experiment, row, benchmark, words);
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
