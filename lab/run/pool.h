/* Running numbered jobs side by side, each in a process of its own. Whatever a job does to its
 * memory or its children, the next one starts clean. */
#ifndef LAB_RUN_POOL_H
#define LAB_RUN_POOL_H

#include "support/text.h"

typedef struct {
    int count; /* of jobs */
    int width; /* how many run at a time */

    /* In the job's process. It gives up by exiting with a status other than 0, after a message,
     * and that stops the pool. */
    void (*work)(void *data, int job);

    /* If set, is called in this process whenever all the jobs below `done` have ended, and several
     * times a second besides. Any result but STATUS_OK stops the pool. */
    Status (*progress)(void *data, int done);
    void *data;
} Pool;

/* Call it between interrupts_hold and interrupts_release. An interrupt stops the pool, after the
 * jobs have had two seconds to end by themselves, and takes effect at the release. */
Status pool_run(const Pool *pool);

/* ---- In a job ---- */

/* Reports "cannot ACTION 'PATH'" with the reason in errno, and gives up. */
_Noreturn void job_fail(const char *action, const char *path);

/* Reads a file, or gives up. The caller frees the text. */
Text job_read(const char *path);

#endif
