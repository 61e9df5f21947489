/* Suites: finding the tests in folders, and what each one demands. */
#ifndef LAB_GRADE_SUITE_H
#define LAB_GRADE_SUITE_H

#include "lab/grade/request.h"

typedef enum {
    TEST_VALID,
    TEST_INVALID,
    TEST_FAULTING,
    TEST_INTERFACE /* one of interface.h, which has no files */
} TestKind;

typedef struct {
    const char *name;           /* unique, and without an extension */
    const char *stem;           /* the path of its files, without an extension */
    const char *source;         /* NULL for a case on which students' programs are run */
    const char *input, *result; /* NULL if missing */
    TestKind kind;
    int demand; /* which of the interface's */
    double weight;
    bool is_ours;         /* its first line says `(ours)`, so its files mean every byte */
    size_t suite_length;  /* of the part of the name that names its suite */
    uint64_t fingerprint; /* of its files, if there is a --results */
} Test;

static inline bool is_valid_program(const Test *test)
{
    return test->kind == TEST_VALID || test->kind == TEST_FAULTING;
}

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
