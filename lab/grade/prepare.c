/* Unpacking and building are jobs, which run side by side. Between the two, the grader looks up
 * each submission in --results, since one that has not changed needs no build. */
#include "lab/grade/prepare.h"

#include "lab/command/progress.h"
#include "lab/grade/judge.h"
#include "lab/grade/outside.h"
#include "lab/grade/project.h"
#include "lab/grade/saved.h"
#include "lab/run/folders.h"
#include "lab/run/guess.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LOG_LIMIT = 1 << 20
};

typedef struct {
    Grading *grading;
    Arena *arena;
    int first, count;
    const char **builds; /* for each submission, its command or NULL */
} Batch;

static Submission *submission_of(const Batch *batch, int job)
{
    return &batch->grading->submissions.items[batch->first + job];
}

static const char *job_path(const Batch *batch, const char *name, int job)
{
    return arena_printf(batch->arena, "%s/%s-%d", batch->grading->folder, name, job);
}

static Status show_progress(void *data, int done)
{
    const Batch *batch = data;
    progress_show("preparing: %d/%d", batch->first + done, batch->grading->submissions.count);
    return STATUS_OK;
}

static Status run_jobs(Batch *batch, void (*work)(void *data, int job))
{
    return pool_run(&(Pool){.count = batch->count,
                            .width = (int)batch->grading->request.jobs,
                            .work = work,
                            .progress = show_progress,
                            .data = batch});
}

static void add_choice(Submission *submission, Arena *arena, const char *choice)
{
    submission->choices =
        submission->choices ? arena_printf(arena, "%s; %s", submission->choices, choice) : choice;
}

static const char *root_of(const Submission *submission, Arena *arena, const char *folder)
{
    return *submission->root ? path_join(arena, folder, submission->root) : folder;
}

/* ---- Finding the work ---- */

enum {
    FOUND_PROBLEM,
    FOUND_PROGRAM,
    FOUND_FOLDER,
    FOUND_ROOT,
    FOUND_CHOICES,
    FOUND_FINGERPRINT,
    FOUND_COUNT
};

static void find(void *data, int job)
{
    const Batch *batch = data;
    const Submission *submission = submission_of(batch, job);
    Project project = {0};
    if (!submission->problem && submission->parts.count > 0)
        project =
            project_find(batch->grading, submission, batch->arena, job_path(batch, "stage", job));
    if (project.program && access(project.program, R_OK) != 0)
        project.problem = "the program's file cannot be read";
    if (!project.folder)
        project.folder = submission->compiler.folder;
    uint64_t fingerprint = 0;
    if (batch->grading->request.results && !project.problem)
        fingerprint = fingerprint_of_work(batch->grading, submission, &project);
    const char *answer[FOUND_COUNT] = {
        project.problem, project.program,
        project.folder,  project.root,
        project.choices, arena_printf(batch->arena, "%ju", (uintmax_t)fingerprint)};
    answer_store(job_path(batch, "found", job), answer, FOUND_COUNT);
}

static void take_found(const Batch *batch, int job)
{
    Submission *submission = submission_of(batch, job);
    StringVec answer = {0};
    if (submission->problem)
        return;
    if (!answer_load(batch->arena, job_path(batch, "found", job), &answer)) {
        submission->problem = "the submission could not be unpacked";
        return;
    }
    submission->problem = answer.items[FOUND_PROBLEM];
    submission->program = answer.items[FOUND_PROGRAM];
    submission->unbuilt = submission->compiler.folder = answer.items[FOUND_FOLDER];
    submission->root = answer.items[FOUND_ROOT] ? answer.items[FOUND_ROOT] : "";
    submission->choices = answer.items[FOUND_CHOICES];
    submission->fingerprint = strtoull(answer.items[FOUND_FINGERPRINT], NULL, 10);
}

/* ---- Building ---- */

static bool needs_compiler(const Batch *batch, int job)
{
    const Grading *grading = batch->grading;
    if (!submission_of(batch, job)->compiler.folder)
        return false;
    for (int test = 0; test < grading->tests.count; test++)
        if (is_to_do(grading, batch->first + job, test))
            return true;
    /* A shard with nothing else to do may need the compiler for try_other_shards (scheduler.c). */
    return !submission_of(batch, job)->problem && !grades_class(&grading->request) &&
           grading->request.shard_count > 1;
}

static bool has_compiler(const Submission *submission, Arena *arena)
{
    return submission->compiler_line ||
           !guess_compiler(arena, root_of(submission, arena, submission->unbuilt), &(StringVec){0});
}

