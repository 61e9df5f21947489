/* The findings of another compiler, grouped by their symptoms. One missing feature may fail most
 * programs, and its author wants to hear of it once, with the smallest example. */
#ifndef LAB_FUZZ_SYMPTOMS_H
#define LAB_FUZZ_SYMPTOMS_H

#include "lab/fuzz/finding.h"

/* In a worker: adds a trial that went wrong to a log in the campaign's temporary folder. */
void symptoms_log(const char *folder, uint64_t seed, const Trial *failed);

/* Once the workers have ended: lists the symptoms in the log, the most frequent first. Then
 * shrinks, saves and prints one program for each, in `jobs` processes. The workshop's scratch
 * folder is the campaign's. */
Status symptoms_report(const Workshop *workshop, int jobs, int *symptom_count);

#endif
