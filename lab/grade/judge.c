/* The verdicts. */
#include "lab/grade/judge.h"

#include "lab/run/ending.h"

#include <math.h>

enum {
    SHOWN_LINES = 8,
    SHOWN_BYTES = 800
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

static Result judge_end(const Judge *judge, const char *who, const Run *run)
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
        return failure(judge, VERDICT_REJECTED, messages, "the compiler rejected %s (status %d)%s",
                       judge->test->source ? "a valid program" : "the program", process->code,
                       cause_suffix(judge->arena, step));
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
    Result result = judge_end(judge, "the build", step);
    if (result.verdict != VERDICT_PASSED || step->process.code == 0)
        return result;
    Text tail = step->process.err.length > 0 ? step->process.err : step->process.out;
    size_t start = tail.length;
    for (int lines = 0; start > 0 && lines <= SHOWN_LINES && tail.length - start < SHOWN_BYTES;)
        lines += tail.bytes[--start] == '\n';
    if (start > 0)
        tail = (Text){.bytes = tail.bytes + start + 1, .length = tail.length - start - 1};
    return failure(judge, VERDICT_NOT_BUILT, &tail, "the build failed with status %d%s",
                   step->process.code, cause_suffix(judge->arena, step));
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