/* With no --build, somebody's own folder is taken to be built already if it has a compiler. */
static const char *build_for(const Batch *batch, int job)
{
    const Request *request = &batch->grading->request;
    const Submission *submission = submission_of(batch, job);
    if (!needs_compiler(batch, job) ||
        (!request->build && !request->compilers && has_compiler(submission, batch->arena)))
        return NULL;
    return project_build(request, submission, batch->arena,
                         root_of(submission, batch->arena, submission->unbuilt));
}

enum {
    BUILT_PROBLEM,
    BUILT_DETAIL,
    BUILT_LOG,
    BUILT_FOLDER,
    BUILT_COUNT
};

/* The confinement stays, since a build may record its own paths in what it makes. */
static void build(void *data, int job)
{
    const Batch *batch = data;
    Arena *arena = batch->arena;
    if (!batch->builds[job])
        return;
    Confinement confinement =
        grading_confinement(batch->grading, arena_printf(arena, "build-%d", job));
    const char *copy = confinement.work;
    submission_admit(&confinement, submission_of(batch, job), false);
    Run run = build_run(&confinement, batch->builds[job]);
    Result result =
        judge_build(&(Judge){.grading = batch->grading, .arena = arena}, "the build", &run);

    /* If the build has replaced its folder by a link, the tests would copy whatever that leads
     * to. */
    const char *built = path_resolve(arena, confinement.work);
    if (!built || strcmp(built, confinement.work) != 0 || !is_folder(built))
        result = (Result){VERDICT_NOT_BUILT, .reason = "the build removed its folder"};
    const Text *log = &run.process.err;
    const char *answer[BUILT_COUNT] = {
        result.verdict == VERDICT_PASSED ? NULL : result.reason, result.detail,
        arena_printf(arena, "%.*s%s", LOG_LIMIT, text_string(log),
                     log->length > LOG_LIMIT ? "\n(the log goes on beyond 1 MiB)\n" : ""),
        copy};
    answer_store(job_path(batch, "built", job), answer, BUILT_COUNT);
    process_result_free(&run.process);
}

static void take_built(const Batch *batch, int job)
{
    Submission *submission = submission_of(batch, job);
    Arena *arena = batch->arena;
    StringVec answer = {0};
    if (!answer_load(arena, job_path(batch, "built", job), &answer)) {
        submission->problem = "the build was not run to its end";
        return;
    }
    submission->log = answer.items[BUILT_LOG];
    bool was_asked = batch->grading->request.build || submission->own_build;
    const char *outcome = "built by";
    if (!answer.items[BUILT_PROBLEM]) {
        submission->compiler.folder = answer.items[BUILT_FOLDER];
    } else if (!was_asked && has_compiler(submission, arena)) {
        outcome = "graded as it came, after a failure of";
    } else {
        outcome = "the build is";
        submission->problem = answer.items[BUILT_PROBLEM];
        submission->problem_detail = answer.items[BUILT_DETAIL];
    }
    add_choice(submission, arena, arena_printf(arena, "%s '%s'", outcome, batch->builds[job]));
}

static void find_compiler(Submission *submission, Arena *arena)
{
    StringVec *command = &submission->compiler.command;
    if (submission->compiler_line)
        return;
    submission->problem =
        guess_compiler(arena, root_of(submission, arena, submission->compiler.folder), command);
    if (submission->problem)
        return;
    const char *line = command->items[0];
    for (int i = 1; i < command->count; i++)
        line = arena_printf(arena, "%s %s", line, command->items[i]);
    add_choice(submission, arena, arena_printf(arena, "the compiler is '%s'", line));
}

Status submissions_prepare(Grading *grading, Arena *arena, int first, int end)
{
    Batch batch = {grading, arena, first, end - first, NEW_ARRAY(arena, const char *, end - first)};
    if (!grades_class(&grading->request) && !grading->request.compiler_dir)
        return STATUS_OK;
    Status status = run_jobs(&batch, find);
    bool has_build = false;
    for (int job = 0; job < batch.count && status == STATUS_OK; job++) {
        take_found(&batch, job);
        if (grading->request.results && !submission_of(&batch, job)->problem)
            status = saved_load(grading, arena, first + job);
        batch.builds[job] = build_for(&batch, job);
        has_build |= batch.builds[job] != NULL;
    }
    if (status == STATUS_OK && has_build)
        status = run_jobs(&batch, build);
    for (int job = 0; job < batch.count && status == STATUS_OK; job++) {
        if (batch.builds[job])
            take_built(&batch, job);
        else if (grading->request.build && needs_compiler(&batch, job))
            add_choice(submission_of(&batch, job), arena,
                       "it has no Makefile or the like to build");
        if (needs_compiler(&batch, job))
            find_compiler(submission_of(&batch, job), arena);
    }
    return status;
}
