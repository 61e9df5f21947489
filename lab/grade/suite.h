/* Suites: finding the tests in folders, and what each one demands. */
#ifndef LAB_GRADE_SUITE_H
#define LAB_GRADE_SUITE_H

#include "lab/grade/request.h"

typedef enum {
    TEST_VALID,
    TEST_INVALID,
    TEST_FAULTING
} TestKind;

typedef struct {
    const char *name;           /* unique, and without an extension */
    const char *stem;           /* the path of its files, without an extension */
    const char *source;         /* NULL for a case on which students' programs are run */
    const char *input, *result; /* NULL if missing */
    TestKind kind;
    double weight;
} Test;

typedef VEC(Test) TestVec;

/* Finds the tests of the request's suites, in the order of their names. With no suite, it first
 * adds the conformance suite to the request. */
Status suites_find(Request *request, Arena *arena, TestVec *tests);

/* A comment `(* error: TEXT *)` or `(* runtime error: TEXT *)`, which gives pclc's message. */
typedef struct {
    int line; /* 0 if the program has none */
    const char *text;
    size_t start, end; /* of the comment */
} Mark;

Mark mark_find(Arena *arena, const Text *source, TestKind kind);

#endif
