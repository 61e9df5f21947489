/* A submission is one row of a report: a student's compiler, a student's program, or pclc with one
 * set of options. */
#ifndef LAB_GRADE_SUBMISSION_H
#define LAB_GRADE_SUBMISSION_H

#include "driver/options.h"
#include "lab/grade/request.h"
#include "lab/run/compiler.h"

typedef struct {
    const char *name;      /* unique */
    const char *file_name; /* the same, fit to name a file */
    const char *id;        /* from the roster, or NULL */
    const char *remark;    /* a doubt about whose work this is, or NULL */
    StringVec parts;       /* the files and folders that were sent */

    Compiler compiler;
    const char *compiler_line; /* as --compiler or the roster gives it, or NULL for a guess */
    const char *own_build;     /* from the roster, or NULL */
    const char *executable;    /* what the compiler makes of p.pcl, or NULL for the usual names */

    /* pclc is the compiler if no other is asked for. */
    Options options;
    bool interprets;

    /* Unless NULL: why no test can be run, and the messages that say more. */
    const char *problem, *problem_detail;
    bool is_skipped; /* the problem is this machine's */

    /* The rest is found when the submission's turn comes (prepare.h), and lasts until its results
     * are written. */
    const char *program;  /* a student's PCL file, which stands in for each test's */
    const char *root;     /* where commands start, within the compiler's folder; "" is its top */
    const char *unbuilt;  /* the compiler's folder as it was before the build */
    const char *choices;  /* what was found and guessed, in words, or NULL */
    const char *log;      /* of the build, or NULL */
    uint64_t fingerprint; /* of all that was sent, if there is a --results */
    struct Result *saved; /* for each test, from --results, or NULL */
} Submission;

typedef VEC(Submission) SubmissionVec;

/* One for each --config of pclc, or one for the other compiler. For a class, that one is the
 * pattern of every student's. */
Status submissions_from_request(const Request *request, Arena *arena, SubmissionVec *submissions);

/* Gives each a `name` and a `file_name` that no other has. */
void submissions_name_apart(SubmissionVec submissions, Arena *arena);

#endif
