/* What stands in for the parts of the run-time library that need Linux: runtime/pages.c, signals.c
 * and profile.c. */
#include "runtime/host.h"
#include "runtime/streams.h"

#include <stdlib.h>

/* A size_t has 32 bits here. */
void *pcl_new_pages(int64_t size)
{
    return size <= INT32_MAX ? calloc(size, 1) : NULL;
}

void pcl_free_pages(void *pages, int64_t size)
{
    (void)size;
    free(pages);
}

void pcl_prefer_large_pages(char *start, size_t size)
{
    (void)start, (void)size;
}

/* There are no signals. */

void pcl_catch_signals(const PclHost *host)
{
    (void)host;
}

void pcl_obey_noted_signal(void)
{
}

void pcl_stop_debugger(void)
{
}

/* The engine refuses -fprofile-generate, so no program counts its branches. */

void pcl_profile_begin(const char *plan, int64_t length)
{
    (void)plan, (void)length;
}

void pcl_profile_count(int64_t index, int64_t holds)
{
    (void)index, (void)holds;
}

void pcl_profile_save(void)
{
}
