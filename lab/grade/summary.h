/* What a grader should look into before giving out marks: tests that nearly everyone fails, which
 * may be wrong, and students who lost everything to one cause, which may not be their fault. */
#ifndef LAB_GRADE_SUMMARY_H
#define LAB_GRADE_SUMMARY_H

#include "lab/grade/results.h"

typedef struct {
    const char *heading, *student, *reason;
} Concern;

/* A zeroed one is empty. Its owner frees the arena. */
typedef struct {
    Arena arena;
    int compared;  /* students whose compilers or programs work at all */
    int *failures; /* for each test, how many of those failed it */
    VEC(Concern) concerns;
} Summary;

void summary_add(Summary *summary, const Sheet *sheet);

/* Paragraphs, or "" if there is nothing to say. */
const char *summary_text(Summary *summary, const Grading *grading);

#endif
