/* Deciding verdicts, and wording their reasons. */
#include "lab/grade/judge.h"

#include "lab/report/escape.h"
#include "lab/run/ending.h"
#include "support/source.h"

#include <fnmatch.h>
#include <math.h>

enum {
    SHOWN_LINES = 8,
    OUTPUT_LINES = 40,
    OUTPUT_BYTES = 2000
};

static const Result passed = {.verdict = VERDICT_PASSED};

static Result with_detail(const Judge *judge, Result result, Text *detail)
{
    result.detail = arena_string(judge->arena, text_string(detail), detail->length);
    result.detail_length = detail->length;
    text_free(detail);
    return result;
}

static Result failure(const Judge *judge, Verdict verdict, const Text *messages, const char *format,
                      ...) PRINTF_LIKE(4, 5);

static Result failure(const Judge *judge, Verdict verdict, const Text *messages, const char *format,
                      ...)
{
    va_list args;
    va_start(args, format);
    Result result = {.verdict = verdict, .reason = arena_vprintf(judge->arena, format, args)};
    va_end(args);
    Text detail = {0};
    if (messages)
        quote_messages(&detail, messages, "");
    return with_detail(judge, result, &detail);
}

/* ---- Ends that no test asks for ---- */

Result judge_end(const Judge *judge, const char *who, const Run *run)
{
    Ending ending = ending_of(run);
    if (ending == ENDING_EXITED)
        return passed;
    Verdict verdict = ending == ENDING_TIMED_OUT    ? VERDICT_TIMED_OUT
                      : ending == ENDING_OVER_LIMIT ? VERDICT_OVER_LIMIT
                                                    : VERDICT_CRASHED;
    /* What was printed before a process is stopped depends on timing, so it is not shown. */
    return failure(judge, verdict, run->broken ? NULL : &run->process.err, "%s %s", who,
                   ending_describe(judge->arena, run));
}

/* ---- Messages ---- */

/* The first line of pclc's that holds `label` must have the mark's line number and text. */
static Result judge_message(const Judge *judge, const Text *messages, const char *label)
{
    const Mark *mark = &judge->mark;
    if (mark->line == 0)
        return passed;
    const char *place = arena_printf(judge->arena, SOURCE_NAME ":%d:", mark->line);
    for (const char *next = text_string(messages); *next; next += *next == '\n') {
        const char *line = arena_string(judge->arena, next, strcspn(next, "\n"));
        next += strlen(line);
        if (*line == ' ' || !strstr(line, label))
            continue;
        bool has_place = strncmp(line, SOURCE_NAME ": ", strlen(SOURCE_NAME ": ")) != 0;
        if ((!has_place || strncmp(line, place, strlen(place)) == 0) && strstr(line, mark->text))
            return passed;
        break;
    }
    Text detail = {0};
    text_printf(&detail, "expected, at line %d: %s\n%s", mark->line, mark->text,
                text_string(messages));
    Result result = failure(judge, VERDICT_WRONG_MESSAGE, &detail,
                            "the first error is not the one that the test marks");
    text_free(&detail);
    return result;
}

Result judge_compilation(const Judge *judge, const Run *run)
{
    Result result = judge_end(judge, "the compiler", run);
    if (result.verdict != VERDICT_PASSED)
        return result;
    const ProcessResult *process = &run->process;
    const Text *messages = process->err.length > 0 ? &process->err : &process->out;
    if (uses_pclc(&judge->grading->request) && process->code > STATUS_REJECTED)
        return failure(judge, VERDICT_CRASHED, messages, "pclc failed with status %d",
                       process->code);
    if (judge->test->kind != TEST_INVALID && process->code != 0)
        return failure(judge, VERDICT_REJECTED, messages, "the compiler rejected %s (status %d)%s",
                       judge->test->source ? "a valid program" : "the program", process->code,
                       cause_suffix(judge->arena, run));
    if (judge->test->kind != TEST_INVALID)
        return (Result){.verdict = VERDICT_PASSED, .was_built = true};
    if (process->code == 0)
        return failure(judge, VERDICT_ACCEPTED, &process->err,
                       "the compiler accepted an invalid program (status 0)");
    return judge_message(judge, messages, "error");
}

/* ---- Builds ---- */

/* As compilers and linkers word it. The command `gcc -Werror error.c` must not pass for one. */
static bool reports_error(const char *line)
{
    static const char *const patterns[] = {
        "error[:[ ]*",           "* error:*",    "*:error:*",          "* error[[]*", "[[]error]*",
        "*undefined reference*", "*: not found", "*command not found", "* error,*"};
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], line, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* Where to start quoting a log: at the first error, or else near its end. OCaml gives the place
 * of an error some lines before it. */
