/* Seeing a crash that a script hides. Many a compiler is driven by a script such as
 *
 *     ./front "$1" || exit 1
 *
 * whose exit status is the same whether `front` rejected the program or crashed on it. */
#ifndef LAB_RUN_CRASH_WATCH_H
#define LAB_RUN_CRASH_WATCH_H

/* For a child that is about to start its command. It forks, and only the new process returns. The
 * old one traces it with all that it starts, stores the signal of a crash in `*crash_signal`, which
 * must lie in shared memory, and ends in the same way as the new one. Where the system forbids
 * tracing, the command runs all the same and no crash is stored. */
void crash_watch_start(int *crash_signal);

#endif
