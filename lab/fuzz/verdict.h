/* Judging a trial against its specimen's expected behaviour, and saying how they differ. */
#ifndef LAB_FUZZ_VERDICT_H
#define LAB_FUZZ_VERDICT_H

#include "lab/fuzz/trial.h"

/* The same output and exit status; for pclc itself, also the same error message. */
bool trial_agrees(const Trial *trial);

/* What goes wrong in a trial that does not agree, in one line that leaves out whatever is
 * particular to its program: "the compiler exited with status 1: line …: unknown variable …". */
const char *trial_symptom(Arena *arena, const Trial *trial);

/* Whether two trials that do not agree with their specimens seem to suffer from the same fault. */
bool trials_fail_alike(const Trial *a, const Trial *b);

/* Says in a few indented lines how the trial differs from what was expected. */
void trial_describe(const Trial *trial, Text *out);

/* The same for a run by itself: `who`, how it ended, and the start of its standard error. */
void run_describe(const char *who, const Run *run, Text *out);

#endif
