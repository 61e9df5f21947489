/* Shrinking a finding, its program and its options both, and writing it down. */
#include "lab/fuzz/finding.h"

#include "lab/fuzz/culprit.h"
#include "lab/fuzz/layout.h"
#include "lab/fuzz/shrink.h"
#include "lab/fuzz/verdict.h"
#include "lab/run/confined.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Seconds for one stage; a generated program needs a hundredth of that. */
#define TIME_LIMIT 5.0

typedef struct {
    Arena arena;
    const Workshop *workshop;
    const char *input_path;
    double deadline;
    double reference_limit; /* for the interpreter; short, since many candidates never end */
    Specimen specimen;      /* the smallest so far */
    Trial trial;            /* how that fails */
} Finding;

Workshop workshop_of_job(const Workshop *campaign, Arena *arena)
{
    Workshop workshop = *campaign;
    char *folder = arena_printf(arena, "%s/job-XXXXXX", campaign->scratch_folder);
    if (!mkdtemp(folder))
        job_fail("make", folder);
    workshop.scratch_folder = folder;
    return workshop;
}

Specimen generated_specimen(const char *source, const char *input_path)
{
    Text input = {0};
    program_input(source, &input);
    file_write(input_path, text_string(&input), input.length);
    text_free(&input);
    return (Specimen){SOURCE_NAME,  source,     strlen(source),
                      LANGUAGE_PCL, input_path, .time_limit = TIME_LIMIT};
}

/* ---- Shrinking ---- */

/* Shrinking may make a program invalid, endless or undefined, or give it a run-time error that the
 * configuration need not keep. Such a program shows no fault of the compiler. */
static bool is_comparable(const Finding *finding, Specimen *specimen, Config config)
{
    specimen->time_limit = finding->reference_limit;
    bool is_sound = specimen_interpret(specimen) == REFERENCE_SOUND;
    specimen->time_limit = finding->specimen.time_limit;
    return is_sound && plan_admits(finding->workshop->plan, config, specimen);
}

/* If the program still fails by that configuration, the two become the finding. */
static bool adopt(Finding *finding, const char *source, Config config)
{
    if (clock_seconds() > finding->deadline || interrupt_is_waiting())
        return false;
    Specimen specimen = generated_specimen(source, finding->input_path);
    Trial trial = {&specimen, .config = config};
    bool fails = is_comparable(finding, &specimen, config);
    if (fails) {
        trials_run(finding->workshop->scratch_folder, &trial, 1);
        fails = !interrupt_is_waiting() && !trial_agrees(&trial) &&
                trials_fail_alike(&trial, &finding->trial);
    }
    process_result_free(fails ? &finding->specimen.expected.process : &specimen.expected.process);
    process_result_free(fails ? &finding->trial.run.process : &trial.run.process);
    if (fails) {
        specimen.source = arena_string(&finding->arena, source, specimen.length);
        finding->specimen = specimen;
        finding->trial = trial;
        finding->trial.specimen = &finding->specimen;
    }
    return fails;
}

static bool still_fails(void *data, const char *candidate)
{
    Finding *finding = data;
    return adopt(finding, candidate, finding->trial.config);
}

/* Tries to drop each option but the first, and each pass of a --passes list but the first. */
static void shrink_options(Finding *finding)
{
    size_t offset = strcspn(finding->trial.config.options, " ,");
    while (finding->trial.config.options[offset]) {
        Config config = finding->trial.config;
        const char *start = config.options + offset;
        const char *end = start + 1 + strcspn(start + 1, *start == ',' ? " ," : " ");
        config.options = arena_printf(&finding->arena, "%.*s%s", (int)offset, config.options, end);
        if (!adopt(finding, finding->specimen.source, config))
            offset += 1 + strcspn(start + 1, " ,");
    }
}

/* What also goes wrong in the interpreter is the optimiser's doing, and shrinks much faster. */
static void simplify_config(Finding *finding)
{
    Config config = finding->trial.config;
    if (config.compiler)
        return;
    config.interprets = true;
    if (!finding->trial.config.interprets)
        adopt(finding, finding->specimen.source, config);
    shrink_options(finding);
}

static void shrink(Finding *finding)
{
    simplify_config(finding);
    shrink_program(&finding->arena, finding->specimen.source, finding->workshop->plan->is_portable,
                   still_fails, finding, finding->deadline);
    simplify_config(finding);
}

/* ---- Reporting ---- */

static void add_path(Text *out, const char *stem, const char *extension)
{
    Text path = {0};
    text_printf(&path, "%s%s", stem, extension);
    text_add_char(out, ' ');
    command_quote(out, path.bytes);
    text_free(&path);
}

static bool switches_back_end_pass(Arena *arena, const char *option)
{
    for (const Pass *pass = pass_table; pass < pass_table + PASS_COUNT; pass++)
        if (pass->kind == IN_BACKEND &&
            (strcmp(option, arena_printf(arena, "-f%s", pass->name)) == 0 ||
             strcmp(option, arena_printf(arena, "-fno-%s", pass->name)) == 0))
            return true;
    return false;
}

