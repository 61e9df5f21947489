/* A class is graded in batches of a few students, each of which is unpacked, built, tested, written
 * out and removed before the next. So neither memory nor the disk fills with a large class.
 *
 * Jobs end in any order, but sheets are written in the order of the submissions, each as soon as
 * all its jobs have ended. So the reports do not depend on -j. */
#include "lab/grade/scheduler.h"

#include "lab/command/progress.h"
#include "lab/grade/outside.h"
#include "lab/grade/own.h"
#include "lab/grade/prepare.h"
#include "lab/grade/saved.h"
#include "lab/grade/update.h"
#include "lab/grade/writer.h"
#include "lab/run/folders.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    /* Enough that one long build seldom keeps the other processors waiting. */
    STUDENTS_FOR_EACH_WORKER = 4,
    EVERY = -1
};

static const double checkpoint_seconds = 0.25;

/* Another compiler takes one test in a job. pclc takes a test under EVERY set of options, or a
 * student's program on EVERY case, since those share work. */
typedef struct {
    int submission, test;
} Job;

typedef struct {
    Grading *grading;
    Writer writer;
    double next_checkpoint;

    /* The batch. */
    Arena arena;
    int first, end;
    VEC(Job) jobs;
} Scheduler;

/* ---- Jobs ---- */

static void list_jobs(Scheduler *scheduler)
{
    const Grading *grading = scheduler->grading;
    const Request *request = &grading->request;
    if (uses_pclc(request) && !request->programs) {
        for (int test = 0; test < grading->tests.count; test++)
            if (is_in_shard(request, test))
                VEC_PUSH(&scheduler->arena, &scheduler->jobs, ((Job){EVERY, test}));
        return;
    }
    for (int submission = scheduler->first; submission < scheduler->end; submission++) {
        for (int test = 0; test < grading->tests.count; test++) {
            if (!is_to_do(grading, submission, test))
                continue;
            Job job = {submission, uses_pclc(request) ? EVERY : test};
            VEC_PUSH(&scheduler->arena, &scheduler->jobs, job);
            if (job.test == EVERY)
                break;
        }
    }
}

static void work(void *data, int index)
{
    const Scheduler *scheduler = data;
    Job job = scheduler->jobs.items[index];
    if (job.submission == EVERY)
        own_try_test(scheduler->grading, job.test);
    else if (job.test == EVERY)
        own_try_program(scheduler->grading, job.submission);
    else
        outside_try(scheduler->grading, job.submission, job.test);
}

/* A compiler scores for rejecting invalid programs only if it builds most of the valid ones, those
 * of all the shards. This job tries the valid programs of the other shards, until that is
 * decided. */
static void try_other_shards(void *data, int job)
{
    const Grading *grading = data;
    Arena arena = {0};
    int valid = 0, built = 0, failed = 0;
    (void)job;
    for (int test = 0; test < grading->tests.count; test++) {
        if (!is_valid_program(&grading->tests.items[test]))
            continue;
        valid++;
        Result result = result_load(grading, &arena, 0, test);
        built += result.was_built;
        failed += !result.was_built && result.verdict != VERDICT_UNFINISHED;
    }
    for (int test = 0; test < grading->tests.count && 2 * built <= valid && 2 * failed < valid;
         test++)
        if (is_valid_program(&grading->tests.items[test]) &&
            result_load(grading, &arena, 0, test).verdict == VERDICT_UNFINISHED)
            ++*(outside_try(grading, 0, test) ? &built : &failed);
    arena_free(&arena);
}

static bool needs_other_shards(const Grading *grading)
{
    const Request *request = &grading->request;
    if (request->shard_count == 1 || uses_pclc(request) || grades_class(request) ||
        grading->submissions.items[0].problem)
        return false;
    for (int test = 0; test < grading->tests.count; test++)
        if (grading->tests.items[test].kind == TEST_INVALID && is_in_shard(request, test))
            return true;
    return false;
}

/* ---- Sheets ---- */

