/* The course leaves the form of quadruples and of assembly to each student, so these tests ask only
 * that they are there. Their programs are as small as can be, so that a compiler which knows little
 * of the language can still have its interface right. */
#include "lab/grade/interface.h"

#include "lab/grade/outside.h"
#include "lab/run/ending.h"
#include "lab/run/folders.h"
#include "lab/run/guess.h"
#include "support/os/file.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

static const char valid_program[] = "program h;\nbegin\n  writeString(\"Hello\\n\")\nend.\n";
static const char invalid_program[] = "program bad;\nbegin\n  x := 1;\n  if\nend.\n";

static const Result passed = {.verdict = VERDICT_PASSED};

typedef struct {
    Confinement *confinement;
    const Judge *judge;
    const Submission *submission;
    Arena *arena;
    Run run; /* the last one */
} Trial;

static Result wrong(const Trial *trial, const char *reason)
{
    Text detail = {0};
    quote_messages(&detail, &trial->run.process.err, "");
    Result result = {VERDICT_WRONG_INTERFACE, .reason = reason, .detail_length = detail.length,
                     .detail = arena_string(trial->arena, text_string(&detail), detail.length)};
    text_free(&detail);
    return result;
}

static const char *in_work(const Trial *trial, const char *name)
{
    return path_join(trial->arena, trial->confinement->work, name);
}

/* ---- The command line ---- */

/* All of a test's files are written before its first command runs, which could plant links. */
static const char *put_program(Trial *trial, const char *name, const char *text)
{
    const char *path = confinement_clear(trial->confinement, name);
    if (!file_write(path, text, strlen(text)))
        job_fail("write", path);
    return path;
}

/* Runs the compiler with the arguments, which are separated by blanks. It must exit with 0 or not,
 * as `must_accept` says. */
static Result call(Trial *trial, const char *arguments, const char *input, bool must_accept)
{
    StringVec words = {0};
    for (int i = 0; i < trial->submission->compiler.command.count; i++)
        VEC_PUSH(trial->arena, &words, trial->submission->compiler.command.items[i]);
    command_split(trial->arena, arguments, &words);
    VEC_PUSH(trial->arena, &words, NULL);
    process_result_free(&trial->run.process);
    trial->run =
        confined_run_compiler(trial->confinement, (Command){words.items, .input_path = input});
    Result result = judge_end(trial->judge, "the compiler", &trial->run);
    if (result.verdict != VERDICT_PASSED || (trial->run.process.code == 0) == must_accept)
        return result;
    return wrong(trial,
                 arena_printf(trial->arena, "'COMPILER %s' exited with status %d on %s program",
                              arguments, trial->run.process.code,
                              must_accept ? "a valid" : "an invalid"));
}

