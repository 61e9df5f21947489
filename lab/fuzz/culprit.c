/* Each pass asks the journal before each change, and with --max-changes=N the journal refuses all
 * after the first N. So a binary search finds an N at which the program is wrong, though it is
 * right at N - 1. */
#include "lab/fuzz/culprit.h"

#include "lab/fuzz/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_CHANGES (INT64_C(1) << 40)

static Config limited(Arena *arena, Config config, int64_t changes)
{
    config.options = arena_printf(arena, "%s --max-changes=%" PRId64, config.options, changes);
    return config;
}

static bool agrees_up_to(const char *folder, const Trial *failed, int64_t changes)
{
    Arena arena = {0};
    Trial trial = {failed->specimen, .config = limited(&arena, failed->config, changes)};
    trials_run(folder, &trial, 1);
    bool agrees = trial_agrees(&trial);
    process_result_free(&trial.run.process);
    arena_free(&arena);
    return agrees;
}

/* The number of changes is unknown, since the compiler may crash before it has counted them.
 * Returns 0 if the program is right at every limit. */
static int64_t first_wrong_change(const char *folder, const Trial *failed)
{
    int64_t right = 0, wrong = 64;
    while (agrees_up_to(folder, failed, wrong)) {
        if (wrong >= MOST_CHANGES)
            return 0;
        right = wrong;
        wrong *= 8;
    }
    while (wrong - right > 1) {
        int64_t middle = right + (wrong - right) / 2;
        *(agrees_up_to(folder, failed, middle) ? &right : &wrong) = middle;
    }
    return wrong;
}

static void print_source_line(const Specimen *specimen, int number)
{
    const char *line = specimen->source;
    for (int i = 1; i < number && line; i++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    if (line && number > 0)
        printf("%7d | %.*s\n", number, (int)strcspn(line, "\r\n"), line);
}

/* The wrong change may crash pclc, so it is described without being made: the compilation stops
 * just before it, and the journal keeps the remark of the first change that it refuses. */
static int print_refused_change(void *data)
{
    const Trial *trial = data;
    Compilation *compilation = child_compilation(trial->specimen, trial->config, &(Arena){0});
    if (!compilation)
        return STATUS_INTERNAL;
    compilation->journal.keeps_remarks = true;
    (trial->config.interprets ? compile_to_quads : compile_to_assembly)(compilation);
    const Remark *remark = &compilation->journal.first_refused;
    if (!remark->pass)
        return STATUS_INTERNAL;
    printf("by the pass %s\n  %s:%d:%d: in '%s': %s\n", remark->pass,
           compilation->program->source_name, remark->pos.line, remark->pos.column,
           remark->function, remark->message);
    if (trial->specimen->language == LANGUAGE_PCL)
        print_source_line(trial->specimen, remark->pos.line);
    if (remark->quad)
        printf("  the quadruple was: %s\n", remark->quad);
    return STATUS_OK;
}

static void describe_change(const Trial *failed, int64_t change, Text *out)
{
    Arena arena = {0};
    Trial before = {failed->specimen, .config = limited(&arena, failed->config, change - 1)};
    ProcessResult result = limited_run((Command){.in_child = print_refused_change, .data = &before},
                                       specimen_limits(failed->specimen))
                               .process;
    text_printf(out, "The first wrong change is number %" PRId64 ", %s", change,
                process_succeeded(&result) ? text_string(&result.out) : "which has no remark\n");
    text_printf(out, "  compare --max-changes=%" PRId64 " with --max-changes=%" PRId64 "\n",
                change - 1, change);
    process_result_free(&result);
    arena_free(&arena);
}

static const char *what_else_is_to_blame(Config config)
{
    if (config.stored_with)
        return "the stored quadruples";
    return config.interprets ? "SSA construction or the pass manager" : "the back end";
}

void find_culprit(const char *folder, const Trial *failed, Text *out)
{
    if (!agrees_up_to(folder, failed, 0)) {
        text_printf(out, "It differs even with no change at all (--max-changes=0): suspect %s.\n",
                    what_else_is_to_blame(failed->config));
        return;
    }
    int64_t change = first_wrong_change(folder, failed);
    if (change > 0)
        describe_change(failed, change, out);
    else
        text_add(out, "The difference does not repeat, so no change can be blamed for it.\n");
}