/* Writes the sheets that are still missing, of the submissions before `end`. */
static Status write_sheets(Scheduler *scheduler, int end)
{
    const Grading *grading = scheduler->grading;
    Status status = STATUS_OK;
    while (status == STATUS_OK && scheduler->writer.totals.sheets < end) {
        int next = scheduler->writer.totals.sheets;
        folder_destroy(spare_copies_of(grading, &scheduler->arena, next));
        if (grading->request.results)
            status = saved_store(grading, next);
        if (status == STATUS_OK)
            status = writer_add(&scheduler->writer);
    }
    return status;
}

static Status on_progress(void *data, int done)
{
    Scheduler *scheduler = data;
    const Grading *grading = scheduler->grading;
    Status status = STATUS_OK;
    if (done < scheduler->jobs.count && !grading->request.update)
        status = write_sheets(scheduler, scheduler->jobs.items[done].submission);
    if (status != STATUS_OK || clock_seconds() < scheduler->next_checkpoint)
        return status;
    if (grades_class(&grading->request))
        progress_show("grading: %d/%d students", scheduler->writer.totals.sheets,
                      grading->submissions.count);
    else
        progress_show("grading: %d/%d", done, scheduler->jobs.count);
    scheduler->next_checkpoint = clock_seconds() + checkpoint_seconds;
    return write_checkpoint(grading);
}

/* ---- Batches ---- */

static Status run_batch(Scheduler *scheduler)
{
    Grading *grading = scheduler->grading;
    if (mkdir(grading->folder, 0700) != 0)
        return usage_error("cannot make '%s': %s", grading->folder, strerror(errno));
    Status status =
        submissions_prepare(grading, &scheduler->arena, scheduler->first, scheduler->end);
    if (status != STATUS_OK)
        return status;
    list_jobs(scheduler);
    status = pool_run(&(Pool){.count = scheduler->jobs.count,
                              .width = (int)grading->request.jobs,
                              .work = work,
                              .progress = on_progress,
                              .data = scheduler});
    if (status == STATUS_OK && needs_other_shards(grading))
        status =
            pool_run(&(Pool){.count = 1, .width = 1, .work = try_other_shards, .data = grading});
    progress_clear();
    return status;
}

static void start_batch(Scheduler *scheduler)
{
    const Grading *grading = scheduler->grading;
    int size = grades_class(&grading->request)
                   ? (int)grading->request.jobs * STUDENTS_FOR_EACH_WORKER
                   : grading->submissions.count;
    folder_destroy(grading->folder);
    arena_reset(&scheduler->arena);
    scheduler->jobs = (__typeof__(scheduler->jobs)){0};
    scheduler->first = scheduler->end;
    scheduler->end = MIN(scheduler->first + size, grading->submissions.count);
}

/* An interrupt must not cost what is finished. The students whose turn has not come get sheets that
 * say so. If nobody is finished, the old reports stay. */
static Status finish_early(Scheduler *scheduler)
{
    const Grading *grading = scheduler->grading;
    if (!grades_class(&grading->request)) {
        if (grading->request.results)
            saved_store(grading, 0);
        write_checkpoint(grading);
        return STATUS_USAGE;
    }
    Status status = write_sheets(scheduler, grading->submissions.count);
    return scheduler->writer.finished > 0 ? status : STATUS_USAGE;
}

static Status write_reports(Scheduler *scheduler)
{
    const Grading *grading = scheduler->grading;
    Status status = writer_open(&scheduler->writer, grading);
    while (status == STATUS_OK && scheduler->end < grading->submissions.count) {
        start_batch(scheduler);
        status = run_batch(scheduler);
        if (status == STATUS_OK)
            status = write_sheets(scheduler, scheduler->end);
    }
    if (status != STATUS_OK && interrupt_is_waiting())
        status = finish_early(scheduler);
    status = writer_close(&scheduler->writer, status == STATUS_OK);
    return status == STATUS_OK && scheduler->writer.totals.failed > 0 ? STATUS_REJECTED : status;
}

Status scheduler_run(Grading *grading)
{
    Scheduler scheduler = {.grading = grading};
    Status status = write_checkpoint(grading);
    if (status == STATUS_OK && grading->request.update) {
        start_batch(&scheduler);
        status = run_batch(&scheduler);
        if (status == STATUS_OK)
            status = update_results(grading);
    } else if (status == STATUS_OK) {
        status = write_reports(&scheduler);
    }
    arena_free(&scheduler.arena);
    return status;
}
