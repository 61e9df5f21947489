/* Optimising takes longer than one may wait between two keys, so a child process finds the hints
 * while the server goes on answering. An edit ends the child, whose work would be out of date. */
#ifndef LAB_LSP_HINT_JOB_H
#define LAB_LSP_HINT_JOB_H

#include "lab/lsp/hints.h"

#include <sys/types.h>

/* Of one document. A zeroed one has not been started. */
typedef struct {
    pid_t child; /* 0 if none runs */
    int pipe;    /* from the child */
    Text output;
    json_t *waiting; /* the requests for which it runs */
    json_t *hints;   /* its result */
} HintJob;

/* Answers the request with the hints between two points: now, or when the child has ended. */
void hint_job_ask(HintJob *job, Document *document, const Options *options, json_t *id, Point start,
                  Point end);

/* Reads from the running child. Call it when the pipe is ready, or else it waits. */
void hint_job_read(HintJob *job);

/* Forgets the hints, and tells those who wait that the text has changed. */
void hint_job_reset(HintJob *job);

#endif
