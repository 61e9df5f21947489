/* Jobs end in any order, but sheets are written in the order of the entrants, each as soon as all
 * its jobs have ended. So the report does not depend on -j. */
#include "lab/grade/sitting.h"

#include "lab/command/progress.h"
#include "lab/grade/outside.h"
#include "lab/grade/own.h"
#include "lab/grade/report.h"
#include "lab/grade/update.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/file.h"
#include "support/os/output.h"
#include "support/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const double checkpoint_seconds = 0.25;

static const Reporter *const reporters[] = {
    [FORMAT_TEXT] = &text_reporter,
    [FORMAT_JSON] = &json_reporter,
    [FORMAT_CSV] = &csv_reporter,
    [FORMAT_JUNIT] = &junit_reporter,
    [FORMAT_GRADESCOPE] = &gradescope_reporter,
};

typedef struct {
    const Exam *exam;
    Totals totals;
    Outputs outputs;
    int file; /* of the report */
    double next_checkpoint;

} Sitting;

/* ---- Jobs ---- */

/* pclc takes a whole test or a whole student in one job, and another compiler one test of one
 * student. This is how many jobs the first `count` entrants need. */
static int jobs_for(const Exam *exam, int count)
{
    if (!uses_pclc(&exam->request))
        return count * exam->tests.count;
    return exam->request.programs ? count : exam->tests.count;
}

static void work(void *data, int job)
{
    const Exam *exam = ((const Sitting *)data)->exam;
    if (!uses_pclc(&exam->request)) {
        int entrant = job / exam->tests.count, test = job % exam->tests.count;
        if (!exam->entrants.items[entrant].problem && is_assigned(exam, entrant, test))
            outside_try(exam, entrant, test);
    } else if (exam->request.programs) {
        if (!exam->entrants.items[job].problem)
            own_try_program(exam, job);
    } else if (is_in_shard(&exam->request, job)) {
        own_try_test(exam, job);
    }
}

/* A compiler's rejections must score alike in every shard, also in one that lacks the valid
 * programs that it can build. */
static void build_in_other_shards(void *data, int job)
{
    const Exam *exam = ((const Sitting *)data)->exam;
    (void)job;
    for (int test = 0; test < exam->tests.count; test++)
        if (exam->tests.items[test].kind != TEST_INVALID && !is_assigned(exam, 0, test) &&
            outside_try(exam, 0, test))
            return;
}

/* ---- Writing ---- */

/* A report of one sheet. */
static Status write_alone(const char *path, const Reporter *reporter, const Exam *exam,
                          const Sheet *sheet)
{
    Text text = {0};
    if (reporter->begin)
        reporter->begin(&text, exam);
    reporter->add_sheet(&text, exam, sheet, (Totals){0});
    if (reporter->end)
        reporter->end(&text, (Totals){1, sheet->passed, sheet->failed, sheet->skipped});
    Status status = output_write(path, &text);
    text_free(&text);
    return status;
}

Status exam_checkpoint(const Exam *exam)
{
    const char *path = exam->request.output;
    if (exam->request.format != FORMAT_GRADESCOPE || strcmp(path, "-") == 0 ||
        (access(path, F_OK) == 0 && !is_file(path)))
        return STATUS_OK;
    Arena arena = {0};
    Sheet sheet = sheet_load(exam, &arena, 0);
    Status status = write_alone(path, &gradescope_reporter, exam, &sheet);
    arena_free(&arena);
    return status;
}

static Status write_details(const Exam *exam, const Sheet *sheet, Arena *arena)
{
    char *name = arena_printf(arena, "%s.txt", sheet->entrant->name);
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '_';
    return write_alone(path_join(arena, exam->request.details, name), &text_reporter, exam, sheet);
}

/* Frees the text. */
static Status write_part(const Sitting *sitting, Text *text)
{
    if (text->length > 0)
        progress_clear();
    bool is_written = descriptor_write(sitting->file, text->bytes, text->length);
    text_free(text);
    if (is_written)
        return STATUS_OK;
    return errno == EPIPE ? STATUS_USAGE
                          : usage_error("cannot write the report: %s", strerror(errno));
}

