/* Reports grow a sheet at a time, under the temporary names that support/os/output.h gives them. */
#include "lab/grade/writer.h"

#include "lab/command/progress.h"
#include "lab/grade/judge.h"
#include "lab/run/folders.h"
#include "support/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const Reporter *const reporters[] = {
    [FORMAT_TEXT] = &text_reporter,
    [FORMAT_JSON] = &json_reporter,
    [FORMAT_CSV] = &csv_reporter,
    [FORMAT_JUNIT] = &junit_reporter,
    [FORMAT_GRADESCOPE] = &gradescope_reporter,
};

/* Not standard output, a pipe or a device. */
static bool is_plain_file(const char *path)
{
    return strcmp(path, "-") != 0 && (is_file(path) || access(path, F_OK) != 0);
}

/* ---- Reports of one sheet ---- */

static Status write_alone(const char *path, const Reporter *reporter, const Grading *grading,
                          const Sheet *sheet)
{
    Text text = {0};
    if (reporter->begin)
        reporter->begin(&text, grading);
    reporter->add_sheet(&text, grading, sheet, (Totals){0});
    if (reporter->end)
        reporter->end(&text, (Totals){1, sheet->passed, sheet->failed, .skipped = sheet->skipped});
    Status status = output_write(path, &text);
    text_free(&text);
    return status;
}

Status write_checkpoint(const Grading *grading)
{
    Status status = STATUS_OK;
    for (int i = 0; i < grading->request.reports.count && status == STATUS_OK; i++) {
        Destination report = grading->request.reports.items[i];
        if (report.format != FORMAT_GRADESCOPE || !is_plain_file(report.path))
            continue;
        Arena arena = {0};
        Sheet sheet = sheet_load(grading, &arena, 0);
        status = write_alone(report.path, &gradescope_reporter, grading, &sheet);
        arena_free(&arena);
    }
    return status;
}

/* ---- Reports of all the sheets ---- */

/* Frees the text. */
static Status write_part(int file, Text *text)
{
    if (text->length > 0)
        progress_clear();
    bool is_written = descriptor_write(file, text->bytes, text->length);
    text_free(text);
    if (is_written)
        return STATUS_OK;
    return errno == EPIPE ? STATUS_USAGE
                          : usage_error("cannot write the report: %s", strerror(errno));
}

static Status open_report(Writer *writer, Destination report)
{
    const char *draft = report.path;
    if (is_plain_file(report.path)) {
        outputs_add(&writer->outputs, report.path, &(Text){0}, false);
        if (writer->outputs.failed)
            return STATUS_USAGE;
        draft = VEC_LAST(&writer->outputs.pending).temporary;
    }
    int file = strcmp(draft, "-") == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(draft, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return usage_error("cannot write '%s': %s", report.path, strerror(errno));
    VEC_PUSH(&writer->arena, &writer->files, file);
    Text text = {0};
    if (reporters[report.format]->begin)
        reporters[report.format]->begin(&text, writer->grading);
    return write_part(file, &text);
}

Status writer_open(Writer *writer, const Grading *grading)
{
    *writer = (Writer){.grading = grading};
    Status status = STATUS_OK;
    for (int i = 0; i < grading->request.reports.count && status == STATUS_OK; i++)
        status = open_report(writer, grading->request.reports.items[i]);
    return status;
}

static void withhold_answers(Sheet *sheet, Arena *arena)
{
    for (int i = 0; i < sheet->rows.count; i++) {
        Result *result = &sheet->rows.items[i].result;
        result->detail = detail_without_answer(arena, result);
    }
}

/* The grader's reports quote the expected output unless --visibility is `hidden`. A student's
 * feedback does so only if it is something else. */
static Status write_sheet(Writer *writer, Sheet *sheet, Arena *arena)
{
    const Grading *grading = writer->grading;
    const Request *request = &grading->request;
    if (request->visibility && strcmp(request->visibility, "hidden") == 0)
        withhold_answers(sheet, arena);
    Status status = STATUS_OK;
    for (int i = 0; i < writer->files.count && status == STATUS_OK; i++) {
        Text text = {0};
        reporters[request->reports.items[i].format]->add_sheet(&text, grading, sheet,
                                                               writer->totals);
        status = write_part(writer->files.items[i], &text);
    }
    if (status != STATUS_OK || !request->details || (sheet->unfinished && interrupt_is_waiting()))
        return status;
    if (!request->visibility)
        withhold_answers(sheet, arena);
    return write_alone(
        arena_printf(arena, "%s/%s.txt", request->details, sheet->submission->file_name),
        &feedback_reporter, grading, sheet);
}

Status writer_add(Writer *writer)
{
    Totals *totals = &writer->totals;
    Arena arena = {0};
    Sheet sheet = sheet_load(writer->grading, &arena, totals->sheets);
    Status status = write_sheet(writer, &sheet, &arena);
    if (grades_class(&writer->grading->request))
        summary_add(&writer->summary, &sheet);
    writer->finished += sheet.unfinished == 0;
    totals->sheets++;
    totals->passed += sheet.passed;
    totals->failed += sheet.failed;
    totals->skipped += sheet.skipped;
    arena_free(&arena);
    return status;
}

/* The summary ends a text report. If none is on standard output, it goes to standard error. */
static Status end_reports(Writer *writer)
{
    writer->totals.summary = summary_text(&writer->summary, writer->grading);
    Status status = STATUS_OK;
    bool is_shown = false;
    for (int i = 0; i < writer->files.count && status == STATUS_OK; i++) {
        Destination report = writer->grading->request.reports.items[i];
        Text text = {0};
        if (reporters[report.format]->end)
            reporters[report.format]->end(&text, writer->totals);
        status = write_part(writer->files.items[i], &text);
        is_shown |= report.format == FORMAT_TEXT && strcmp(report.path, "-") == 0;
    }
    if (!is_shown)
        fputs(writer->totals.summary, stderr);
    return status;
}

Status writer_close(Writer *writer, bool are_whole)
{
    progress_clear();
    Status status = are_whole ? end_reports(writer) : STATUS_USAGE;
    for (int i = 0; i < writer->files.count; i++)
        close(writer->files.items[i]);
    writer->outputs.failed = status != STATUS_OK;
    status = outputs_finish(&writer->outputs);
    arena_free(&writer->summary.arena);
    arena_free(&writer->arena);
    return status;
}
