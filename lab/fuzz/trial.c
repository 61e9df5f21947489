/* Running trials. lab/fuzz/verdict.c judges them. */
#include "lab/fuzz/trial.h"

#include "ir/interpret/interpret.h"
#include "ir/print.h"
#include "lab/fuzz/verdict.h"
#include "lab/run/bundle.h"
#include "lab/run/compare.h"
#include "lab/run/confined.h"
#include "lab/run/folders.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_OUTPUT = 256 << 20,
    SPARE_OUTPUT = 64 << 10,
    MOST_MEMORY_GIB = 4,
    OTHER_COMPILER_SECONDS = 10 /* as in `pclc grade`; a virtual machine starts slowly */
};

Limits specimen_limits(const Specimen *specimen)
{
    return (Limits){specimen->time_limit, (int64_t)MOST_MEMORY_GIB << 30, .output = MOST_OUTPUT};
}

/* ---- In the child ---- */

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

/* The same steps as in `pclc run --interpret`, which is the command that repeats a finding. */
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
    /* The driver's handler would give the fuzzer's command line as the way to repeat a crash. */
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    Compilation *compilation = child_compilation(trial->specimen, trial->config, &(Arena){0});
    if (!compilation)
        return STATUS_INTERNAL;
    if (trial->config.interprets) {
        set_cpu(trial);
        Status status = require_whole_program(compilation);
        if (status == STATUS_OK)
            status = compile_for_interpreter(compilation);
        return (int)(status == STATUS_OK ? interpret(compilation->program, false) : status);
    }
    Status status = compile_to_assembly(compilation);
    fputs(text_string(&compilation->assembly), stdout);
    return (int)status;
}

static int select_member(void *data)
{
    const Trial *trial = data;
    bundle_select(trial->member);
    return set_cpu(trial);
}

/* ---- Stages ---- */

/* A program that prints much more than it should is not worth waiting for. */
static Limits limits_of_program(const Specimen *specimen)
{
    Limits limits = specimen_limits(specimen);
    limits.output = 2 * specimen->expected.process.out.length + SPARE_OUTPUT;
    return limits;
}

/* Returns whether the stage succeeded. */
static bool record_stage(Trial *trial, Stage stage, Run run)
{
    process_result_free(&trial->run.process);
    trial->stage = stage;
    drop_callers(&run.process.err);
    trial->run = run;
    return run_exited_with(&run, 0);
}

/* Runs the executable at `path`, or the interpreter if that is NULL. */
static void run_program(Trial *trial, const char *path, Limits limits)
{
    const char *argv[] = {path, NULL};
    Command command = {path ? argv : NULL, .input_path = trial->specimen->input_path,
                       .in_child = path ? select_member : compile_in_child, .data = trial};
    record_stage(trial, STAGE_RUN, limited_run(command, limits));
}

/* Leaves the assembly as the trial's output. */
static bool compile(Trial *trial)
{
    Command command = {.in_child = compile_in_child, .data = trial};
    return record_stage(trial, STAGE_COMPILE,
                        limited_run(command, specimen_limits(trial->specimen)));
}

/* The user trusts this compiler, so the sandbox stays off. */
static void run_other_compiler(const char *folder, Trial *trial, Arena *arena)
{
    const Specimen *specimen = trial->specimen;
    Sandbox sandbox = {0};
    /* Were our temporary folder inside the compiler's, copying the latter would never end. */
    sandbox_hide(&sandbox, arena, path_parent(arena, folder));
    Limits limits = specimen_limits(specimen);
    limits.seconds = MAX(limits.seconds, OTHER_COMPILER_SECONDS);
    Confinement confinement = confinement_open(&sandbox, folder, "compiler", limits);
    confinement.is_trusted = confinement.outlasts_interrupt = true;
    confinement_admit(&confinement, trial->config.compiler, true);

    Text source = {.bytes = (char *)specimen->source, .length = specimen->length};
    Run compilation = confined_compile(&confinement, trial->config.compiler, &source);
    if (record_stage(trial, STAGE_COMPILE, compilation) &&
        is_file(path_join(arena, confinement.work, "a.out"))) {
        Command command = {(const char *[]){"./a.out", NULL}, .input_path = specimen->input_path};
        confinement.limits = limits_of_program(specimen);
        record_stage(trial, STAGE_RUN, confined_run(&confinement, command));
    }
    confinement_close(&confinement);
}

/* A program with vector code is run on each instruction set that it may choose. */
static void run_on_each_cpu(Trial *trial, const char *path, bool has_vectors)
{
    static const char *const cpus[] = {"x86-64-v4", "x86-64-v3", "x86-64"};
    for (int i = 0; i < (has_vectors ? COUNT_OF(cpus) : 1); i++) {
        trial->cpu = has_vectors ? cpus[i] : NULL;
        run_program(trial, path, limits_of_program(trial->specimen));
        if (!trial_agrees(trial))
            break;
    }
}

static void run_member(const char *path, int member, Trial *trial)
{
    const char *assembly = text_string(&trial->run.process.out);
    trial->member = member;
    run_on_each_cpu(trial, path, strstr(assembly, "ymm") || strstr(assembly, "zmm"));
}

static bool vectorizes(const char *options_text, Arena *arena)
{
    Options options = {0};
    options_take_string(&options, arena, options_text);
    return pass_is_on(&options.opt, PASS_VECTORIZE);
}

