/* --update: writing the .result files. */
#ifndef LAB_GRADE_UPDATE_H
#define LAB_GRADE_UPDATE_H

#include "lab/grade/exam.h"

/* From the stored results of the exam's only entrant. Says on standard output what it did. */
Status update_results(const Exam *exam);

#endif