static Result try_file_beside_source(Trial *trial, const char *extension)
{
    if (mkdir(confinement_clear(trial->confinement, "dir"), 0755) != 0)
        job_fail("make", "dir");
    put_program(trial, "dir/p.pcl", valid_program);
    Result result = call(trial, "dir/p.pcl", NULL, true);
    const char *name = arena_printf(trial->arena, "dir/p%s", extension);
    struct stat status;
    if (result.verdict == VERDICT_PASSED &&
        (stat(in_work(trial, name), &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size))
        return wrong(trial, arena_printf(trial->arena,
                                         "'COMPILER dir/p.pcl' made no %s, or an empty one", name));
    return result;
}

/* A compiler that answers every option with its usage has not understood this one. */
static Result try_filter(Trial *trial, const char *option)
{
    const char *input = path_join(trial->arena, trial->confinement->top, "program");
    if (!file_write(input, valid_program, strlen(valid_program)))
        job_fail("write", input);
    Result result = call(trial, option, input, true);
    if (result.verdict != VERDICT_PASSED)
        return result;
    const char *output = arena_printf(trial->arena, "%s", text_string(&trial->run.process.out));
    if (!output[strspn(output, " \t\r\n")])
        return wrong(trial,
                     arena_printf(trial->arena, "'COMPILER %s < p.pcl' printed nothing", option));
    if (call(trial, "-y", input, true).verdict == VERDICT_PASSED &&
        strcmp(output, text_string(&trial->run.process.out)) == 0)
        return wrong(trial, arena_printf(trial->arena,
                                         "the compiler prints for %s what it prints for any option",
                                         option));
    return passed;
}

/* The option may stand before or after the source. */
static Result try_output_option(Trial *trial, const char *name)
{
    put_program(trial, SOURCE_NAME, valid_program);
    const char *path = confinement_clear(trial->confinement, name);
    Result result = passed;
    for (int is_after = 0; is_after < 2; is_after++) {
        result = call(trial,
                      arena_printf(trial->arena,
                                   is_after ? SOURCE_NAME " -o %s" : "-o %s " SOURCE_NAME, name),
                      NULL, true);
        if (result.verdict == VERDICT_PASSED && is_real_executable(path))
            return passed;
    }
    return result.verdict != VERDICT_PASSED
               ? result
               : wrong(trial, arena_printf(trial->arena,
                                           "'COMPILER -o %s p.pcl' made no executable of that name",
                                           name));
}

static Result try_exit_status(Trial *trial, const char *name)
{
    put_program(trial, SOURCE_NAME, valid_program);
    put_program(trial, name, invalid_program);
    Result result = call(trial, SOURCE_NAME, NULL, true);
    return result.verdict == VERDICT_PASSED ? call(trial, name, NULL, false) : result;
}

/* ---- The Makefile ---- */

typedef struct {
    const Trial *trial;
    bool takes_all;
    const char *first; /* in the order of strcmp */
} Leftovers;

static bool matches_any(const char *path, const char *const *patterns, int count)
{
    for (int i = 0; i < count; i++)
        if (fnmatch(patterns[i], path, 0) == 0)
            return true;
    return false;
}

/* A leftover is a file that the student did not send. */
static void note_leftover(void *data, const char *path, const struct stat *status)
{
    static const char *const harmless[] = {"*/.*", "*.lock", "*/__pycache__/*"};
    static const char *const intermediate[] = {"*.o",         "*.cm[iox]", "*.hi",
                                               "*.tab.[ch]*", "*.yy.c*",   "*.output"};
    Leftovers *leftovers = data;
    const Trial *trial = leftovers->trial;
    const char *name = path + strlen(trial->confinement->work);
    const char *sent = arena_printf(trial->arena, "%s/%s%s", trial->submission->unbuilt,
                                    trial->submission->root, name);
    if (S_ISDIR(status->st_mode) || is_link(sent) || access(sent, F_OK) == 0 ||
        matches_any(name, harmless, COUNT_OF(harmless)) ||
        !(leftovers->takes_all || matches_any(name, intermediate, COUNT_OF(intermediate))))
        return;
    if (!leftovers->first || strcmp(name + 1, leftovers->first) < 0)
        leftovers->first = arena_printf(trial->arena, "%s", name + 1);
}

static Result make(Trial *trial, const char *command)
{
    process_result_free(&trial->run.process);
    trial->run = build_run(trial->confinement, command);
    Result result =
        judge_build(trial->judge, arena_printf(trial->arena, "'%s'", command), &trial->run);
    if (result.verdict == VERDICT_NOT_BUILT)
        result.verdict = VERDICT_WRONG_INTERFACE;
    return result;
}

/* Whether the files that the compiler's command names are there. */
static bool has_compiler(const Trial *trial, bool *was_there)
{
    StringVec words = trial->submission->compiler.command;
    bool has_all = true;
    for (int i = 0; i < words.count; i++) {
        bool is_there = is_file(in_work(trial, words.items[i]));
        has_all &= is_there || !was_there[i];
        was_there[i] = is_there;
    }
    return has_all;
}

/* `make clean` keeps the compiler and removes what it was made from. `make distclean` leaves only
 * what was sent. */
static Result try_make(Trial *trial, const char *target)
{
    if (build_lacks_its_file(trial->arena, trial->confinement->work, "make"))
        return wrong(trial, "the project has no Makefile");
    Result result = make(trial, "make");
    if (result.verdict != VERDICT_PASSED || !*target)
        return result;
    bool *was_there = NEW_ARRAY(trial->arena, bool, trial->submission->compiler.command.count);
    has_compiler(trial, was_there);
    result = make(trial, arena_printf(trial->arena, "make %s", target));
    if (result.verdict != VERDICT_PASSED)
        return result;
    Leftovers leftovers = {trial, .takes_all = strcmp(target, "distclean") == 0};
    if (!leftovers.takes_all && !has_compiler(trial, was_there))
        return wrong(trial,
                     "'make clean' removed the compiler, which only 'make distclean' should");
    if (!is_link(trial->confinement->work))
        folder_walk(trial->confinement->work, note_leftover, &leftovers);
    return leftovers.first ? wrong(trial, arena_printf(trial->arena, "'make %s' left '%s'", target,
                                                       leftovers.first))
                           : passed;
}

/* ---- The table ---- */

static const struct {
    const char *name;
    Result (*try)(Trial *trial, const char *argument);
    const char *argument;
} demands[DEMAND_COUNT] = {
    {"imm-file", try_file_beside_source, ".imm"},
    {"asm-file", try_file_beside_source, ".asm"},
    {"option-i", try_filter, "-i"},
    {"option-f", try_filter, "-f"},
    {"option-o", try_output_option, "named"},
    {"exit-status", try_exit_status, "q.pcl"},
    {"make", try_make, ""},
    {"make-clean", try_make, "clean"},
    {"make-distclean", try_make, "distclean"},
};

const char *demand_name(int demand)
{
    return demands[demand].name;
}

bool demand_needs_folder(int demand)
{
    return demands[demand].try == try_make;
}

Result interface_try(Confinement *confinement, const Judge *judge, const Submission *submission)
{
    Trial trial = {confinement, judge, submission, .arena = judge->arena};
    Result result = demands[judge->test->demand].try(&trial, demands[judge->test->demand].argument);
    process_result_free(&trial.run.process);
    return result;
}
