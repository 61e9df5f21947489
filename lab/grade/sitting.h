/* Sitting an exam: its tests become jobs, and their results the report. */
#ifndef LAB_GRADE_SITTING_H
#define LAB_GRADE_SITTING_H

#include "lab/grade/exam.h"

/* Returns STATUS_REJECTED if a test failed. Interrupts must be held. */
Status exam_sit(const Exam *exam);

/* Gradescope scores an autograder that it has stopped by the file that it finds. This writes the
 * results so far to that file, and does nothing for other reports. */
Status exam_checkpoint(const Exam *exam);

#endif
