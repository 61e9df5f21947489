/* Getting submissions ready for their tests: unpacking them, taking what --results has for them,
 * building them and finding their compilers. */
#ifndef LAB_GRADE_PREPARE_H
#define LAB_GRADE_PREPARE_H

#include "lab/grade/grading.h"

/* For the submissions from `first` up to `end`. One that cannot be made ready gets its `problem`.
 */
Status submissions_prepare(Grading *grading, Arena *arena, int first, int end);

#endif
