/* Child processes: running one to its end, with a time limit, and collecting what it printed.
 *
 * No shell is involved, so arguments and file names need no quoting. */
#ifndef SUPPORT_OS_PROCESS_H
#define SUPPORT_OS_PROCESS_H

#include "support/command_line.h"
#include "support/os/system.h"

#include <signal.h>

typedef struct {
    const char *const *argv; /* ends in NULL; the program is searched for in $PATH */
    const char *folder;      /* the child's working folder; NULL keeps ours */
    const char *input_path;  /* its standard input; NULL is an empty one */
    const char *temp_folder; /* its $TMPDIR; NULL keeps ours */
    double timeout;          /* in seconds; 0 is none */
    size_t output_limit;     /* in bytes, for each stream; 0 is none */

    /* If set, runs in the child just before `argv` is started. Without `argv` it is the child's
     * whole work, and its result the exit status; with it, any result but 0 ends the child. */
    int (*in_child)(void *data);
    /* If set, is asked many times a second while the child runs, and ends it as an interrupt does.
     */
    bool (*must_stop)(void *data);
    void *data;
} Command;

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_FLOODED, /* went past output_limit */
    PROCESS_INTERRUPTED,
    PROCESS_NOT_STARTED,
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code; /* the exit status, the signal, or the errno of a child that did not start */
    Text out, err;
    double seconds, cpu_seconds;
    int64_t peak_bytes;
} ProcessResult;

/* The child gets a process group of its own, none of which outlives the call. */
ProcessResult process_run(const Command *command);
void process_result_free(ProcessResult *result);

static inline bool process_succeeded(const ProcessResult *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

/* Replaces this process by the executable that the bytes hold. Returns only if it cannot, with the
 * reason in errno. */
void process_become(const char *name, const Text *executable);

typedef struct {
    unsigned newly_held; /* a bit for each of those signals that was not held already */
} InterruptHold;

/* Between these two calls Ctrl-C and its kin only wait, so that temporary files can be removed;
 * process_run ends its child with PROCESS_INTERRUPTED when one does. They nest, and the outermost
 * release lets the signal end pclc. */
InterruptHold interrupts_hold(void);
void interrupts_release(const InterruptHold *hold);
bool interrupt_is_waiting(void);

#endif
