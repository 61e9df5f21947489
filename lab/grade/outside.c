/* Running a compiler other than pclc, and then what it has made. */
#include "lab/grade/outside.h"

#include "lab/grade/interface.h"
#include "lab/grade/judge.h"
#include "lab/run/folders.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUILD_SECONDS = 600,
    BUILD_GIB = 4
};

/* The course says a.out, and some compilers name the executable after the source. */
static const char *const usual_executables[] = {"a.out", "p", "p.out", "p.exe", "p.bin", "a.exe"};

void submission_admit(Confinement *confinement, const Submission *submission,
                      bool links_large_files)
{
    confinement_admit(confinement, &submission->compiler, links_large_files);
    if (*submission->root)
        confinement->work = path_join(&confinement->arena, confinement->work, submission->root);
}

Run build_run(Confinement *confinement, const char *command)
{
    confinement->limits.seconds = MAX(confinement->limits.seconds, BUILD_SECONDS);
    confinement->limits.memory = MAX(confinement->limits.memory, (int64_t)BUILD_GIB << 30);
    const char *script = arena_printf(&confinement->arena, "exec >&2; %s", command);
    return confined_run(confinement, (Command){.argv = (const char *[]){"sh", "-c", script, NULL}});
}

/* A Mark (suite.h) would tell the compiler which error is expected. It is removed if it ends its
 * line, since the program then means the same without it. */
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

bool is_real_executable(const char *path)
{
    struct stat status;
    return is_executable(path) && stat(path, &status) == 0 && status.st_size > 0;
}

static StringVec executables_of(const Submission *submission, Arena *arena)
{
    StringVec names = {0};
    if (submission->executable)
        VEC_PUSH(arena, &names, submission->executable);
    for (int i = 0; i < COUNT_OF(usual_executables) && !submission->executable; i++)
        VEC_PUSH(arena, &names, usual_executables[i]);
    return names;
}

/* Removes any executable that was sent along with the compiler, so that it cannot pass for the
 * compiler's work. A folder on the way to it may be a link, and nothing outside the copy is
 * removed. Returns the names that are now free. */
static StringVec clear_executables(Confinement *confinement, const Submission *submission)
{
    Arena *arena = &confinement->arena;
    StringVec names = executables_of(submission, arena), cleared = {0};
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(arena, confinement->work, names.items[i]);
        const char *folder =
            strchr(names.items[i], '/') ? path_resolve(arena, path_parent(arena, path)) : NULL;
        if (folder && !path_is_within(folder, confinement->writable))
            continue;
        unlink(path);
        VEC_PUSH(arena, &cleared, names.items[i]);
    }
    return cleared;
}

/* Sets *executable if the compiler made one. */
static Result compile(Confinement *confinement, const Judge *judge, const Submission *submission,
                      const char **executable)
{
    Arena *arena = &confinement->arena;
    Text source = job_read(submission->program ? submission->program : judge->test->source);
    if (!judge->test->is_ours)
        clean_saved_text(&source);
    remove_mark(&source, arena, judge->test->kind);
    StringVec names = clear_executables(confinement, submission);
    Run run = confined_compile(confinement, &submission->compiler, &source);
    Result result = judge_compilation(judge, &run);
    process_result_free(&run.process);
    text_free(&source);
    if (!result.was_built || judge->grading->request.compile_only)
        return result;
    for (int i = 0; i < names.count; i++) {
        if (is_real_executable(path_join(arena, confinement->work, names.items[i]))) {
            *executable = path_join(arena, ".", names.items[i]);
            return result;
        }
    }
    return (Result){VERDICT_NOT_BUILT,
                    .reason =
                        arena_printf(judge->arena,
                                     "the compiler exited with 0 but made no %s that can be "
                                     "run (--compile-only asks for none)",
                                     submission->executable ? submission->executable : "a.out")};
}

static Result try_program(Confinement *confinement, const Judge *judge,
                          const Submission *submission)
{
    const char *executable = NULL;
    Result result = compile(confinement, judge, submission, &executable);
    if (!executable || !is_run(judge->grading, judge->test))
        return result;
    confinement->cleans_input = !judge->test->is_ours;
    Run run = confined_run(confinement, (Command){.argv = (const char *[]){executable, NULL},
                                                  .input_path = judge->test->input});
    result = judge_run(judge, &run);
    process_result_free(&run.process);
    return result;
}

/* ---- Spare copies ---- */

/* Copying a project of hundreds of files would cost more than the rest of a test. So a test
 * restores its copy when it ends, and leaves it for the next. Renaming a folder gives it to just
 * one job. */
const char *spare_copies_of(const Grading *grading, Arena *arena, int index)
{
    return arena_printf(arena, "%s/spares-%d", grading->folder, index);
}

static bool take_spare_copy(const Grading *grading, Arena *arena, int index, const char *copy)
{
    const char *spares = spare_copies_of(grading, arena, index);
    StringVec names = {0};
    folder_list(arena, spares, &names);
    for (int i = 0; i < names.count; i++)
        if (rename(path_join(arena, spares, names.items[i]), copy) == 0)
            return true;
    return false;
}

static void leave_spare_copy(const Grading *grading, Arena *arena, int index, const char *copy,
                             struct timespec since)
{
    const Sandbox *sandbox = &grading->sandbox;
    const char *original = grading->submissions.items[index].compiler.folder;
    const char *spares = spare_copies_of(grading, arena, index);
    if (original &&
        folder_restore(original, copy,
                       (CopyRules){&sandbox->secrets, sandbox->landlock_version > 0}, since)) {
        mkdir(spares, 0700);
        rename(copy, arena_printf(arena, "%s/%d", spares, getpid()));
    }
}

static Result try_in_copy(Confinement *confinement, const Judge *judge, int index)
{
    Submission submission = judge->grading->submissions.items[index];
    const char *copy = confinement->work;
    bool has_copy =
        submission.compiler.folder && take_spare_copy(judge->grading, judge->arena, index, copy);
    if (has_copy) {
        VEC_PUSH(&confinement->arena, &confinement->readable, submission.compiler.folder);
        submission.compiler.folder = NULL;
    }
    submission_admit(confinement, &submission, true);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    Result result = try_program(confinement, judge, &submission);
    leave_spare_copy(judge->grading, judge->arena, index, copy, start);
    return result;
}

bool outside_try(const Grading *grading, int index, int test)
{
    Arena arena = {0};
    const Submission *submission = &grading->submissions.items[index];
    Judge judge = {.grading = grading, .test = &grading->tests.items[test], .arena = &arena};
    Confinement confinement =
        grading_confinement(grading, arena_printf(&arena, "test-%d", getpid()));
    Result result;
    if (judge.test->kind == TEST_INTERFACE) {
        submission_admit(&confinement, submission, false);
        result = interface_try(&confinement, &judge, submission);
    } else {
        result = try_in_copy(&confinement, &judge, index);
    }
    result_store(grading, index, test, result);
    confinement_close(&confinement);
    arena_free(&arena);
    return result.was_built;
}
