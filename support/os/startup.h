/* The conditions in which pclc runs: a stack deep enough for its recursion over nested programs,
 * whatever `ulimit -s` says, and a net under it. */
#ifndef SUPPORT_OS_STARTUP_H
#define SUPPORT_OS_STARTUP_H

#include "support/base.h"

/* Returns the result of `work`. If that crashes, `crash_report` goes to standard error and the
 * process exits with STATUS_INTERNAL. */
Status run_on_deep_stack(Status (*work)(void *data), void *data, const char *crash_report);

#endif
