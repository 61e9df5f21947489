/* Building and trying other compilers. */
#include "lab/grade/outside.h"

#include "lab/grade/judge.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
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

static Result compile(Confinement *confinement, const Judge *judge, const Entrant *entrant)
{
    Text source = job_read(entrant->program ? entrant->program : judge->test->source);
    remove_mark(&source, &confinement->arena, judge->test->kind);
    Run step = confined_compile(confinement, &entrant->compiler, &source);
    text_free(&source);
    const char *executable = path_join(&confinement->arena, confinement->work, "a.out");
    Result result = judge_compilation(judge, &step);
    process_result_free(&step.process);
    if (result.was_built && is_run(judge->exam, judge->test) && !is_file(executable))
        return (Result){.verdict = VERDICT_NOT_BUILT,
                        .reason = "the compiler exited with 0 but made no a.out (--compile-only "
                                  "asks for none)"};
    return result;
}

bool outside_try(const Exam *exam, int entrant, int test)
{
    Arena arena = {0};
    Judge judge = {.exam = exam, .test = &exam->tests.items[test], .arena = &arena};
    Confinement confinement = exam_confinement(exam, arena_printf(&arena, "test-%d", getpid()));
    confinement_admit(&confinement, &exam->entrants.items[entrant].compiler, true);
    Result result = compile(&confinement, &judge, &exam->entrants.items[entrant]);
    if (result.was_built && is_run(exam, judge.test)) {
        Run step = confined_run(&confinement, (Command){.argv = (const char *[]){"./a.out", NULL},
                                                        .input_path = judge.test->input});
        result = judge_run(&judge, &step);
        process_result_free(&step.process);
    }
    confinement_close(&confinement);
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
    if (!entrant->compiler.folder)
        return;
    Arena arena = {0};
    Confinement confinement = exam_confinement(exam, arena_printf(&arena, "build-%d", index));
    confinement.limits.seconds = MAX(confinement.limits.seconds, BUILD_SECONDS);
    confinement.limits.memory = MAX(confinement.limits.memory, (int64_t)BUILD_GIB << 30);
    confinement_admit(&confinement, &entrant->compiler, false);
    const char *argv[] = {"sh", "-c", exam->request.build, NULL};
    Run step = confined_run(&confinement, (Command){.argv = argv});
    Result result = judge_build(&(Judge){.exam = exam, .arena = &arena}, &step);

    /* A link in its place would lead the tests' copies anywhere. */
    const char *built = path_resolve(&arena, confinement.work);
    if (!built || strcmp(built, confinement.work) != 0)
        result = (Result){.verdict = VERDICT_NOT_BUILT, .reason = "the build removed its folder"};
    if (result.verdict == VERDICT_PASSED)
        result = (Result){VERDICT_PASSED, .detail = confinement.work,
                          .detail_length = strlen(confinement.work)};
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
            entrant->compiler.folder = result.detail;
        } else if (entrant->compiler.folder) {
            entrant->problem = result.reason;
            entrant->problem_detail = result.detail;
        }
    }
    return status;
}
