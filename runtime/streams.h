/* What the files of the run-time library share about the standard streams. */
#ifndef RUNTIME_STREAMS_H
#define RUNTIME_STREAMS_H

#include "runtime/host.h"

#include <errno.h>
#include <poll.h>

/* output.c. A signal's handler may ask at any moment whether a flush is under way, and if none is,
 * what the buffer holds. */
void pcl_start_output(void);
bool pcl_is_flushing(void);
const char *pcl_unsent_output(size_t *length);

/* signals.c. The second ends the program if a signal came during the flush that is just over. */
void pcl_catch_signals(const PclHost *host);
void pcl_obey_noted_signal(void);
void pcl_stop_debugger(void);

/* After a read or write that failed: whether to try it again. A parent may hand us a stream that
 * does not block, and then we wait here for `event`. */
static inline bool stream_may_retry(int stream, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    poll(&(struct pollfd){.fd = stream, .events = event}, 1, -1);
    return true;
}

#endif
