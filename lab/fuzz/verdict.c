/* Comparing and describing what programs did. */
#include "lab/fuzz/verdict.h"

#include "lab/report/escape.h"
#include "lab/run/compare.h"

#include <ctype.h>

#define INDENT "      "

enum {
    LONGEST_MESSAGE = 160 /* bytes of a message that go into a symptom */
};

static Difference compare_with_expected(const Trial *trial)
{
    Comparison comparison = {.by_tokens = trial->config.is_lenient, .is_verbatim = true};
    return compare_outputs(&trial->specimen->expected.process.out, &trial->run.process.out,
                           comparison);
}

/* All but the output is as it should be. */
static bool ends_as_expected(const Trial *trial)
{
    const ProcessResult *expected = &trial->specimen->expected.process, *got = &trial->run.process;
    if (trial->stage != STAGE_RUN)
        return false;
    /* Many compilers leave in the exit status whatever a register held. */
    if (trial->config.is_lenient)
        return got->end == PROCESS_EXITED && !trial->run.broken;
    return run_exited_with(&trial->run, expected->code) &&
           (trial->config.compiler || text_equal(&got->err, &expected->err));
}

bool trial_agrees(const Trial *trial)
{
    return ends_as_expected(trial) && compare_with_expected(trial).is_accepted;
}

static const char *actor_of(const Trial *trial)
{
    static const char *const actors[] = {[STAGE_COMPILE] = "the compiler",
                                         [STAGE_LINK] = "the assembler or linker",
                                         [STAGE_RUN] = "the program"};
    return actors[trial->stage];
}

static bool made_no_executable(const Trial *trial)
{
    return trial->stage == STAGE_COMPILE && run_exited_with(&trial->run, 0);
}

/* ---- Symptoms ---- */

/* The first line that speaks of an error, since warnings or a stack trace may come before it.
 * Indented lines only quote source code. Failing that, the first line if it `takes_any`. */
static const char *telling_line(Arena *arena, const Text *messages, bool takes_any)
{
    static const char *const signs[] = {"error", "exception", "panic", "assert", "undefined"};
    const char *first = "";
    char *rest = arena_printf(arena, "%s", text_string(messages));
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!*first && takes_any)
            first = line;
        for (int i = 0; i < COUNT_OF(signs) && !isspace((unsigned char)*line); i++)
            if (strcasestr(line, signs[i]))
                return line;
    }
    return first;
}

/* A number, or a name in the program. Most of the generator's names hold a digit. */
static bool is_particular(Arena *arena, const char *word, const char *source)
{
    return strpbrk(word, "0123456789") || strstr(source, arena_printf(arena, " %s : ", word)) ||
           strstr(source, arena_printf(arena, "procedure %s(", word)) ||
           strstr(source, arena_printf(arena, "function %s(", word));
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Replaces the program's names and numbers, and the names of temporary files, by an ellipsis. */
static const char *generalise(Arena *arena, const char *line, const char *source)
{
    Text general = {0}, safe = {0};
    while (*line && general.length < LONGEST_MESSAGE) {
        bool is_temporary = strncmp(line, "~/", 2) == 0 || strncmp(line, "/tmp/", 5) == 0;
        size_t length = is_temporary ? strcspn(line, " :'") : MAX(word_length(line), 1);
        const char *word = arena_string(arena, line, length);
        bool is_word = word_length(line) > 0;
        text_add(&general,
                 is_temporary || (is_word && is_particular(arena, word, source)) ? "…" : word);
        line += *line == ' ' ? strspn(line, " ") : length; /* numbers may be padded */
    }
    escape_terminal(&safe, text_string(&general));
    const char *result = arena_printf(arena, "%s", text_string(&safe));
    text_free(&general);
    text_free(&safe);
    return result;
}

const char *trial_symptom(Arena *arena, const Trial *trial)
{
    const Run *run = &trial->run;
    if (ends_as_expected(trial))
        return "the program printed the wrong output";
    if (run->broken == LIMIT_TIME || run->broken == LIMIT_OUTPUT) /* these limits vary */
        return arena_printf(arena, "%s did not end", actor_of(trial));
    bool ended_quietly = run->process.end == PROCESS_EXITED && run->process.err.length == 0;
    if (trial->stage == STAGE_RUN && ended_quietly) /* the status may be any register's value */
        return trial->specimen->expected.process.code == STATUS_OK
                   ? "the program exited with a status other than 0"
                   : "the program missed a run-time error";
    const Text *messages = trial->stage == STAGE_RUN ? &run->process.err : run_messages(run);
    const char *line = telling_line(arena, messages, ending_of(run) != ENDING_CRASHED);
    const char *message = generalise(arena, line, trial->specimen->source);
    const char *ending = made_no_executable(trial) ? "made no a.out" : ending_describe(arena, run);
    return arena_printf(arena, "%s %s%s%s", actor_of(trial), ending, *message ? ": " : "", message);
}

static bool ended_as_programs_do(const Trial *trial)
{
    return trial->stage == STAGE_RUN &&
           (run_exited_with(&trial->run, STATUS_OK) || run_exited_with(&trial->run, STATUS_FAULT));
}

/* One fault of pclc's optimiser may show as wrong output or as a wrong run-time error. Another
 * compiler may have many faults, which only their symptoms keep apart. */
bool trials_fail_alike(const Trial *a, const Trial *b)
{
    if (a->config.compiler) {
        Arena arena = {0};
        bool is_alike = strcmp(trial_symptom(&arena, a), trial_symptom(&arena, b)) == 0;
        arena_free(&arena);
        return is_alike;
    }
    if (ended_as_programs_do(a) || ended_as_programs_do(b))
        return ended_as_programs_do(a) && ended_as_programs_do(b);
    return a->stage == b->stage && ending_of(&a->run) == ending_of(&b->run) &&
           a->run.process.code == b->run.process.code;
}

/* ---- Describing ---- */

static void describe_with(const char *who, const Run *run, const Text *messages, Text *out)
{
    Arena arena = {0};
    text_printf(out, "  %s %s\n", who, ending_describe(&arena, run));
    quote_messages(out, messages, INDENT);
    arena_free(&arena);
}

void run_describe(const char *who, const Run *run, Text *out)
{
    describe_with(who, run, &run->process.err, out);
}

void trial_describe(const Trial *trial, Text *out)
{
    const Run *expected = &trial->specimen->expected, *got = &trial->run;
    if (made_no_executable(trial)) {
        text_add(out, "  the compiler exited with status 0, but made no a.out\n");
        quote_messages(out, run_messages(got), INDENT);
        return;
    }
    if (trial->stage != STAGE_RUN) {
        /* pclc's standard output holds the assembly. */
        const Text *messages = trial->config.compiler ? run_messages(got) : &got->process.err;
        describe_with(actor_of(trial), got, messages, out);
        return;
    }
    if (!ends_as_expected(trial)) {
        run_describe("interpreted at -O0, it", expected, out);
        run_describe("but here it", got, out);
    }
    Difference difference = compare_with_expected(trial);
    bool is_whole = got->process.end == PROCESS_EXITED && !got->broken &&
                    (trial->config.compiler || got->process.code != STATUS_INTERNAL);
    if (is_whole && !difference.is_accepted) {
        text_printf(out, "  the output differs in line %d\n",
                    line_of_difference(&got->process.out, difference));
        print_differing_lines(out, INDENT, &expected->process.out, &got->process.out, difference);
    }
}
