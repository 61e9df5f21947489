/* Running trials. lab/fuzz/verdict.c judges them. */
#include "lab/fuzz/trial.h"

#include "ir/interpret/interpret.h"
#include "ir/print.h"
#include "lab/fuzz/verdict.h"
#include "lab/run/bundle.h"
#include "support/os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    MOST_OUTPUT = 256 << 20,
    SPARE_OUTPUT = 64 << 10,
    SLEEP_ALLOWANCE = 120 /* seconds by the wall clock, for a child that hangs without working */
};

/* ---- In the child ---- */

/* The timer outlasts an exec, and the resource limit also a fork. */
void child_limit_time(const Specimen *specimen)
{
    long microseconds = (long)(specimen->time_limit * 1e6);
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, NULL);
    rlim_t seconds = (rlim_t)specimen->time_limit + 2;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

static Compilation *open_with(const Specimen *specimen, const char *options_text, Arena *arena)
{
    Options options = {.language = specimen->language};
    if (options_take_string(&options, arena, arena_printf(arena, "%s -w", options_text)) !=
        STATUS_OK)
        return NULL;
    return compilation_new(&options, specimen->name, specimen->source, specimen->length);
}

/* Replaces the specimen's text by its stored quadruples. */
static bool store(Specimen *specimen, const char *options_text, Arena *arena)
{
    Compilation *compilation = open_with(specimen, options_text, arena);
    if (!compilation || compile_to_stored_quads(compilation) != STATUS_OK)
        return false;
    Text text = {0};
    print_program(&text, compilation->program);
    specimen->source = arena_string(arena, text.bytes, text.length);
    specimen->length = text.length;
    specimen->language = LANGUAGE_IMM;
    text_free(&text);
    compilation_free(compilation);
    return true;
}

Compilation *child_compilation(const Specimen *specimen, Config config, Arena *arena)
{
    if (!config.stored_with)
        return open_with(specimen, config.options, arena);
    Specimen stored = *specimen;
    if (!store(&stored, config.stored_with, arena))
        return NULL;
    Specimen again = stored;
    if (!store(&again, "-O0", arena))
        return NULL;
    if (strcmp(stored.source, again.source) != 0) {
        fputs("the stored quadruples change when they are read and printed again\n", stderr);
        return NULL;
    }
    return open_with(&stored, config.options, arena);
}

/* As `pclc run --interpret` does, so that it repeats a finding. */
static Status compile_for_interpreter(Compilation *compilation)
{
    return compilation->options.opt.stops_early ? compile_to_quads(compilation)
                                                : compile_to_stored_quads(compilation);
}

static int set_cpu(const Trial *trial)
{
    return trial->cpu ? setenv("PCL_CPU", trial->cpu, 1) : 0;
}

/* Prints the assembly, or interprets. The child ends right after, and so frees nothing. */
static int compile_in_child(void *data)
{
    const Trial *trial = data;
    child_limit_time(trial->specimen);
    /* The driver's handler would give the fuzzer's command line as the way to repeat a crash. */
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    Compilation *compilation = child_compilation(trial->specimen, trial->config, &(Arena){0});
    if (!compilation)
        return STATUS_INTERNAL;
    if (trial->config.interprets) {
        set_cpu(trial);
        Status status = compile_for_interpreter(compilation);
        return (int)(status == STATUS_OK ? interpret(compilation->program, false) : status);
    }
    Status status = compile_to_assembly(compilation);
    fputs(text_string(&compilation->assembly), stdout);
    return (int)status;
}

static int prepare_child(void *data)
{
    const Trial *trial = data;
    child_limit_time(trial->specimen);
    if (!trial->config.compiler)
        bundle_select(trial->member);
    return set_cpu(trial);
}

/* ---- Stages ---- */

static bool run_stage(Trial *trial, Stage stage, Command command)
{
    command.timeout = SLEEP_ALLOWANCE + 4 * trial->specimen->time_limit;
    if (!command.output_limit)
        command.output_limit = stage == STAGE_RUN
                                   ? 2 * trial->specimen->expected.out.length + SPARE_OUTPUT
                                   : MOST_OUTPUT;
    command.input_path = stage == STAGE_RUN ? trial->specimen->input_path : NULL;
    command.in_child = command.argv ? prepare_child : compile_in_child;
    command.data = trial;
    process_result_free(&trial->result);
    trial->stage = stage;
    trial->result = process_run(&command);
    return process_succeeded(&trial->result);
}

/* Calls the compiler the course's way, in a folder that holds only the program. */
static void run_other_compiler(const char *parent, Trial *trial, Arena *arena)
{
    const Specimen *specimen = trial->specimen;
    const char *folder = arena_printf(arena, "%s/student", parent);
    StringVec words = {0};
    command_split(arena, trial->config.compiler, &words);
    VEC_PUSH(arena, &words, specimen->name);
    VEC_PUSH(arena, &words, NULL);
    mkdir(folder, 0700);
    file_write(arena_printf(arena, "%s/%s", folder, specimen->name), specimen->source,
               specimen->length);
    if (run_stage(trial, STAGE_COMPILE, (Command){words.items, .folder = folder}))
        run_stage(trial, STAGE_RUN, (Command){(const char *[]){"./a.out", NULL}, .folder = folder});
    folder_remove(folder);
}

