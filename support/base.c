/* The three ways in which pclc gives up. */
#include "support/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void report(const char *kind, const char *format, va_list args)
{
    fprintf(stderr, "pclc: %s: ", kind);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
}

Status usage_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("error", format, args);
    va_end(args);
    return STATUS_USAGE;
}

void internal_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report("internal error", format, args);
    va_end(args);
    abort();
}

void *require_memory(void *memory)
{
    if (!memory)
        exit(usage_error("out of memory"));
    return memory;
}
