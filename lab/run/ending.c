/* Telling the ways to end apart. Many commands are scripts, so the shell's conventions count too:
 * the status 126 or 127 for a command that it cannot run, and 128 + N for one that signal N ended.
 */
#include "lab/run/ending.h"

#include "lab/report/escape.h"

enum {
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
    LAST_SIGNAL = 31,
    QUOTED_LINES = 8,
    QUOTED_BYTES = 800
};

static bool reports_signal(int status)
{
    return status > STATUS_SIGNAL_BASE && status <= STATUS_SIGNAL_BASE + LAST_SIGNAL;
}

/* The sanitiser catches the signal itself, and then exits with 1. */
static bool has_sanitizer_report(const Run *run)
{
    return strstr(text_string(&run->process.err), "==ERROR: AddressSanitizer: ");
}

Ending ending_of(const Run *run)
{
    const ProcessResult *process = &run->process;
    if (run->broken)
        return run->broken == LIMIT_TIME ? ENDING_TIMED_OUT : ENDING_OVER_LIMIT;
    if (process->end == PROCESS_INTERRUPTED)
        return ENDING_INTERRUPTED;
    if (process->end == PROCESS_SIGNALLED)
        return ENDING_CRASHED;
    if (process->end == PROCESS_NOT_STARTED || process->code == STATUS_NOT_EXECUTABLE ||
        process->code == STATUS_NOT_FOUND)
        return ENDING_NOT_RUN;
    bool hides_crash = process->code != 0 && (run->inner_signal || has_sanitizer_report(run));
    return hides_crash || reports_signal(process->code) ? ENDING_CRASHED : ENDING_EXITED;
}

static const char *describe_limit(Arena *arena, const Run *run)
{
    const double mib = 1 << 20;
    switch (run->broken) {
    case LIMIT_TIME:
        return arena_printf(arena, "timed out after %g s", run->limits.seconds);
    case LIMIT_MEMORY:
        return arena_printf(arena, "used more than %g MiB of memory",
                            (double)run->limits.memory / mib);
    case LIMIT_PROCESSES:
        return arena_printf(arena, "started more than %d processes", MAX_PROCESSES);
    case LIMIT_OUTPUT:
        return arena_printf(arena, "printed more than %.3g MiB of output",
                            (double)run->limits.output / mib);
    default:
        return arena_printf(arena, "wrote a file of more than %d MiB", MAX_FILE_MIB);
    }
}

static const char *describe_crash(Arena *arena, const Run *run)
{
    int code = run->process.code;
    if (run->process.end == PROCESS_SIGNALLED)
        return arena_printf(arena, "crashed: %s (signal %d)", strsignal(code), code);
    if (run->inner_signal)
        return arena_printf(arena, "crashed: %s (signal %d) in a process that it started",
                            strsignal(run->inner_signal), run->inner_signal);
    if (reports_signal(code))
        return arena_printf(arena, "crashed: status %d reports a signal (%s)", code,
                            strsignal(code - STATUS_SIGNAL_BASE));
    return "crashed: AddressSanitizer stopped it";
}

static const char *describe_without_cause(Arena *arena, const Run *run)
{
    int code = run->process.code;
    switch (ending_of(run)) {
    case ENDING_EXITED:
        return arena_printf(arena, "exited with status %d", code);
    case ENDING_CRASHED:
        return describe_crash(arena, run);
    case ENDING_NOT_RUN:
        if (run->process.end != PROCESS_NOT_STARTED)
            return arena_printf(arena, "failed: status %d means that a command could not be run",
                                code);
        return run->cause ? "did not start"
                          : arena_printf(arena, "did not start: %s", strerror(code));
    case ENDING_INTERRUPTED:
        return "was interrupted";
    default:
        return describe_limit(arena, run);
    }
}

const char *cause_suffix(Arena *arena, const Run *run)
{
    return run->cause ? arena_printf(arena, ": %s", run->cause) : "";
}

const char *ending_describe(Arena *arena, const Run *run)
{
    return arena_printf(arena, "%s%s", describe_without_cause(arena, run),
                        cause_suffix(arena, run));
}

const Text *run_messages(const Run *run)
{
    return run->process.err.length > 0 ? &run->process.err : &run->process.out;
}

void quote_messages(Text *out, const Text *messages, const char *indent)
{
    Arena arena = {0};
    const char *start = text_string(messages), *next = start;
    const char *end = start + MIN(messages->length, QUOTED_BYTES);
    for (int line = 0; line < QUOTED_LINES && next < end; line++) {
        const char *line_end = memchr(next, '\n', (size_t)(end - next));
        size_t size = (size_t)((line_end ? line_end : end) - next);
        text_add(out, indent);
        escape_terminal(out, arena_string(&arena, next, size));
        text_add_char(out, '\n');
        next += size + 1;
    }
    if (next < start + messages->length)
        text_printf(out, "%s...\n", indent);
    arena_free(&arena);
}
