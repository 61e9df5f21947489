/* Verdicts and scores. Each job is a process of its own, so it hands its results to the grader
 * through files. */
#ifndef LAB_GRADE_RESULTS_H
#define LAB_GRADE_RESULTS_H

#include "lab/grade/grading.h"

typedef enum {
    VERDICT_UNFINISHED,
    VERDICT_PASSED,
    VERDICT_SKIPPED,
    VERDICT_WRONG_OUTPUT,
    VERDICT_WRONG_STATUS,
    VERDICT_WRONG_MESSAGE,
    VERDICT_WRONG_INTERFACE,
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

/* A text that is NULL when the result is stored is empty when it is loaded. */
typedef struct Result {
    Verdict verdict;
    bool was_built;     /* the compiler made what it should of the program, whatever came of that */
    const char *reason; /* one line, which shows nothing of the test's files or of any output */
    const char *detail; /* lines that may quote those; for --update, all the output */
    size_t detail_length;
    const char *output; /* the first lines that a failing program printed */
} Result;

/* For a job's process, which it ends if the disk fails. */
void result_store(const Grading *grading, int submission, int test, Result result);

/* From this run or from --results. VERDICT_UNFINISHED if there is none. */
Result result_load(const Grading *grading, Arena *arena, int submission, int test);

/* Any other answer of a job: strings, of which an empty one comes back as NULL. Loading returns
 * false if the job did not get that far. */
void answer_store(const char *path, const char *const *strings, int count);
bool answer_load(Arena *arena, const char *path, StringVec *strings);

/* Whether the test is on the submission's sheet. A class is sharded by students, and anything else
 * by tests. No option of pclc changes what it rejects, so only one --config is asked to. */
bool is_assigned(const Grading *grading, int submission, int test);

/* Whether the test is on the sheet, and needs a job to get its result. */
bool is_to_do(const Grading *grading, int submission, int test);

/* Whether the program is run after it is compiled. */
bool is_run(const Grading *grading, const Test *test);

typedef struct {
    const Test *test;
    Result result;
    double score, max_score;
} Row;

/* All of one submission's results. */
typedef struct {
    const Submission *submission;
    VEC(Row) rows;
    int passed, failed, skipped;
    int unfinished; /* these count as failed too */
    double score, max_score;
    bool has_unearned;
    const char *common_reason; /* for which every valid program failed, or NULL */
} Sheet;

/* From the results that are there so far. */
Sheet sheet_load(const Grading *grading, Arena *arena, int submission);

static inline bool is_failure(const Row *row)
{
    return row->result.verdict != VERDICT_PASSED && row->result.verdict != VERDICT_SKIPPED;
}

#endif
