/* How a run ended, and the words for it. */
#ifndef LAB_RUN_ENDING_H
#define LAB_RUN_ENDING_H

#include "lab/run/limits.h"

typedef enum {
    ENDING_EXITED,  /* of its own accord, with the status in `process.code` */
    ENDING_CRASHED, /* also behind a script */
    ENDING_NOT_RUN, /* the command could not be started, or one that it needs */
    ENDING_TIMED_OUT,
    ENDING_OVER_LIMIT, /* of anything but time */
    ENDING_INTERRUPTED
} Ending;

Ending ending_of(const Run *run);

static inline bool run_exited_with(const Run *run, int status)
{
    return ending_of(run) == ENDING_EXITED && run->process.code == status;
}

/* One line that can follow "the program": "timed out after 10 s", "exited with status 1". It ends
 * with the run's `cause`, if there is one, and quotes nothing that the command printed. */
const char *ending_describe(Arena *arena, const Run *run);

/* ": " and the run's cause, or "" if it has none. For a caller with its own words for a status. */
const char *cause_suffix(Arena *arena, const Run *run);

/* Standard error, or else standard output, where many a compiler prints its messages. */
const Text *run_messages(const Run *run);

/* Appends the first few lines, each after `indent`, in a form that cannot drive a terminal. */
void quote_messages(Text *out, const Text *messages, const char *indent);

#endif
