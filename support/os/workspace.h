/* A temporary folder that does not outlive its use, even on Ctrl-C: interrupts wait while it is
 * open, and take effect once it is gone. */
#ifndef SUPPORT_OS_WORKSPACE_H
#define SUPPORT_OS_WORKSPACE_H

#include "support/os/process.h"

typedef struct {
    const char *folder;
    Arena arena; /* for paths, and whatever else lasts as long as the folder */
    InterruptHold hold;
} Workspace;

/* Reports a failure. Close the workspace in either case. */
Status workspace_open(Workspace *workspace);
const char *workspace_path(Workspace *workspace, const char *name);
void workspace_close(Workspace *workspace);

#endif