static Status write_next_sheet(Sitting *sitting)
{
    const Exam *exam = sitting->exam;
    Totals *totals = &sitting->totals;
    Arena arena = {0};
    Status status = STATUS_OK;
    Sheet sheet = sheet_load(exam, &arena, totals->sheets);
    if (sheet.lacks_build && !grades_class(&exam->request)) {
        status = pool_run(&(Pool){1, 1, build_in_other_shards, .data = sitting});
        sheet = sheet_load(exam, &arena, totals->sheets);
    }
    if (status == STATUS_OK) {
        Text text = {0};
        reporters[exam->request.format]->add_sheet(&text, exam, &sheet, *totals);
        status = write_part(sitting, &text);
    }
    if (status == STATUS_OK && exam->request.details)
        status = write_details(exam, &sheet, &arena);
    *totals = (Totals){totals->sheets + 1, totals->passed + sheet.passed,
                       totals->failed + sheet.failed, totals->skipped + sheet.skipped};
    arena_free(&arena);
    return status;
}

static Status on_progress(void *data, int done)
{
    Sitting *sitting = data;
    const Exam *exam = sitting->exam;
    Status status = STATUS_OK;
    while (status == STATUS_OK && !exam->request.update &&
           sitting->totals.sheets < exam->entrants.count &&
           done >= jobs_for(exam, sitting->totals.sheets + 1))
        status = write_next_sheet(sitting);

    if (status == STATUS_OK && clock_seconds() >= sitting->next_checkpoint) {
        progress_show("grading: %d/%d", done, jobs_for(exam, exam->entrants.count));
        status = exam_checkpoint(exam);
        sitting->next_checkpoint = clock_seconds() + checkpoint_seconds;
    }
    return status;
}

static Status run_jobs(Sitting *sitting)
{
    const Exam *exam = sitting->exam;
    Status status = pool_run(&(Pool){jobs_for(exam, exam->entrants.count), (int)exam->request.jobs,
                                     work, on_progress, sitting});
    progress_clear();
    return status;
}

static Status write_report(Sitting *sitting)
{
    const Reporter *reporter = reporters[sitting->exam->request.format];
    Text text = {0};
    if (reporter->begin)
        reporter->begin(&text, sitting->exam);
    Status status = write_part(sitting, &text);
    if (status == STATUS_OK)
        status = run_jobs(sitting);
    if (status == STATUS_OK && reporter->end) {
        reporter->end(&text, sitting->totals);
        status = write_part(sitting, &text);
    }
    return status;
}

/* The report grows under the temporary name that support/os/output.h gives it. That is the
 * process's first such name, so checkpoints and details get others. */
static Status write_report_file(Sitting *sitting, const char *path)
{
    Outputs *outputs = &sitting->outputs;
    if (is_file(path) || access(path, F_OK) != 0)
        outputs_add(outputs, path, &(Text){0}, false);
    Status status = STATUS_USAGE;
    if (!outputs->failed) {
        const char *draft = outputs->pending.count > 0 ? outputs->pending.items[0].temporary : path;
        sitting->file = open(draft, O_WRONLY | O_CLOEXEC);
        status = sitting->file >= 0 ? write_report(sitting)
                                    : usage_error("cannot write '%s': %s", path, strerror(errno));
        if (sitting->file >= 0)
            close(sitting->file);
    }
    outputs->failed = status != STATUS_OK;
    return outputs_finish(outputs);
}

Status exam_sit(const Exam *exam)
{
    Sitting sitting = {exam, .file = STDOUT_FILENO};
    const char *path = exam->request.output;
    if (exam->request.update) {
        Status status = run_jobs(&sitting);
        return status == STATUS_OK ? update_results(exam) : status;
    }
    Status status =
        strcmp(path, "-") == 0 ? write_report(&sitting) : write_report_file(&sitting, path);
    if (status != STATUS_OK && interrupt_is_waiting())
        exam_checkpoint(exam);
    return status == STATUS_OK && sitting.totals.failed > 0 ? STATUS_REJECTED : status;
}
