/* The progress line. */
#include "lab/command/progress.h"

#include "lab/report/escape.h"
#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void progress_show(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    Arena arena = {0};
    Text line = {0};
    va_list args;
    va_start(args, format);
    escape_terminal(&line, arena_vprintf(&arena, format, args));
    va_end(args);
    /* Wrapping is off meanwhile, so that a long line cannot scroll the screen. */
    fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", text_string(&line));
    text_free(&line);
    arena_free(&arena);
}

void progress_clear(void)
{
    progress_show("%s", "");
}
