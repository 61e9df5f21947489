/* Building and trying other compilers. */
#include "lab/grade/outside.h"

#include "lab/grade/folders.h"
#include "lab/grade/judge.h"
#include "lab/grade/pool.h"
#include "support/os/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUILD_SECONDS = 600,
    BUILD_GIB = 4,
    BUILD_RESULT = -1 /* in place of a test's index */
};

/* A mark would tell the compiler what is expected of it. One that ends its line can go without
 * changing what the program means. */
static void remove_mark(Text *source, Arena *arena, TestKind kind)
{
    Mark mark = mark_find(arena, source, kind);
    if (mark.line == 0 || !strchr("\r\n", source->bytes[mark.end]))
        return;
    while (mark.start > 0 && source->bytes[mark.start - 1] == ' ')
        mark.start--;
    memmove(source->bytes + mark.start, source->bytes + mark.end, source->length - mark.end + 1);
    source->length -= mark.end - mark.start;
}

/* The copy of a student's folder may hold anything under these names, links included. */
static const char *clear_place(Cell *cell, const char *name)
{
    const char *path = path_join(&cell->arena, cell->work, name);
    if (unlink(path) != 0)
        folder_destroy(path);
    return path;
}

static Result compile(Cell *cell, const Judge *judge, const Entrant *entrant)
{
    Text source = job_read(entrant->program ? entrant->program : judge->test->source);
    remove_mark(&source, &cell->arena, judge->test->kind);
    const char *executable = clear_place(cell, "a.out"), *path = clear_place(cell, SOURCE_NAME);
    if (!file_write(path, source.bytes, source.length))
        job_fail("write", path);
    text_free(&source);

    const char **argv = NEW_ARRAY(&cell->arena, const char *, entrant->command.count + 2);
    for (int i = 0; i < entrant->command.count; i++)
        argv[i] = entrant->command.items[i];
    argv[entrant->command.count] = SOURCE_NAME;
    Step step = cell_run(cell, (Command){.argv = argv});
    Result result = judge_compilation(judge, &step);
    process_result_free(&step.process);
    if (result.was_built && is_run(cell->exam, judge->test) && !is_file(executable))
        return (Result){.verdict = VERDICT_NOT_BUILT,
                        .reason = "the compiler exited with 0 but made no a.out (--compile-only "
                                  "asks for none)"};
    return result;
}

bool outside_try(const Exam *exam, int entrant, int test)
{
    Arena arena = {0};
    Judge judge = {.exam = exam, .test = &exam->tests.items[test], .arena = &arena};
    Cell cell = cell_open(exam, arena_printf(&arena, "test-%d", getpid()));
    cell_admit(&cell, &exam->entrants.items[entrant], true);
    Result result = compile(&cell, &judge, &exam->entrants.items[entrant]);
    if (result.was_built && is_run(exam, judge.test)) {
        Step step = cell_run(&cell, (Command){.argv = (const char *[]){"./a.out", NULL},
                                              .input_path = judge.test->input});
        result = judge_run(&judge, &step);
        process_result_free(&step.process);
    }
    cell_close(&cell);
    result_store(exam, entrant, test, result);
    arena_free(&arena);
    return result.was_built;
}

/* ---- Building ---- */

/* The cell stays, since a build may record its own paths. The result's detail is its folder. */
static void build(void *data, int index)
{
    const Exam *exam = data;
    const Entrant *entrant = &exam->entrants.items[index];
    if (!entrant->folder)
        return;
    Arena arena = {0};
    Cell cell = cell_open(exam, arena_printf(&arena, "build-%d", index));
    cell.timeout = MAX(cell.timeout, BUILD_SECONDS);
    cell.memory = MAX(cell.memory, (int64_t)BUILD_GIB << 30);
    cell_admit(&cell, entrant, false);
    const char *argv[] = {"sh", "-c", exam->request.build, NULL};
    Step step = cell_run(&cell, (Command){.argv = argv});
    Result result = judge_build(&(Judge){.exam = exam, .arena = &arena}, &cell, &step);

    /* A link in its place would lead the tests' copies anywhere. */
    const char *built = path_resolve(&arena, cell.work);
    if (!built || strcmp(built, cell.work) != 0)
        result = (Result){.verdict = VERDICT_NOT_BUILT, .reason = "the build removed its folder"};
    if (result.verdict == VERDICT_PASSED)
        result = (Result){VERDICT_PASSED, .detail = cell.work, .detail_length = strlen(cell.work)};
    result_store(exam, index, BUILD_RESULT, result);
    process_result_free(&step.process);
}

Status outside_build_all(Exam *exam, Arena *arena)
{
    Status status = pool_run(&(Pool){.count = exam->entrants.count,
                                     .width = (int)exam->request.jobs,
                                     .work = build,
                                     .data = exam});
    for (int i = 0; i < exam->entrants.count && status == STATUS_OK; i++) {
        Entrant *entrant = &exam->entrants.items[i];
        Result result = result_load(exam, arena, i, BUILD_RESULT);
        if (result.verdict == VERDICT_PASSED) {
            entrant->folder = result.detail;
        } else if (entrant->folder) {
            entrant->problem = result.reason;
            entrant->problem_detail = result.detail;
        }
    }
    return status;
}
