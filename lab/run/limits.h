/* Running a process under limits of time, memory and output. */
#ifndef LAB_RUN_LIMITS_H
#define LAB_RUN_LIMITS_H

#include "support/os/process.h"

typedef struct {
    double seconds;
    int64_t memory; /* resident bytes */
} Limits;

typedef enum {
    LIMIT_NONE,
    LIMIT_TIME,
    LIMIT_MEMORY,
    LIMIT_PROCESSES,
    LIMIT_OUTPUT,
    LIMIT_FILE_SIZE
} Limit;

enum {
    MAX_PROCESSES = 256,
    MAX_OUTPUT_MIB = 16,
    MAX_FILE_MIB = 256
};

/* What came of running one command. */
typedef struct {
    ProcessResult process; /* the owner frees it */
    Limits limits;
    Limit broken;
} Run;

#endif
