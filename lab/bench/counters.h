/* The processor's event counters, through Linux's perf_event_open. */
#ifndef LAB_BENCH_COUNTERS_H
#define LAB_BENCH_COUNTERS_H

#include "support/base.h"

#include <linux/perf_event.h>

/* Counts an event, in user mode, in the programs that this thread starts from now on, and not in
 * the thread itself. Returns a file descriptor, or -1 with the reason in errno. */
int counter_open(uint32_t type, uint64_t event);

/* Closes the counter. Returns its count, or -1 if it was not open, or was not counting all the time
 * because others needed the hardware: a count is never estimated. */
int64_t counter_close(int counter);

/* Why this machine cannot count cycles and instructions, or NULL if it can. */
const char *why_counters_are_missing(void);

#endif
