/* A .result that is a symbolic link may serve other tests too. If it is wrong for this one, a file
 * takes the link's place, and what it led to stays as it was. */
#include "lab/grade/update.h"

#include "driver/difference.h"
#include "lab/grade/report.h"
#include "lab/report/escape.h"
#include "lab/run/folders.h"
#include "support/os/file.h"
#include "support/os/output.h"
#include "support/source.h"

#include <errno.h>
#include <unistd.h>

enum {
    SHOWN_CHANGES = 50
};

typedef struct {
    bool is_dry;
    Text log;
    int changed, unchanged, failed;
} Tally;

static void print_change(Text *out, char mark, SourceLine line, const Text *text, Arena *arena)
{
    text_printf(out, "    %c ", mark);
    escape_terminal(out, arena_string(arena, line.bytes, line.length));
    bool is_unended = line.bytes + line.length == text->bytes + text->length;
    text_add(out, is_unended ? "<end>\n" : "\n");
}

/* The lines that go, and those that come. A line is taken with its end, which may be all that
 * differs. */
static void print_changes(Text *out, const Text *before, const Text *after)
{
    Arena arena = {0};
    Numbering numbering = {.arena = &arena};
    const Text *texts[2] = {before, after};
    SourceLines lines[2];
    IntVec items[2] = {{0}};
    for (int side = 0; side < 2; side++) {
        lines[side] =
            source_lines(&(Source){"", text_string(texts[side]), texts[side]->length}, &arena);
        for (int i = 0; i < lines[side].count; i++) {
            SourceLine line = lines[side].items[i];
            VEC_PUSH(&arena, &items[side], number_of(&numbering, line.bytes, line.length + 1));
        }
    }
    Alignment alignment = align_sequences(&arena, items[0], items[1]);
    for (int side = 0; side < 2; side++) {
        int count = 0;
        for (int i = 0; i < alignment.count; i++) {
            int line = side == 0 ? alignment.items[i].before : alignment.items[i].after;
            if (line >= 0 && !is_common(alignment.items[i]) && count++ < SHOWN_CHANGES)
                print_change(out, "-+"[side], lines[side].items[line], texts[side], &arena);
        }
        if (count > SHOWN_CHANGES)
            text_printf(out, "    (and %d more lines)\n", count - SHOWN_CHANGES);
    }
    arena_free(&arena);
}

static Status replace_file(const char *path, const Text *contents)
{
    if (is_link(path) && unlink(path) != 0)
        return usage_error("cannot replace '%s': %s", path, strerror(errno));
    return output_write(path, contents);
}

/* A file that passes as it is stays, even if an editor has given it other line ends. */
static Status update_file(const Test *test, const char *path, Result result, Tally *tally)
{
    Text output = {.bytes = (char *)result.detail, .length = result.detail_length}, old = {0};
    Status status = STATUS_OK;
    if (test->result && !file_read(path, SIZE_MAX, &old)) {
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    } else if (test->result && compare_outputs(&old, &output, (Comparison){0}).is_accepted) {
        tally->unchanged++;
    } else {
        static const char *const verbs[2][2] = {{"created ", "changed "},
                                                {"would create ", "would change "}};
        bool was_link = is_link(path);
        status = tally->is_dry ? STATUS_OK : replace_file(path, &output);
        if (status == STATUS_OK) {
            tally->changed++;
            text_add(&tally->log, verbs[tally->is_dry][test->result != NULL]);
            escape_terminal(&tally->log, path);
            text_add(&tally->log, was_link ? " (it was a symbolic link)\n" : "\n");
        }
        if (status == STATUS_OK && test->result) {
            clean_saved_text(&old);
            print_changes(&tally->log, &old, &output);
        }
    }
    text_free(&old);
    return status;
}

static const char *result_path(Arena *arena, const Test *test)
{
    return test->result ? test->result : arena_printf(arena, "%s.result", test->stem);
}

static Status update_some(const Grading *grading, const bool *was_link, bool takes_links,
                          Tally *tally)
{
    Arena arena = {0};
    Status status = STATUS_OK;
    for (int i = 0; i < grading->tests.count && status == STATUS_OK; i++) {
        Row row = {.test = &grading->tests.items[i]};
        if (!is_assigned(grading, 0, i) || was_link[i] != takes_links)
            continue;
        row.result = result_load(grading, &arena, 0, i);
        if (is_failure(&row)) {
            print_failure(&tally->log, &row, NULL);
            tally->failed++;
        } else if (row.test->kind != TEST_INVALID) {
            status = update_file(row.test, result_path(&arena, row.test), row.result, tally);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
    return status;
}

Status update_results(const Grading *grading)
{
    const Submission *model = &grading->submissions.items[0];
    if (model->problem)
        return usage_error("%s: %s", model->name, model->problem);
    Arena arena = {0};
    bool *was_link = NEW_ARRAY(&arena, bool, grading->tests.count);
    for (int i = 0; i < grading->tests.count; i++)
        was_link[i] = is_link(result_path(&arena, &grading->tests.items[i]));
    /* Links come last, since what they lead to may change. */
    Tally tally = {.is_dry = grading->request.dry_run};
    Status status = update_some(grading, was_link, false, &tally);
    if (status == STATUS_OK)
        status = update_some(grading, was_link, true, &tally);
    text_printf(&tally.log, "%d %s, %d unchanged, %d failed\n", tally.changed,
                tally.is_dry ? "to write" : "written", tally.unchanged, tally.failed);
    if (output_write("-", &tally.log) != STATUS_OK)
        status = STATUS_USAGE;
    text_free(&tally.log);
    arena_free(&arena);
    return status == STATUS_OK && tally.failed > 0 ? STATUS_REJECTED : status;
}
