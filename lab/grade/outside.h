/* Trying a compiler other than pclc, the course's way: `COMMAND p.pcl`, and then `./a.out`. */
#ifndef LAB_GRADE_OUTSIDE_H
#define LAB_GRADE_OUTSIDE_H

#include "lab/grade/exam.h"

/* Runs one test in a job's process, and stores its result. Returns whether it was built. */
bool outside_try(const Exam *exam, int entrant, int test);

/* Runs --build for every entrant with a folder, which its built copy then replaces. */
Status outside_build_all(Exam *exam, Arena *arena);

#endif
