/* --results: a file for each student, which spares the next run whatever has not changed.
 *
 * A result is used again if three fingerprints are as they were: those of the options, of the
 * student's work and of the test. They are taken of contents, and never of times or places. */
#ifndef LAB_GRADE_SAVED_H
#define LAB_GRADE_SAVED_H

#include "lab/grade/project.h"
#include "lab/grade/results.h"

/* Sets the fingerprints of the options and of each test. */
void fingerprints_take(Grading *grading);

uint64_t fingerprint_of_work(const Grading *grading, const Submission *submission,
                             const Project *project);

/* Sets the submission's `saved` results. If no test is left to do, sets its `choices` and `log`. */
Status saved_load(Grading *grading, Arena *arena, int index);

/* Adds the results of this run to the submission's file. */
Status saved_store(const Grading *grading, int index);

#endif
