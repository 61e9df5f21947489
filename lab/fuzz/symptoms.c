/* The log has a line for each finding: its seed, the length of its program, and its symptom. A seed
 * is all that is needed to make the program again. */
#include "lab/fuzz/symptoms.h"

#include "lab/command/progress.h"
#include "lab/fuzz/verdict.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LOG_NAME "findings"

typedef struct {
    const char *symptom;
    int count;
    uint64_t seed, length; /* of its shortest program */
} Group;

typedef struct {
    const Workshop *workshop;
    Arena arena;
    VEC(Group) groups;
    int printed; /* how many groups' examples */
} Survey;

void symptoms_log(const char *folder, uint64_t seed, const Trial *failed)
{
    Arena arena = {0};
    const char *path = path_join(&arena, folder, LOG_NAME);
    const char *line = arena_printf(&arena, "%" PRIu64 " %zu %s\n", seed, failed->specimen->length,
                                    trial_symptom(&arena, failed));
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0 || !descriptor_write(log, line, strlen(line)))
        job_fail("write", path);
    close(log);
    arena_free(&arena);
}

/* ---- Grouping ---- */

static void add_finding(Survey *survey, Group finding)
{
    for (int i = 0; i < survey->groups.count; i++) {
        Group *group = &survey->groups.items[i];
        if (strcmp(group->symptom, finding.symptom) != 0)
            continue;
        finding.count += group->count;
        bool is_better = finding.length < group->length ||
                         (finding.length == group->length && finding.seed < group->seed);
        if (is_better)
            *group = finding;
        group->count = finding.count;
        return;
    }
    VEC_PUSH(&survey->arena, &survey->groups, finding);
}

static int compare_groups(const void *first, const void *second)
{
    const Group *a = first, *b = second;
    return a->count != b->count ? b->count - a->count : strcmp(a->symptom, b->symptom);
}

static void read_log(Survey *survey)
{
    Text log = {0};
    file_read(path_join(&survey->arena, survey->workshop->scratch_folder, LOG_NAME), SIZE_MAX,
              &log);
    char *rest = arena_printf(&survey->arena, "%s", text_string(&log));
    for (char *line; (line = strsep(&rest, "\n")) && rest;) {
        Group finding = {.count = 1, .seed = strtoull(line, &line, 10)};
        finding.length = strtoull(line, &line, 10);
        finding.symptom = line + 1;
        add_finding(survey, finding);
    }
    text_free(&log);
    if (survey->groups.count > 0)
        qsort(survey->groups.items, (size_t)survey->groups.count, sizeof(Group), compare_groups);
}

static void print_table(const Survey *survey)
{
    printf("     programs  %10s  symptom\n", "seed");
    for (int i = 0; i < survey->groups.count; i++) {
        const Group *group = &survey->groups.items[i];
        printf("%3d. %8d  %10" PRIu64 "  %s\n", i + 1, group->count, group->seed, group->symptom);
    }
    putchar('\n');
    fflush(stdout);
}

/* ---- An example of each ---- */

static const char *example_path(Survey *survey, int index)
{
    return arena_printf(&survey->arena, "%s/example-%d", survey->workshop->scratch_folder, index);
}

static void make_example(void *data, int index)
{
    Survey *survey = data;
    Arena *arena = &survey->arena;
    const Group *group = &survey->groups.items[index];
    Workshop workshop = workshop_of_job(survey->workshop, arena);
    const Plan *plan = workshop.plan;
    Specimen specimen =
        generated_specimen(generate_program(arena, group->seed, plan->is_portable, plan->without),
                           path_join(arena, workshop.scratch_folder, "input"));
    specimen_interpret(&specimen);
    Trial trial = {&specimen, .config = plan_configs(arena, plan, group->seed, &specimen).items[0]};
    trials_run(workshop.scratch_folder, &trial, 1);
    if (interrupt_is_waiting())
        return;

    Text example = {0};
    text_printf(&example, "%d. %s\n", index + 1, group->symptom);
    if (trial_agrees(&trial))
        text_printf(&example,
                    "Seed %" PRIu64 " went wrong once, and not again. Does the compiler, or its "
                    "code, read memory that was never set?\n\n",
                    group->seed);
    else
        report_finding(&workshop, group->seed, &trial, &example);
    if (!file_write(example_path(survey, index), example.bytes, example.length))
        job_fail("write", example_path(survey, index));
    text_free(&example);
}

static Status print_examples(void *data, int done)
{
    Survey *survey = data;
    for (; survey->printed < done; survey->printed++) {
        Text example = {0};
        file_read(example_path(survey, survey->printed), SIZE_MAX, &example);
        progress_clear();
        fputs(text_string(&example), stdout);
        fflush(stdout);
        text_free(&example);
    }
    if (done < survey->groups.count)
        progress_show("shrinking an example of symptom %d of %d", done + 1, survey->groups.count);
    return ferror(stdout) ? STATUS_USAGE : STATUS_OK;
}

Status symptoms_report(const Workshop *workshop, int jobs, int *symptom_count)
{
    Survey survey = {.workshop = workshop};
    read_log(&survey);
    int count = *symptom_count = survey.groups.count;
    Status status = STATUS_OK;
    if (count > 0)
        print_table(&survey);
    if (count > 0 && !interrupt_is_waiting())
        status = pool_run(&(Pool){count, jobs, make_example, print_examples, &survey});
    print_examples(&survey, count); /* those that an interrupt cut short */
    arena_free(&survey.arena);
    return status;
}
