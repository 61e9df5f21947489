/* Run-time errors: each flushes the output, prints one line and the callers, and ends the process.
 */
#include "runtime/callers.h"
#include "runtime/host.h"
#include "runtime/real_text.h"
#include "runtime/streams.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    EXIT_FAULT = 3,
    EXIT_COMPILER_BUG = 4
};

static PclHost the_host;

void pcl_start(PclHost host)
{
    the_host = host;
    pcl_start_output();
    pcl_catch_signals(&host);
}

bool pcl_release_memory(void)
{
    return the_host.release_memory && the_host.release_memory();
}

static void begin_report(PclPos pos)
{
    pcl_try_flush();
    if (pos)
        fprintf(stderr, "%s:%u:%u: ", the_host.source_name, (unsigned)(pos >> 32), (unsigned)pos);
    else
        fprintf(stderr, "%s: ", the_host.source_name);
}

_Noreturn static void end_report(PclPos pos, int status)
{
    fputc('\n', stderr);
    if (the_host.find_callers)
        the_host.find_callers(the_host.data, pos);
    pcl_print_callers(the_host.source_name);
    pcl_profile_save();
    pcl_stop_debugger();
    if (the_host.after_failure)
        the_host.after_failure(the_host.data);
    _exit(status);
}

void pcl_fail(PclPos pos, const char *format, ...)
{
    begin_report(pos);
    fputs("runtime error: ", stderr);
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    end_report(pos, EXIT_FAULT);
}

void pcl_fail_assertion(const char *pass, PclPos pos)
{
    begin_report(pos);
    fprintf(stderr, "internal error: pass '%s' removed a check that fails", pass);
    end_report(pos, EXIT_COMPILER_BUG);
}

void pcl_fail_stack(void)
{
    pcl_fail(0, "stack overflow");
}

void pcl_fail_bounds(int64_t index, int64_t length, PclPos pos)
{
    pcl_fail(pos, "index %lld is out of bounds for an array of size %lld", (long long)index,
             (long long)length);
}

void pcl_fail_nil(PclPos pos)
{
    pcl_fail(pos, "the pointer is nil");
}

void pcl_fail_divisor(PclPos pos)
{
    pcl_fail(pos, "division by zero");
}

void pcl_fail_size(int64_t size, PclPos pos)
{
    pcl_fail(pos, "the size is %lld, but must be at least 1", (long long)size);
}

void pcl_fail_char(int64_t code, PclPos pos)
{
    pcl_fail(pos, "%lld is out of range for a char, which is 0 to 255", (long long)code);
}

void pcl_fail_integer(double real, PclPos pos)
{
    char text[REAL_TEXT_ROOM];
    *pcl_format_real(text, real) = '\0';
    pcl_fail(pos, "%s is out of range for an integer", text);
}
