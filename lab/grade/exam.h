/* An exam is every test for every entrant. Its results wait in files until they are reported, so
 * memory does not grow with the class. */
#ifndef LAB_GRADE_EXAM_H
#define LAB_GRADE_EXAM_H

#include "lab/grade/roster.h"
#include "lab/grade/suite.h"
#include "lab/run/confined.h"
#include "lab/run/pool.h"

typedef struct {
    Request request;
    TestVec tests;
    EntrantVec entrants;
    Sandbox sandbox;
    const char *folder; /* temporary, and resolved */
} Exam;

typedef enum {
    VERDICT_UNFINISHED,
    VERDICT_PASSED,
    VERDICT_SKIPPED,
    VERDICT_WRONG_OUTPUT,
    VERDICT_WRONG_STATUS,
    VERDICT_WRONG_MESSAGE,
    VERDICT_REJECTED,
    VERDICT_ACCEPTED,
    VERDICT_UNEARNED,
    VERDICT_CRASHED,
    VERDICT_TIMED_OUT,
    VERDICT_OVER_LIMIT,
    VERDICT_NOT_BUILT,
    VERDICT_COUNT
} Verdict;

const char *verdict_name(Verdict verdict);

typedef struct {
    Verdict verdict;
    bool was_built;     /* the compiler accepted the program, whatever came of that */
    const char *reason; /* one line, which shows nothing of the test's files or of any output */
    const char *detail; /* lines, which do; for --update, all the output */
    size_t detail_length;
} Result;

/* These are for a job's process, which they end on a failure of the grader's own. */
void result_store(const Exam *exam, int entrant, int test, Result result);

/* A confinement in the exam's folder, with the limits of one test. */
Confinement exam_confinement(const Exam *exam, const char *name);

/* VERDICT_UNFINISHED if none is stored. */
Result result_load(const Exam *exam, Arena *arena, int entrant, int test);

/* Whether the test is on the entrant's sheet. A class is sharded by students, and anything else by
 * tests. No option of pclc changes what it rejects, so only one of them is asked. */
bool is_assigned(const Exam *exam, int entrant, int test);

/* Whether the program is run after it is compiled. */
bool is_run(const Exam *exam, const Test *test);

typedef struct {
    const Test *test;
    Result result;
    double score, max_score;
} Row;

/* All of one entrant's results. */
typedef struct {
    const Entrant *entrant;
    VEC(Row) rows;
    int passed, failed, skipped;
    double score, max_score;
    bool lacks_build; /* its rejections are unearned */
} Sheet;

/* From the results that are stored so far. */
Sheet sheet_load(const Exam *exam, Arena *arena, int entrant);

static inline bool is_failure(const Row *row)
{
    return row->result.verdict != VERDICT_PASSED && row->result.verdict != VERDICT_SKIPPED;
}

#endif
