/* What a host of the run-time library needs besides runtime.h. There are two: the `main` of a
 * compiled program, and the interpreter. */
#ifndef RUNTIME_HOST_H
#define RUNTIME_HOST_H

#include "runtime/runtime.h"

#include <stdbool.h>
#include <stddef.h>

/* Each of the functions may be NULL. */
typedef struct {
    const char *source_name;
    void (*after_failure)(void *data); /* runs between a failure's message and the exit */
    void (*find_callers)(void *data, PclPos pos); /* of a failure there: see callers.h */
    void *data;
    bool (*is_stack_overflow)(const void *address); /* whether a fault at that address is one */
    bool (*release_memory)(void); /* when there is none left; says whether it found some */
} PclHost;

/* Comes before any other call. From then on, a signal that ends the process flushes the output. */
void pcl_start(PclHost host);

/* Writes out the buffered output. If that cannot be done, the program fails. */
void pcl_flush(void);

/* The same for a program that is failing already. Returns 0, or the `errno` of the write. */
int pcl_try_flush(void);

/* Adds the counts of -fprofile-generate, if there are any, to their file. A failure does so too. */
void pcl_profile_save(void);

/* After an allocation has failed: whether the host has made room, so that it is worth another try.
 */
bool pcl_release_memory(void);

/* Zeroed memory straight from the system, or NULL. The size may be more than a size_t holds. */
void *pcl_new_pages(int64_t size);
void pcl_free_pages(void *pages, int64_t size);

/* A hint to the system about memory that the program will use. */
void pcl_prefer_large_pages(char *start, size_t size);

/* The bytes in the longest vectors that the processor and the operating system support, and in the
 * longest that PCL_CPU allows: 64 for x86-64-v4, 32 for x86-64-v3, and otherwise 0. */
int pcl_supported_vector_size(void);
int pcl_allowed_vector_size(void);

/* Reports a run-time error and exits with 3. Position 0 is "nowhere". */
_Noreturn void pcl_fail(PclPos pos, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
_Noreturn void pcl_fail_stack(void);

#endif
