/* The scheduler turns tests into jobs, and hands their results to the writer. */
#ifndef LAB_GRADE_SCHEDULER_H
#define LAB_GRADE_SCHEDULER_H

#include "lab/grade/grading.h"

/* Returns STATUS_REJECTED if a test failed. Interrupts must be held. */
Status scheduler_run(Grading *grading);

#endif
