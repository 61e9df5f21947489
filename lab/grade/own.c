/* Grading pclc itself, or students' PCL programs with it. pclc is called as a library, but in a
 * child process, so that a crash or a hang is a verdict like any other.
 *
 * Linking costs more than all the rest. So where a test is tried under several sets of options,
 * those that give the same assembly share one run, and the different assemblies are linked into one
 * executable (lab/run/bundle.h). If that does not link, each is linked alone, to see which is at
 * fault. */
#include "lab/grade/own.h"

#include "driver/pipeline.h"
#include "ir/interpret/interpret.h"
#include "lab/grade/judge.h"
#include "lab/run/bundle.h"
#include "lab/run/folders.h"
#include "support/os/file.h"

#include <stdio.h>
#include <unistd.h>

/* One program, and what is being done with it. */
typedef struct {
    const Grading *grading;
    Arena arena;
    Judge judge;
    Confinement confinement; /* of the compilations; it holds what they make */
    Text source;

    /* What the next child works on. */
    const Submission *submission;
    const Text *assemblies;
    int assembly_count, member;
    const char *assembly_path, *executable;
} Attempt;

static void attempt_open(Attempt *attempt, const Grading *grading, const char *path,
                         const Test *test)
{
    *attempt = (Attempt){.grading = grading, .source = job_read(path)};
    Arena *arena = &attempt->arena;
    attempt->judge = (Judge){grading, test, .arena = arena};
    if (test->source)
        attempt->judge.mark = mark_find(arena, &attempt->source, test->kind);
    attempt->confinement =
        grading_confinement(grading, arena_printf(arena, "compile-%d", getpid()));
    attempt->confinement.is_trusted = true;
    attempt->assembly_path = path_join(arena, attempt->confinement.work, "p.asm");
    attempt->executable = path_join(arena, attempt->confinement.work, "a.out");
}

static void attempt_close(Attempt *attempt)
{
    confinement_close(&attempt->confinement);
    text_free(&attempt->source);
    arena_free(&attempt->arena);
}

/* ---- In child processes, which end right after and so free nothing ---- */

static Compilation *start_compilation(const Attempt *attempt)
{
    return compilation_new(&attempt->submission->options, SOURCE_NAME, attempt->source.bytes,
                           attempt->source.length);
}

static int compile_in_child(void *data)
{
    const Attempt *attempt = data;
    Compilation *compilation = start_compilation(attempt);
    if (attempt->submission->interprets)
        return compile_to_stored_quads(compilation);
    Status status = compile_to_assembly(compilation);
    const Text *assembly = &compilation->assembly;
    if (status == STATUS_OK &&
        !file_write(attempt->assembly_path, assembly->bytes, assembly->length))
        job_fail("write", attempt->assembly_path);
    return status;
}

static int link_in_child(void *data)
{
    const Attempt *attempt = data;
    return bundle_link(attempt->assemblies, attempt->assembly_count, attempt->executable);
}

static int interpret_in_child(void *data)
{
    Compilation *compilation = start_compilation(data);
    Status status = compile_to_stored_quads(compilation);
    if (status == STATUS_OK)
        status = interpret(compilation->program, false);
    return status;
}

static int select_in_child(void *data)
{
    bundle_select(((const Attempt *)data)->member);
    return STATUS_OK;
}

/* ---- In the job ---- */

static Result run_compiler(Attempt *attempt, int (*work)(void *data))
{
    Run ended = confined_run(&attempt->confinement, (Command){.in_child = work, .data = attempt});
    Result result = judge_compilation(&attempt->judge, &ended);
    process_result_free(&ended.process);
    return result;
}

static Result link_members(Attempt *attempt, const Text *assemblies, int count)
{
    attempt->assemblies = assemblies;
    attempt->assembly_count = count;
    return run_compiler(attempt, link_in_child);
}

