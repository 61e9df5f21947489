/* Small questions to the operating system. */
#include "support/os/system.h"

#include <limits.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

bool is_terminal(int file)
{
    return isatty(file);
}

const char *current_folder(Arena *arena)
{
    char path[PATH_MAX];
    return arena_printf(arena, "%s", getcwd(path, sizeof path) ? path : ".");
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t peak_memory_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (int64_t)usage.ru_maxrss * 1024;
}
