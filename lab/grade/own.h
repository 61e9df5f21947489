/* Trying pclc itself, as a library. Both functions are for a job's process, and store results. */
#ifndef LAB_GRADE_OWN_H
#define LAB_GRADE_OWN_H

#include "lab/grade/exam.h"

/* One test, under every set of options. */
void own_try_test(const Exam *exam, int test);

/* One student's program, on every case. */
void own_try_program(const Exam *exam, int index);

#endif
