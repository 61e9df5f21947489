/* A cell is the fresh folder of one test, in which its processes run under limits. All of this is
 * for a job's process (pool.h). */
#ifndef LAB_GRADE_CELL_H
#define LAB_GRADE_CELL_H

#include "lab/grade/exam.h"
#include "support/os/process.h"

typedef struct {
    const Exam *exam;
    Arena arena;
    const char *top;      /* which the test may read */
    const char *writable; /* within that */
    const char *work;     /* within that: where its processes start */
    StringVec readable;
    double timeout;
    int64_t memory;
    bool is_trusted; /* what runs next is pclc's own work, which needs only the limits */
} Cell;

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

typedef struct {
    ProcessResult process; /* the owner frees it */
    Limit broken;
} Step;

/* `name` must differ from that of every other open cell. */
Cell cell_open(const Exam *exam, const char *name);
void cell_close(Cell *cell);

/* Lets the cell read what the entrant's compiler needs, and fills it with a copy of its folder. */
void cell_admit(Cell *cell, const Entrant *entrant, bool links_large_files);

/* Runs the command's `argv` or `in_child` on a copy of its `input_path`. No process is left
 * afterwards. An interrupt ends the job. */
Step cell_run(Cell *cell, Command command);

/* Reads a file of the suite, or ends the job. The caller frees it. */
Text job_read(const char *path);

#endif
