/* The verdicts. */
#include "lab/grade/judge.h"

#include "lab/report/escape.h"

#include <math.h>

enum {
    SHOWN_LINES = 8,
    SHOWN_BYTES = 800,
    SIGNAL_STATUS = 128,
    LAST_SIGNAL = 31
};

static const Result passed = {.verdict = VERDICT_PASSED};

static Result with_detail(const Judge *judge, Result result, Text *detail)
{
    result.detail = arena_string(judge->arena, text_string(detail), detail->length);
    result.detail_length = detail->length;
    text_free(detail);
    return result;
}

/* Appends the first few lines of `bytes`, fit for any report. */
static void add_messages(Text *out, Arena *arena, const char *bytes, size_t length)
{
    const char *next = bytes, *end = bytes + MIN(length, SHOWN_BYTES);
    for (int line = 0; line < SHOWN_LINES && next < end; line++) {
        const char *line_end = memchr(next, '\n', (size_t)(end - next));
        size_t size = (size_t)((line_end ? line_end : end) - next);
        escape_terminal(out, arena_string(arena, next, size));
        text_add_char(out, '\n');
        next += size + 1;
    }
    if (next < bytes + length)
        text_add(out, "...\n");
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
        add_messages(&detail, judge->arena, text_string(messages), messages->length);
    return with_detail(judge, result, &detail);
}

/* ---- Ends that no test asks for ---- */

/* What was printed before a process is stopped depends on timing, so it is not shown. */
static Result judge_limit(const Judge *judge, const char *who, Limit limit, double timeout,
                          int64_t memory)
{
    switch (limit) {
    case LIMIT_TIME:
        return failure(judge, VERDICT_TIMED_OUT, NULL, "%s timed out after %g s", who, timeout);
    case LIMIT_MEMORY:
        return failure(judge, VERDICT_OVER_LIMIT, NULL, "%s used more than %g MiB of memory", who,
                       (double)memory / (1 << 20));
    case LIMIT_PROCESSES:
        return failure(judge, VERDICT_OVER_LIMIT, NULL, "%s started more than %d processes", who,
                       MAX_PROCESSES);
    case LIMIT_OUTPUT:
        return failure(judge, VERDICT_OVER_LIMIT, NULL, "%s printed more than %d MiB of output",
                       who, MAX_OUTPUT_MIB);
    case LIMIT_FILE_SIZE:
        return failure(judge, VERDICT_OVER_LIMIT, NULL, "%s wrote a file of more than %d MiB", who,
                       MAX_FILE_MIB);
    default:
        return passed;
    }
}

/* A shell gives 126 or 127 for a command that it cannot run, and 128 + N for one that signal N
 * ended. */
static Result judge_crash(const Judge *judge, const char *who, const ProcessResult *process)
{
    int code = process->code;
    const Text *err = &process->err;
    if (process->end == PROCESS_NOT_STARTED)
        return failure(judge, VERDICT_CRASHED, err, "%s did not start: %s", who, strerror(code));
    if (process->end == PROCESS_SIGNALLED)
        return failure(judge, VERDICT_CRASHED, err, "%s crashed: %s (signal %d)", who,
                       strsignal(code), code);
    if (code == 126 || code == 127)
        return failure(judge, VERDICT_CRASHED, err,
                       "%s crashed: status %d means that a command could not be run", who, code);
    if (code > SIGNAL_STATUS && code <= SIGNAL_STATUS + LAST_SIGNAL)
        return failure(judge, VERDICT_CRASHED, err, "%s crashed: status %d reports a signal (%s)",
                       who, code, strsignal(code - SIGNAL_STATUS));
    return passed;
}

static Result judge_end(const Judge *judge, const char *who, const Run *step)
{
    const Request *request = &judge->exam->request;
    return step->broken ? judge_limit(judge, who, step->broken, request->timeout, request->memory)
                        : judge_crash(judge, who, &step->process);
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

Result judge_compilation(const Judge *judge, const Run *step)
{
    Result result = judge_end(judge, "the compiler", step);
    if (result.verdict != VERDICT_PASSED)
        return result;
    const ProcessResult *process = &step->process;
    const Text *messages = process->err.length > 0 ? &process->err : &process->out;
    if (uses_pclc(&judge->exam->request) && process->code > STATUS_REJECTED)
        return failure(judge, VERDICT_CRASHED, messages, "pclc failed with status %d",
                       process->code);
    if (judge->test->kind != TEST_INVALID && process->code != 0)
        return failure(judge, VERDICT_REJECTED, messages, "the compiler rejected %s (status %d)",
                       judge->test->source ? "a valid program" : "the program", process->code);
    if (judge->test->kind != TEST_INVALID)
        return (Result){.verdict = VERDICT_PASSED, .was_built = true};
    if (process->code == 0)
        return failure(judge, VERDICT_ACCEPTED, &process->err,
                       "the compiler accepted an invalid program (status 0)");
    return judge_message(judge, messages, "error");
}

/* The end of a build's log says the most. */
Result judge_build(const Judge *judge, const Run *step)
{
    if (step->broken)
        return judge_limit(judge, "the build", step->broken, step->limits.seconds,
                           step->limits.memory);
    Result result = judge_crash(judge, "the build", &step->process);
    if (result.verdict != VERDICT_PASSED || step->process.code == 0)
        return result;
    Text tail = step->process.err.length > 0 ? step->process.err : step->process.out;
    size_t start = tail.length;
    for (int lines = 0; start > 0 && lines <= SHOWN_LINES && tail.length - start < SHOWN_BYTES;)
        lines += tail.bytes[--start] == '\n';
    if (start > 0)
        tail = (Text){.bytes = tail.bytes + start + 1, .length = tail.length - start - 1};
    return failure(judge, VERDICT_NOT_BUILT, &tail, "the build failed with status %d",
                   step->process.code);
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
    if (judge->exam->request.update) {
        Text copy = {0};
        text_add_bytes(&copy, text_string(found), found->length);
        return with_detail(judge, passed, &copy);
    }
    if (!judge->test->result)
        return passed;
    Text expected = job_read(judge->test->result), detail = {0};
    Difference difference = compare_outputs(&expected, found, judge->exam->request.comparison);
    Result result = passed;
    if (!difference.is_accepted) {
        result.verdict = VERDICT_WRONG_OUTPUT;
        result.reason = reason_for(difference, judge->arena);
        print_difference(&detail, &expected, found, difference);
    }
    text_free(&expected);
    return with_detail(judge, result, &detail);
}

Result judge_run(const Judge *judge, const Run *step)
{
    const ProcessResult *process = &step->process;
    int wanted = judge->test->kind == TEST_FAULTING ? STATUS_FAULT : STATUS_OK;
    Result result = judge_end(judge, "the program", step);
    if (result.verdict == VERDICT_PASSED && process->code != wanted)
        result = failure(judge, VERDICT_WRONG_STATUS, &process->err,
                         "the program exited with status %d, not %d", process->code, wanted);
    if (result.verdict == VERDICT_PASSED)
        result = judge_message(judge, &process->err, "runtime error");
    if (result.verdict == VERDICT_PASSED)
        result = judge_output(judge, &process->out);
    result.was_built = true;
    return result;
}
