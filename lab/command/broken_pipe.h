/* A reader that leaves early, as `head` does, must not end pclc while it has temporary files. */
#ifndef LAB_COMMAND_BROKEN_PIPE_H
#define LAB_COMMAND_BROKEN_PIPE_H

#include <signal.h>
#include <stddef.h>

/* Call it while interrupts are held. Writes then fail, and the signal waits for their release. */
static inline void hold_broken_pipe(void)
{
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigprocmask(SIG_BLOCK, &broken_pipe, NULL);
}

#endif
