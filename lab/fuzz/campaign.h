/* A run of the fuzzer over a range of seeds, by one or more worker processes. */
#ifndef LAB_FUZZ_CAMPAIGN_H
#define LAB_FUZZ_CAMPAIGN_H

#include "lab/fuzz/plan.h"

typedef struct {
    Plan plan;
    int64_t first_seed, count;
    int64_t jobs;
    int64_t seconds; /* after which no more programs are begun; 0 is no limit */
    int64_t shrink_seconds;
    bool keeps_going;
    const char *output_folder;
} Campaign;

/* Prints each finding and a summary. STATUS_REJECTED means that there was a finding. */
Status campaign_run(const Campaign *campaign);

#endif
