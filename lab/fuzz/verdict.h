/* Judging a trial against its specimen's expected behaviour, and saying how they differ. */
#ifndef LAB_FUZZ_VERDICT_H
#define LAB_FUZZ_VERDICT_H

#include "lab/fuzz/trial.h"

bool ran_out_of_time(const ProcessResult *result);

/* The same output and exit status; for pclc itself, also the same error message. */
bool trial_agrees(const Trial *trial);

/* Whether two trials that do not agree with their specimens seem to suffer from the same thing. */
bool trials_fail_alike(const Trial *a, const Trial *b);

/* Says in a few indented lines how the trial differs from what was expected. */
void trial_describe(const Trial *trial, Text *out);

/* The same for a process by itself: how it ended, and the start of its standard error. */
void describe_ending(const ProcessResult *result, Text *out);

#endif