/* A trial ignores the options of a back end that it does not use, but `pclc run` refuses them. */
static void add_effective_options(Text *out, Arena *arena, Config config)
{
    bool uses_x86 = !config.interprets && !strstr(config.options, "--backend=llvm");
    StringVec words = {0};
    command_split(arena, config.options, &words);
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool needs_x86 = strcmp(word, "-fverbose-asm") == 0 || switches_back_end_pass(arena, word);
        bool needs_machine_code = strcmp(word, "-g") == 0 || strstr(word, "llvm") != NULL;
        if ((needs_x86 && !uses_x86) || (needs_machine_code && config.interprets))
            continue;
        text_add_char(out, ' ');
        command_quote(out, word);
    }
}

/* A command for the shell that repeats the trial on the saved files. */
static void add_command(Text *out, Arena *arena, const Trial *trial, const char *stem)
{
    Config config = trial->config;
    const char *folder = config.compiler ? config.compiler->folder : NULL;
    bool moves = folder && strcmp(folder, path_resolve(arena, ".")) != 0;
    if (moves) {
        text_add(out, "(cd ");
        command_quote(out, folder);
        text_add(out, " && ");
        stem = *stem == '/' ? stem : path_join(arena, path_resolve(arena, "."), stem);
    }
    if (config.compiler) {
        for (int i = 0; i < config.compiler->command.count; i++) {
            text_add(out, i > 0 ? " " : "");
            command_quote(out, config.compiler->command.items[i]);
        }
        add_path(out, stem, ".pcl");
        text_add(out, " && ./a.out");
    } else {
        if (config.stored_with) {
            text_printf(out, "pclc -i %s", config.stored_with);
            add_path(out, stem, ".pcl");
            text_add(out, " >");
            add_path(out, stem, ".imm");
            text_add(out, " && ");
        }
        if (trial->cpu)
            text_printf(out, "PCL_CPU=%s ", trial->cpu);
        text_add(out, config.interprets ? "pclc run --interpret" : "pclc run");
        add_effective_options(out, arena, config);
        add_path(out, stem, config.stored_with ? ".imm" : ".pcl");
    }
    text_add(out, " <");
    add_path(out, stem, ".input");
    text_add(out, moves ? ")" : "");
}

static void save(Arena *arena, const char *stem, const char *extension, const char *bytes,
                 size_t length)
{
    const char *path = arena_printf(arena, "%s%s", stem, extension);
    if (!file_write(path, bytes, length))
        usage_error("cannot write '%s': %s", path, strerror(errno));
}

/* The first three files are a test in the layout of a grading suite. */
static void save_finding(Finding *finding, const char *stem, const Text *report)
{
    const Specimen *specimen = &finding->specimen;
    Text input = {0};
    program_input(specimen->source, &input);
    mkdir(finding->workshop->output_folder, 0777);
    save(&finding->arena, stem, ".pcl", specimen->source, specimen->length);
    save(&finding->arena, stem, ".input", text_string(&input), input.length);
    save(&finding->arena, stem, ".result", text_string(&specimen->expected.process.out),
         specimen->expected.process.out.length);
    save(&finding->arena, stem, ".txt", report->bytes, report->length);
    text_free(&input);
}

static void write_report(Finding *finding, uint64_t seed, const char *stem, Text *out)
{
    enum {
        LONGEST_SHOWN = 2500
    };
    const Trial *trial = &finding->trial;
    text_printf(out, "Seed %" PRIu64 " goes wrong:\n  ", seed);
    add_command(out, &finding->arena, trial, stem);
    text_add_char(out, '\n');
    trial_describe(trial, out);
    /* The input file is that of the last candidate, which may have been turned down. */
    generated_specimen(finding->specimen.source, finding->input_path);
    if (!trial->config.compiler && finding->workshop->shrink_seconds > 0 && !interrupt_is_waiting())
        find_culprit(finding->workshop->scratch_folder, trial, out);
    if (finding->specimen.length <= LONGEST_SHOWN)
        text_printf(out, "\n%s", finding->specimen.source);
    text_add_char(out, '\n');
}

static ProcessResult copy_of(const ProcessResult *result)
{
    ProcessResult copy = *result;
    copy.out = copy.err = (Text){0};
    text_add_bytes(&copy.out, text_string(&result->out), result->out.length);
    text_add_bytes(&copy.err, text_string(&result->err), result->err.length);
    return copy;
}

void report_finding(const Workshop *workshop, uint64_t seed, const Trial *failed, Text *out)
{
    Finding finding = {.workshop = workshop, .specimen = *failed->specimen, .trial = *failed};
    finding.specimen.expected.process = copy_of(&failed->specimen->expected.process);
    finding.trial.run.process = copy_of(&failed->run.process);
    finding.trial.specimen = &finding.specimen;
    finding.input_path = failed->specimen->input_path;
    finding.deadline = clock_seconds() + workshop->shrink_seconds;
    finding.reference_limit = 0.02 + 3 * failed->specimen->expected.process.cpu_seconds;
    if (failed->run.broken == LIMIT_TIME) /* or each candidate would take the whole limit */
        finding.specimen.time_limit = 0.3 + 5 * finding.reference_limit;
    shrink(&finding);

    const char *stem =
        arena_printf(&finding.arena, "%s/seed%" PRIu64, workshop->output_folder, seed);
    Text report = {0};
    write_report(&finding, seed, stem, &report);
    save_finding(&finding, stem, &report);
    text_add(out, report.bytes);
    text_free(&report);
    process_result_free(&finding.specimen.expected.process);
    process_result_free(&finding.trial.run.process);
    arena_free(&finding.arena);
}
