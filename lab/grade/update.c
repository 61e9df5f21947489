/* A .result that is a symbolic link may serve other tests too. If it is wrong for this one, a file
 * takes the link's place, and what it led to stays as it was. */
#include "lab/grade/update.h"

#include "lab/grade/report.h"
#include "lab/report/escape.h"
#include "lab/run/folders.h"
#include "support/os/file.h"
#include "support/os/output.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Text log;
    int changed, unchanged, failed;
} Tally;

static bool holds(const char *path, const Text *contents)
{
    Text present = {0};
    bool is_same = file_read(path, contents->length, &present) && text_equal(&present, contents);
    text_free(&present);
    return is_same;
}

static Status update_file(const Test *test, const char *path, Result result, Tally *tally)
{
    Text output = {.bytes = (char *)result.detail, .length = result.detail_length};
    if (holds(path, &output)) {
        tally->unchanged++;
        return STATUS_OK;
    }
    bool was_link = is_link(path);
    if (was_link && unlink(path) != 0)
        return usage_error("cannot replace '%s': %s", path, strerror(errno));
    if (output_write(path, &output) != STATUS_OK)
        return STATUS_USAGE;
    tally->changed++;
    text_add(&tally->log, test->result ? "changed " : "created ");
    escape_terminal(&tally->log, path);
    text_add(&tally->log, was_link ? " (it was a symbolic link)\n" : "\n");
    return STATUS_OK;
}

static Status update_some(const Exam *exam, const bool *was_link, bool takes_links, Tally *tally)
{
    Arena arena = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < exam->tests.count && status == STATUS_OK; i++) {
        Row row = {.test = &exam->tests.items[i]};
        if (!is_assigned(exam, 0, i) || was_link[i] != takes_links)
            continue;
        row.result = result_load(exam, &arena, 0, i);
        if (is_failure(&row)) {
            print_failure(&tally->log, &row, NULL);
            tally->failed++;
        } else if (row.test->kind != TEST_INVALID) {
            const char *path = arena_printf(&arena, "%s.result", row.test->stem);
            status = update_file(row.test, path, row.result, tally);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
    return status;
}

Status update_results(const Exam *exam)
{
    Arena arena = {0};
    bool *was_link = NEW_ARRAY(&arena, bool, exam->tests.count);
    for (int i = 0; i < exam->tests.count; i++)
        was_link[i] = is_link(arena_printf(&arena, "%s.result", exam->tests.items[i].stem));
    /* Links come last, since what they lead to may change. */
    Tally tally = {0};
    Status status = update_some(exam, was_link, false, &tally);
    if (status == STATUS_OK)
        status = update_some(exam, was_link, true, &tally);
    text_printf(&tally.log, "%d written, %d unchanged, %d failed\n", tally.changed, tally.unchanged,
                tally.failed);
    if (output_write("-", &tally.log) != STATUS_OK)
        status = STATUS_USAGE;
    text_free(&tally.log);
    arena_free(&arena);
    return status == STATUS_OK && tally.failed > 0 ? STATUS_REJECTED : status;
}
