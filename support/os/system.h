/* Small questions to the operating system. */
#ifndef SUPPORT_OS_SYSTEM_H
#define SUPPORT_OS_SYSTEM_H

#include "support/arena.h"

/* File descriptors. */
enum {
    STANDARD_OUTPUT = 1,
    STANDARD_ERROR = 2
};

bool is_terminal(int file);

/* The path of the working folder, or "." if it has none any more. */
const char *current_folder(Arena *arena);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);

/* The most memory that this process has used so far. */
int64_t peak_memory_bytes(void);

#endif
