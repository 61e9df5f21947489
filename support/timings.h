/* Time and memory by phase, for -ftime-report. */
#ifndef SUPPORT_TIMINGS_H
#define SUPPORT_TIMINGS_H

#include "support/text.h"

enum {
    MAX_PHASES = 64
};

typedef struct {
    const char *name;
    double seconds;
    int64_t bytes; /* by which the peak of memory rose */
} PhaseCost;

/* A zeroed one is switched off, and costs nothing. */
typedef struct {
    bool is_on;
    PhaseCost phases[MAX_PHASES];
    int count;
    PhaseCost mark;
} Timings;

void timings_start(Timings *timings);

/* Charges to `phase` all that was spent since the last call. */
void timings_charge(Timings *timings, const char *phase);
void timings_print(const Timings *timings, Text *out);

#endif
