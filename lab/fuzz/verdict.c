/* Comparing and describing what programs did. */
#include "lab/fuzz/verdict.h"

#include <ctype.h>

enum {
    MESSAGE_LINES = 4,
    EXCERPT_BEFORE = 30,
    EXCERPT_AFTER = 40
};

bool ran_out_of_time(const ProcessResult *result)
{
    return result->end == PROCESS_TIMED_OUT ||
           (result->end == PROCESS_SIGNALLED &&
            (result->code == SIGPROF || result->code == SIGXCPU));
}

static bool same_words(const char *a, const char *b)
{
    static const char blanks[] = " \t\r\n";
    for (;;) {
        a += strspn(a, blanks);
        b += strspn(b, blanks);
        size_t length = strcspn(a, blanks);
        if (length != strcspn(b, blanks) || memcmp(a, b, length) != 0)
            return false;
        if (length == 0)
            return true;
        a += length;
        b += length;
    }
}

bool trial_agrees(const Trial *trial)
{
    const ProcessResult *expected = &trial->specimen->expected, *got = &trial->result;
    if (trial->stage != STAGE_RUN || got->end != PROCESS_EXITED)
        return false;
    if (trial->config.is_lenient)
        return same_words(text_string(&expected->out), text_string(&got->out));
    return got->code == expected->code && text_equal(&got->out, &expected->out) &&
           (trial->config.compiler || text_equal(&got->err, &expected->err));
}

static bool ended_as_programs_do(const Trial *trial)
{
    const ProcessResult *result = &trial->result;
    return trial->stage == STAGE_RUN && result->end == PROCESS_EXITED &&
           (result->code == STATUS_OK || result->code == STATUS_FAULT);
}

bool trials_fail_alike(const Trial *a, const Trial *b)
{
    if (ended_as_programs_do(a) || ended_as_programs_do(b))
        return ended_as_programs_do(a) && ended_as_programs_do(b);
    return a->stage == b->stage && a->result.end == b->result.end &&
           a->result.code == b->result.code;
}

/* ---- Describing ---- */

/* What a broken program prints must not drive the user's terminal. */
static void add_escaped(Text *out, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n')
            text_add(out, "\\n");
        else if (isprint(byte) || byte == '\t')
            text_add_char(out, (char)byte);
        else
            text_printf(out, "\\x%02x", byte);
    }
}

static void add_message(Text *out, const char *message)
{
    for (int i = 0; i < MESSAGE_LINES && *message; i++) {
        size_t length = strcspn(message, "\n");
        text_add(out, "      ");
        add_escaped(out, message, MIN(length, 300));
        text_add_char(out, '\n');
        message += length + (message[length] == '\n');
    }
}

void describe_ending(const ProcessResult *result, Text *out)
{
    if (ran_out_of_time(result))
        text_add(out, "does not end in time\n");
    else if (result->end == PROCESS_EXITED)
        text_printf(out, "exits with %d\n", result->code);
    else if (result->end == PROCESS_SIGNALLED)
        text_printf(out, "is ended by a signal: %s\n", strsignal(result->code));
    else if (result->end == PROCESS_NOT_STARTED)
        text_printf(out, "does not start: %s\n", strerror(result->code));
    else
        text_add(out,
                 result->end == PROCESS_FLOODED ? "prints far too much\n" : "is interrupted\n");
    add_message(out, text_string(&result->err));
}

static void add_excerpt(Text *out, const char *label, const Text *output, size_t offset)
{
    size_t start = offset - MIN(offset, EXCERPT_BEFORE);
    size_t end = MIN(output->length, offset + EXCERPT_AFTER);
    text_printf(out, "      %s%s\"", label, start > 0 ? "..." : "");
    add_escaped(out, text_string(output) + start, end - start);
    text_printf(out, "\"%s\n", end < output->length ? "..." : "");
}

static void describe_outputs(const Text *expected, const Text *got, Text *out)
{
    size_t offset = 0;
    int line = 1;
    while (offset < MIN(expected->length, got->length) &&
           expected->bytes[offset] == got->bytes[offset])
        line += expected->bytes[offset++] == '\n';
    text_printf(out, "  the output differs in line %d\n", line);
    add_excerpt(out, "expected ", expected, offset);
    add_excerpt(out, "got      ", got, offset);
}

void trial_describe(const Trial *trial, Text *out)
{
    const ProcessResult *expected = &trial->specimen->expected, *got = &trial->result;
    if (trial->stage != STAGE_RUN) {
        text_printf(out, "  the %s ",
                    trial->stage == STAGE_LINK ? "assembler or linker" : "compiler");
        describe_ending(got, out);
        return;
    }
    if (got->end != expected->end || got->code != expected->code ||
        !text_equal(&got->err, &expected->err)) {
        text_add(out, "  interpreted at -O0, it ");
        describe_ending(expected, out);
        text_add(out, "  but here it ");
        describe_ending(got, out);
    }
    if (got->end == PROCESS_EXITED && got->code != STATUS_INTERNAL &&
        !text_equal(&got->out, &expected->out))
        describe_outputs(&expected->out, &got->out, out);
}
