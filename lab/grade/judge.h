/* From what a compiler and its program did to a verdict with its reason. */
#ifndef LAB_GRADE_JUDGE_H
#define LAB_GRADE_JUDGE_H

#include "lab/grade/results.h"

typedef struct {
    const Grading *grading;
    const Test *test;
    Mark mark;    /* which only pclc is held to */
    Arena *arena; /* for the result's texts */
} Judge;

/* Each gives VERDICT_PASSED if the run did all that the test asks of it. `who` begins the reason,
 * as "the build" does. */
Result judge_compilation(const Judge *judge, const Run *run);
Result judge_run(const Judge *judge, const Run *run);
Result judge_build(const Judge *judge, const char *who, const Run *run);

/* Asks only that the run came to an end of its own accord, with whatever status. */
Result judge_end(const Judge *judge, const char *who, const Run *run);

/* The result's detail as a student may see it: without the line that quotes what was expected. */
const char *detail_without_answer(Arena *arena, const Result *result);

#endif