/* Runs the program that has been built: in the interpreter, or as that member of the executable. */
static Result run(Attempt *attempt, bool interprets, int member)
{
    const Test *test = attempt->judge.test;
    if (!is_run(attempt->grading, test))
        return (Result){.verdict = VERDICT_PASSED, .was_built = true};
    Confinement confinement =
        grading_confinement(attempt->grading, arena_printf(&attempt->arena, "test-%d", getpid()));
    VEC_PUSH(&confinement.arena, &confinement.readable, attempt->confinement.work);
    confinement.cleans_input = !test->is_ours;
    attempt->member = member;
    const char *argv[] = {attempt->executable, NULL};
    Run ended = confined_run(
        &confinement, (Command){.argv = interprets ? NULL : argv,
                                .input_path = test->input,
                                .in_child = interprets ? interpret_in_child : select_in_child,
                                .data = attempt});
    Result result = judge_run(&attempt->judge, &ended);
    process_result_free(&ended.process);
    confinement_close(&confinement);
    return result;
}

/* ---- A test under many options ---- */

typedef VEC(Text) Assemblies;

/* Adds the assembly that was just made, unless an equal one is there. Returns its index. */
static int intern_assembly(Attempt *attempt, Assemblies *distinct)
{
    Text assembly = job_read(attempt->assembly_path);
    for (int i = 0; i < distinct->count; i++) {
        if (text_equal(&distinct->items[i], &assembly)) {
            text_free(&assembly);
            return i;
        }
    }
    VEC_PUSH(&attempt->arena, distinct, assembly);
    return distinct->count - 1;
}

static Result run_alone(Attempt *attempt, const Text *assembly)
{
    Result linked = link_members(attempt, assembly, 1);
    return linked.was_built ? run(attempt, false, 0) : linked;
}

/* A failure stands, and is never tried again: a program that fails only now and then is wrong. */
static Result *run_assemblies(Attempt *attempt, Assemblies distinct)
{
    Result *results = NEW_ARRAY(&attempt->arena, Result, distinct.count);
    bool is_bundled =
        distinct.count > 1 && link_members(attempt, distinct.items, distinct.count).was_built;
    for (int i = 0; i < distinct.count; i++)
        results[i] = is_bundled ? run(attempt, false, i) : run_alone(attempt, &distinct.items[i]);
    return results;
}

void own_try_test(const Grading *grading, int test)
{
    Attempt attempt;
    attempt_open(&attempt, grading, grading->tests.items[test].source, &grading->tests.items[test]);
    Assemblies distinct = {0};
    IntVec waiting = {0}, members = {0}; /* sets of options, and the assembly that each gave */
    for (int i = 0; i < grading->submissions.count; i++) {
        attempt.submission = &grading->submissions.items[i];
        if (!is_to_do(grading, i, test))
            continue;
        Result result = run_compiler(&attempt, compile_in_child);
        if (result.was_built && !attempt.submission->interprets) {
            VEC_PUSH(&attempt.arena, &waiting, i);
            VEC_PUSH(&attempt.arena, &members, intern_assembly(&attempt, &distinct));
        } else {
            result_store(grading, i, test, result.was_built ? run(&attempt, true, 0) : result);
        }
    }
    const Result *results = run_assemblies(&attempt, distinct);
    for (int i = 0; i < waiting.count; i++)
        result_store(grading, waiting.items[i], test, results[members.items[i]]);
    for (int i = 0; i < distinct.count; i++)
        text_free(&distinct.items[i]);
    attempt_close(&attempt);
}

/* ---- A program on many cases ---- */

void own_try_program(const Grading *grading, int index)
{
    const Submission *submission = &grading->submissions.items[index];
    Attempt attempt;
    attempt_open(&attempt, grading, submission->program, &grading->tests.items[0]);
    attempt.submission = submission;
    Result built = run_compiler(&attempt, compile_in_child);
    if (built.was_built && !submission->interprets) {
        Text assembly = job_read(attempt.assembly_path);
        built = link_members(&attempt, &assembly, 1);
        text_free(&assembly);
    }
    for (int test = 0; test < grading->tests.count; test++) {
        attempt.judge.test = &grading->tests.items[test];
        if (is_to_do(grading, index, test))
            result_store(grading, index, test,
                         built.was_built ? run(&attempt, submission->interprets, 0) : built);
    }
    attempt_close(&attempt);
}
