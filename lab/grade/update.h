/* --update: writing the .result files. */
#ifndef LAB_GRADE_UPDATE_H
#define LAB_GRADE_UPDATE_H

#include "lab/grade/results.h"

/* From the stored results of the grading's only submission. Says on standard output what it did. */
Status update_results(const Grading *grading);

#endif
