/* Child processes: running one to its end, with a time limit, and collecting what it printed.
 *
 * No shell is involved, so arguments and file names need no quoting. */
#ifndef SUPPORT_OS_PROCESS_H
#define SUPPORT_OS_PROCESS_H

#include "support/text.h"
#include "support/vec.h"

#include <signal.h>

typedef struct {
    const char *const *argv; /* ends in NULL; the program is searched for in $PATH */
    const char *folder;      /* the child's working folder; NULL keeps ours */
    const char *input_path;  /* its standard input; NULL is an empty one */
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

/* Splits a command as a user typed it ("gcc -O2 'my file.c'") at blanks, honouring quotes and
 * backslashes and expanding nothing. Returns false if a quote is not closed. */
bool command_split(Arena *arena, const char *line, StringVec *words);

/* Appends `word` so that a shell, or command_split, reads it back as one word. */
void command_quote(Text *text, const char *word);

/* Between these two calls Ctrl-C and its kin only wait, so that temporary files can be removed;
 * process_run ends its child with PROCESS_INTERRUPTED when one does. They nest, and the outermost
 * release lets the signal end pclc. */
sigset_t interrupts_hold(void);
void interrupts_release(const sigset_t *earlier_mask);
bool interrupt_is_waiting(void);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);

#endif
