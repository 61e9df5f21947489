/* Trying a compiler other than pclc, the course's way: `COMMAND p.pcl`, and then `./a.out`. */
#ifndef LAB_GRADE_OUTSIDE_H
#define LAB_GRADE_OUTSIDE_H

#include "lab/grade/results.h"

/* The folder in which the submission's tests leave copies of its project for each other. */
const char *spare_copies_of(const Grading *grading, Arena *arena, int index);

/* The rest is for a job's process. */

/* Runs one test and stores its result. Returns whether its program was built. */
bool outside_try(const Grading *grading, int index, int test);

/* Copies the submission's folder into the confinement, whose commands then start at the root of
 * the project. */
void submission_admit(Confinement *confinement, const Submission *submission,
                      bool links_large_files);

/* Runs a command of a build in a shell, with more time and memory than a test has. All that it
 * prints is in the run's `err`, in order. */
Run build_run(Confinement *confinement, const char *command);

/* An empty file does not count, whatever its permissions. */
bool is_real_executable(const char *path);

#endif
