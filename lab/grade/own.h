/* Trying pclc itself, as a library. Both functions are for a job's process, and store results. */
#ifndef LAB_GRADE_OWN_H
#define LAB_GRADE_OWN_H

#include "lab/grade/results.h"

/* One test, under every set of options. */
void own_try_test(const Grading *grading, int test);

/* One student's program, on every case. */
void own_try_program(const Grading *grading, int index);

#endif