static size_t first_error_in(Arena *arena, const Text *log)
{
    SourceLines lines = source_lines(&(Source){"", text_string(log), log->length}, arena);
    int first = 0;
    while (first < lines.count &&
           !reports_error(arena_string(arena, lines.items[first].bytes, lines.items[first].length)))
        first++;
    if (first == lines.count) {
        first = MAX(lines.count - SHOWN_LINES, 0);
    } else if (strncmp(lines.items[first].bytes, "Error", 5) == 0) {
        int place = first;
        while (place > MAX(first - SHOWN_LINES / 2, 0) &&
               strncmp(lines.items[place].bytes, "File \"", 6) != 0)
            place--;
        first = strncmp(lines.items[place].bytes, "File \"", 6) == 0 ? place : first;
    }
    return first < lines.count ? (size_t)(lines.items[first].bytes - log->bytes) : 0;
}

Result judge_build(const Judge *judge, const char *who, const Run *run)
{
    Result result = judge_end(judge, who, run);
    if (run->broken || (result.verdict == VERDICT_PASSED && run->process.code == 0))
        return result;
    const Text *log = &run->process.err;
    size_t start = first_error_in(judge->arena, log);
    Text rest = {.bytes = (char *)text_string(log) + start, .length = log->length - start};
    if (result.verdict != VERDICT_PASSED)
        return failure(judge, result.verdict, &rest, "%s", result.reason);
    return failure(judge, VERDICT_NOT_BUILT, &rest, "%s failed with status %d%s", who,
                   run->process.code, cause_suffix(judge->arena, run));
}

/* ---- Output ---- */

static const char *reason_for(Difference difference, Arena *arena)
{
    switch (difference.likeness) {
    case LIKENESS_SPACING:
        return "the output differs only in spacing, which --compare=tokens accepts";
    case LIKENESS_REALS:
        return "the output differs only in the format of reals, which --compare=tokens accepts";
    case LIKENESS_ROUGH:
        return arena_printf(arena,
                            "the output differs only in the last digits of reals, which "
                            "--compare=tokens --tolerance=%g accepts",
                            pow(10, floor(log10(difference.real_error)) + 1));
    default:
        return "the output is wrong";
    }
}

static Result judge_output(const Judge *judge, const Text *found)
{
    if (judge->grading->request.update) {
        Text copy = {0};
        text_add_bytes(&copy, text_string(found), found->length);
        return with_detail(judge, passed, &copy);
    }
    if (!judge->test->result)
        return passed;
    Text expected = job_read(judge->test->result), detail = {0};
    Difference difference = compare_outputs(&expected, found, judge->grading->request.comparison);
    Result result = passed;
    if (!difference.is_accepted) {
        result.verdict = VERDICT_WRONG_OUTPUT;
        result.reason = reason_for(difference, judge->arena);
        print_difference(&detail, &expected, found, difference);
    }
    text_free(&expected);
    return with_detail(judge, result, &detail);
}

/* The first lines, in a form that is safe in any report. */
static const char *start_of_output(Arena *arena, const Text *output)
{
    size_t length = MIN(output->length, OUTPUT_BYTES);
    SourceLines lines = source_lines(&(Source){"", text_string(output), length}, arena);
    Text start = {0};
    for (int i = 0; i < MIN(lines.count, OUTPUT_LINES); i++) {
        escape_terminal(&start, arena_string(arena, lines.items[i].bytes, lines.items[i].length));
        text_add_char(&start, '\n');
    }
    if (lines.count > OUTPUT_LINES || length < output->length)
        text_add(&start, "...\n");
    const char *copy = arena_string(arena, text_string(&start), start.length);
    text_free(&start);
    return copy;
}

const char *detail_without_answer(Arena *arena, const Result *result)
{
    bool has_answer =
        result->verdict == VERDICT_WRONG_OUTPUT || result->verdict == VERDICT_WRONG_MESSAGE;
    const char *detail = result->detail, *answer = has_answer ? strstr(detail, "expected") : NULL;
    if (!answer)
        return detail;
    const char *rest = answer + strcspn(answer, "\n");
    return arena_printf(arena, "%.*s%s", (int)(answer - detail), detail, rest + (*rest == '\n'));
}

Result judge_run(const Judge *judge, const Run *run)
{
    const ProcessResult *process = &run->process;
    int wanted = judge->test->kind == TEST_FAULTING ? STATUS_FAULT : STATUS_OK;
    Result result = judge_end(judge, "the program", run);
    if (result.verdict == VERDICT_PASSED && process->code != wanted)
        result = failure(judge, VERDICT_WRONG_STATUS, &process->err,
                         "the program exited with status %d, not %d", process->code, wanted);
    if (result.verdict == VERDICT_PASSED)
        result = judge_message(judge, &process->err, "runtime error");
    if (result.verdict == VERDICT_PASSED)
        result = judge_output(judge, &process->out);
    if (result.verdict != VERDICT_PASSED && !run->broken)
        result.output = start_of_output(judge->arena, &process->out);
    result.was_built = true;
    return result;
}
