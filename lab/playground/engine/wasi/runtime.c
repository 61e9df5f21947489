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

/* malloc asks for 64 KiB at a time, and a browser may collect its garbage each time that the memory
 * grows. So the linker sends malloc here, and the memory grows by an eighth. Pages cost nothing
 * until they are used.
 * NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
void *__real_sbrk(intptr_t size);
void *__wrap_sbrk(intptr_t size);

void *__wrap_sbrk(intptr_t size)
{
    enum {
        PAGE = 64 << 10,
        REFUSED = -1
    };
    static char *top;
    char *end = __real_sbrk(0);
    top = top ? top : end;
    size_t room = end - top, eighth = (uintptr_t)end / 8 / PAGE * PAGE;
    if ((size_t)size > room) {
        size_t lack = size - room;
        void *fresh = lack < eighth ? __real_sbrk((intptr_t)eighth) : NULL;
        if (!fresh || (intptr_t)fresh == REFUSED)
            fresh = __real_sbrk((intptr_t)lack);
        if ((intptr_t)fresh == REFUSED)
            return fresh;
    }
    top += size;
    return top - size;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */
