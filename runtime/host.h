/* What a host of the run-time library needs besides runtime.h. There are two: the `main` of a
 * compiled program, and the interpreter. */
#ifndef RUNTIME_HOST_H
#define RUNTIME_HOST_H

#include "runtime/runtime.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *source_name;
    void (*after_failure)(void *data); /* if set, runs between a failure's message and the exit */
    void *data;
} PclHost;

/* Comes before any other call. */
void pcl_start(PclHost host);

/* Writes out the buffered output. If that cannot be done, the program fails. */
void pcl_flush(void);

/* The same for a program that is failing already. Returns 0, or the `errno` of the write. */
int pcl_try_flush(void);

/* The same from the handler of a signal that may have come at any moment. */
void pcl_flush_from_signal(void);

/* A hint to the system about memory that the program will use. */
void pcl_prefer_large_pages(char *start, size_t size);

/* Whether the processor and the operating system support x86-64-v3, and whether PCL_CPU lets it be
 * used. */
bool pcl_cpu_has_vectors(void);
bool pcl_cpu_allows_vectors(void);

/* Reports a run-time error and exits with 3. Position 0 is "nowhere". */
_Noreturn void pcl_fail(PclPos pos, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
_Noreturn void pcl_fail_stack(void);

#endif
