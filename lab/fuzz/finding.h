/* What the fuzzer does with a trial that went wrong: shrinks it, blames a pass, saves it. */
#ifndef LAB_FUZZ_FINDING_H
#define LAB_FUZZ_FINDING_H

#include "lab/fuzz/plan.h"

/* Where findings are worked on, and where they go. */
typedef struct {
    const Plan *plan;
    const char *scratch_folder, *output_folder;
    double shrink_seconds;
} Workshop;

/* The same, with a new scratch folder for this job inside the campaign's. */
Workshop workshop_of_job(const Workshop *campaign, Arena *arena);

/* A specimen of a program from the generator, whose input is written to `input_path`. */
Specimen generated_specimen(const char *source, const char *input_path);

/* Saves the finding and appends its report. An interrupt only cuts the shrinking short. */
void report_finding(const Workshop *workshop, uint64_t seed, const Trial *failed, Text *out);

#endif
