/* What the fuzzer does with a trial that went wrong: shrinks it, blames a pass, saves it. */
#ifndef LAB_FUZZ_FINDING_H
#define LAB_FUZZ_FINDING_H

#include "lab/fuzz/plan.h"

#define FUZZ_SOURCE_NAME "p.pcl"

typedef struct {
    const Plan *plan;
    const char *scratch_folder, *output_folder;
    double shrink_seconds;
} Workshop;

/* A specimen of a program from the generator, whose input is written to `input_path`. */
Specimen generated_specimen(const char *source, const char *input_path);

/* Prints the report on standard output, in one piece. */
void report_finding(const Workshop *workshop, uint64_t seed, const Trial *failed);

#endif