/* A program with vector code is run on each instruction set that it may choose. */
static void run_on_each_cpu(Trial *trial, Command command, bool has_vectors)
{
    static const char *const cpus[] = {"x86-64-v4", "x86-64-v3", "x86-64"};
    for (int i = 0; i < (has_vectors ? COUNT_OF(cpus) : 1); i++) {
        trial->cpu = has_vectors ? cpus[i] : NULL;
        run_stage(trial, STAGE_RUN, command);
        if (!trial_agrees(trial))
            break;
    }
}

static void run_member(const char *path, int member, Trial *trial)
{
    const char *assembly = text_string(&trial->result.out);
    trial->member = member;
    run_on_each_cpu(trial, (Command){.argv = (const char *[]){path, NULL}},
                    strstr(assembly, "ymm") || strstr(assembly, "zmm"));
}

static bool vectorizes(const char *options_text, Arena *arena)
{
    Options options = {0};
    options_take_string(&options, arena, options_text);
    return pass_is_on(&options.opt, PASS_VECTORIZE);
}

/* Only the child sees the quadruples of an interpreted trial, so this goes by the options. */
static bool may_have_vectors(const Trial *trial, Arena *arena)
{
    Config config = trial->config;
    return trial->specimen->language == LANGUAGE_IMM || vectorizes(config.options, arena) ||
           (config.stored_with && vectorizes(config.stored_with, arena));
}

typedef struct {
    const char *folder, *path;
    Text *assemblies;
    int count;
} Link;

static int link_in_child(void *data)
{
    const Link *link = data;
    setenv("TMPDIR", link->folder, true);
    return (int)bundle_link(link->assemblies, link->count, link->path);
}

/* Each trial's result holds its assembly. If they do not link together, each is linked alone, to
 * see whose fault that is. */
static void link_and_run(const char *folder, Trial **trials, int count, Arena *arena)
{
    Link link = {folder, arena_printf(arena, "%s/a.out", folder), NEW_ARRAY(arena, Text, count),
                 count};
    for (int i = 0; i < count; i++)
        link.assemblies[i] = trials[i]->result.out;
    ProcessResult linked = process_run(&(Command){.in_child = link_in_child, .data = &link});
    if (!process_succeeded(&linked) && count == 1) {
        process_result_free(&trials[0]->result);
        trials[0]->stage = STAGE_LINK;
        trials[0]->result = linked;
        return;
    }
    for (int i = 0; i < count; i++) {
        if (process_succeeded(&linked))
            run_member(link.path, i, trials[i]);
        else
            link_and_run(folder, &trials[i], 1, arena);
    }
    process_result_free(&linked);
}

void trials_run(const char *folder, Trial *trials, int count)
{
    Arena arena = {0};
    VEC(Trial *) compiled = {0};
    for (Trial *trial = trials; trial < trials + count; trial++) {
        if (trial->config.compiler)
            run_other_compiler(folder, trial, &arena);
        else if (trial->config.interprets)
            run_on_each_cpu(trial, (Command){0}, may_have_vectors(trial, &arena));
        else if (run_stage(trial, STAGE_COMPILE, (Command){0}))
            VEC_PUSH(&arena, &compiled, trial);
    }
    if (compiled.count > 0)
        link_and_run(folder, compiled.items, compiled.count, &arena);
    arena_free(&arena);
}

Reference specimen_interpret(Specimen *specimen)
{
    Trial trial = {specimen, .config = {"-O0", .interprets = true}};
    run_stage(&trial, STAGE_RUN, (Command){.output_limit = MOST_OUTPUT});
    const ProcessResult *result = &specimen->expected;
    specimen->expected = trial.result;
    const char *message = text_string(&result->err);
    if (ran_out_of_time(result) || result->end == PROCESS_FLOODED)
        return REFERENCE_EXHAUSTED;
    if (result->end != PROCESS_EXITED)
        return REFERENCE_BROKEN;
    if (result->code == STATUS_OK || result->code == STATUS_REJECTED)
        return result->code == STATUS_OK ? REFERENCE_SOUND : REFERENCE_REJECTED;
    if (result->code != STATUS_FAULT)
        return REFERENCE_BROKEN;
    if (strstr(message, "stack overflow") || strstr(message, "out of memory"))
        return REFERENCE_EXHAUSTED;
    return strstr(message, "undefined behaviour") ? REFERENCE_UNDEFINED : REFERENCE_SOUND;
}

Status check_tools(const char *folder, Config config)
{
    static const char source[] = "program p; begin end.";
    Specimen specimen = {"p.pcl", source, strlen(source), LANGUAGE_PCL, .time_limit = 60};
    Trial trial = {&specimen, .config = config};
    trials_run(folder, &trial, 1);
    const ProcessResult *result = &trial.result;
    Status status = STATUS_OK;
    if (config.compiler && trial.stage == STAGE_COMPILE && result->end == PROCESS_NOT_STARTED) {
        status = usage_error("cannot run '%s': %s", config.compiler, strerror(result->code));
    } else if (!config.compiler && result->end == PROCESS_EXITED && result->code == STATUS_USAGE) {
        fputs(text_string(&result->err), stderr);
        status = STATUS_USAGE;
    }
    process_result_free(&trial.result);
    return status;
}
