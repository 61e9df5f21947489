/* From what a compiler and its program did to a verdict with its reason. */
#ifndef LAB_GRADE_JUDGE_H
#define LAB_GRADE_JUDGE_H

#include "lab/grade/exam.h"

typedef struct {
    const Exam *exam;
    const Test *test;
    Mark mark;    /* which only pclc is held to */
    Arena *arena; /* for the result's texts */
} Judge;

/* Each gives VERDICT_PASSED if the step did all that the test asks of it. */
Result judge_compilation(const Judge *judge, const Run *step);
Result judge_run(const Judge *judge, const Run *step);
Result judge_build(const Judge *judge, const Run *step);

#endif
