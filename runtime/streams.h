/* What the files of the run-time library share about the standard streams. */
#ifndef RUNTIME_STREAMS_H
#define RUNTIME_STREAMS_H

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

void pcl_start_output(void);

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
