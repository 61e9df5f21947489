/* Running a command under limits of time, memory, processes and output. */
#ifndef LAB_RUN_LIMITS_H
#define LAB_RUN_LIMITS_H

#include "support/os/process.h"

enum {
    MAX_PROCESSES = 256,
    MAX_OUTPUT_MIB = 16,
    MAX_FILE_MIB = 256 /* only for confined runs (confined.h) */
};

typedef struct {
    double seconds; /* not counting the wait for a processor; 0 is no limit */
    int64_t memory; /* resident bytes, over all the command's processes; 0 is no limit */
    size_t output;  /* bytes on each stream; 0 stands for MAX_OUTPUT_MIB */

    /* The command is being timed, so nothing may compete with it. Its processes are then not
     * sampled: `seconds` go by the wall clock, and their number has no limit. */
    bool is_benchmark;
} Limits;

typedef enum {
    LIMIT_NONE,
    LIMIT_TIME,
    LIMIT_MEMORY,
    LIMIT_PROCESSES,
    LIMIT_OUTPUT,
    LIMIT_FILE_SIZE
} Limit;

/* What came of running one command. ending.h puts it into words. */
typedef struct {
    ProcessResult process; /* the owner frees it */
    Limits limits;
    Limit broken;

    /* Only a confined run finds out these two. */
    int inner_signal;  /* unless 0, a process that the command started crashed with this signal */
    const char *cause; /* unless NULL, a known mistake in the set-up that explains a failure */
} Run;

/* The limits take the place of the command's `timeout`, `output_limit` and `must_stop`. All the
 * descendants of this process count as the command's. */
Run limited_run(Command command, Limits limits);

#endif