/* The quadruples of an interpreted trial exist only in the child, so we judge by the options. */
static bool may_have_vectors(const Trial *trial, Arena *arena)
{
    Config config = trial->config;
    return trial->specimen->language == LANGUAGE_IMM || vectorizes(config.options, arena) ||
           (config.stored_with && vectorizes(config.stored_with, arena));
}

typedef struct {
    const char *path;
    Text *assemblies;
    int count;
} Link;

static int link_in_child(void *data)
{
    const Link *link = data;
    return (int)bundle_link(link->assemblies, link->count, link->path);
}

/* Each trial's output is its assembly. If they do not link together, each is linked alone, to
 * see whose fault that is. */
static void link_and_run(const char *folder, Trial **trials, int count, Arena *arena)
{
    Link link = {arena_printf(arena, "%s/a.out", folder), NEW_ARRAY(arena, Text, count), count};
    for (int i = 0; i < count; i++)
        link.assemblies[i] = trials[i]->run.process.out;
    Run linked = limited_run(
        (Command){.temp_folder = folder, .in_child = link_in_child, .data = &link}, (Limits){0});
    if (!process_succeeded(&linked.process) && count == 1) {
        record_stage(trials[0], STAGE_LINK, linked);
        return;
    }
    for (int i = 0; i < count; i++) {
        if (process_succeeded(&linked.process))
            run_member(link.path, i, trials[i]);
        else
            link_and_run(folder, &trials[i], 1, arena);
    }
    process_result_free(&linked.process);
}

void trials_run(const char *folder, Trial *trials, int count)
{
    Arena arena = {0};
    VEC(Trial *) compiled = {0};
    for (Trial *trial = trials; trial < trials + count; trial++) {
        if (trial->config.compiler)
            run_other_compiler(folder, trial, &arena);
        else if (trial->config.interprets)
            run_on_each_cpu(trial, NULL, may_have_vectors(trial, &arena));
        else if (compile(trial))
            VEC_PUSH(&arena, &compiled, trial);
    }
    if (compiled.count > 0)
        link_and_run(folder, compiled.items, compiled.count, &arena);
    arena_free(&arena);
}

Reference specimen_interpret(Specimen *specimen)
{
    Trial trial = {specimen, .config = {"-O0", .interprets = true}};
    run_program(&trial, NULL, specimen_limits(specimen));
    specimen->expected = trial.run;
    const Run *run = &specimen->expected;
    const char *message = text_string(&run->process.err);
    if (run->broken)
        return REFERENCE_EXHAUSTED;
    if (run_exited_with(run, STATUS_OK))
        return REFERENCE_SOUND;
    if (run_exited_with(run, STATUS_REJECTED))
        return REFERENCE_REJECTED;
    if (!run_exited_with(run, STATUS_FAULT))
        return REFERENCE_BROKEN;
    if (strstr(message, "stack overflow") || strstr(message, "out of memory"))
        return REFERENCE_EXHAUSTED;
    return strstr(message, "undefined behaviour") ? REFERENCE_UNDEFINED : REFERENCE_SOUND;
}

/* ---- Checking the set-up ---- */

Status report_set_up_mistake(const Trial *trial, const char *headline)
{
    Text text = {0};
    if (trial->stage == STAGE_RUN)
        run_describe("the a.out that it made", &trial->run, &text);
    else
        trial_describe(trial, &text);
    text_add(&text, "  It is called as 'COMMAND " SOURCE_NAME "', and must make a.out.");
    if (!trial->config.compiler->folder && !trial->run.cause)
        text_add(&text, " It runs in an empty folder;\n  if it needs files that lie beside it, "
                        "name their folder with --compiler-dir=DIR.");
    usage_error("%s:\n%s", headline, text.bytes);
    text_free(&text);
    return STATUS_USAGE;
}

/* Wrong output or a wrong status is a finding, so a program that starts and ends will do. */
static bool is_set_up(const Trial *trial)
{
    if (!trial->config.compiler)
        return !run_exited_with(&trial->run, STATUS_USAGE);
    const ProcessResult *process = &trial->run.process;
    bool has_complained = process->end == PROCESS_NOT_STARTED || process->err.length > 0;
    return trial->stage == STAGE_RUN &&
           !(ending_of(&trial->run) == ENDING_NOT_RUN && has_complained);
}

Status check_tools(const char *folder, Config config)
{
    /* A young compiler may lack either the empty statement or the library. */
    static const char *const sources[] = {"program p;\nbegin\nend.\n",
                                          "program p;\nbegin\n  writeInteger(1)\nend.\n"};
    Specimen specimen = {SOURCE_NAME, .language = LANGUAGE_PCL,
                         .time_limit = OTHER_COMPILER_SECONDS};
    Trial trial = {&specimen, .config = config};
    bool works = false;
    for (int i = 0; i < COUNT_OF(sources) && !works; i++) {
        specimen.source = sources[i];
        specimen.length = strlen(sources[i]);
        trials_run(folder, &trial, 1);
        works = is_set_up(&trial) || interrupt_is_waiting();
    }
    if (!works && config.compiler)
        report_set_up_mistake(
            &trial, "the compiler fails even on the simplest program, so nothing was tested");
    else if (!works)
        fputs(text_string(&trial.run.process.err), stderr);
    process_result_free(&trial.run.process);
    return works ? STATUS_OK : STATUS_USAGE;
}
