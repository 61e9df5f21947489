/* All that one call of `pclc grade` works on: every test, for every submission. */
#ifndef LAB_GRADE_GRADING_H
#define LAB_GRADE_GRADING_H

#include "lab/grade/submission.h"
#include "lab/grade/suite.h"
#include "lab/run/confined.h"
#include "lab/run/pool.h"

typedef struct {
    Request request;
    TestVec tests;
    SubmissionVec submissions; /* of this shard */
    bool has_ids;              /* the roster has that column */
    bool has_foreign_names;    /* some student's name, in any shard, is not ASCII */
    Sandbox sandbox;
    uint64_t fingerprint;  /* of the options that can change a verdict (saved.h) */
    const char *workspace; /* temporary, and resolved */
    const char *folder;    /* within that, for the batch of submissions at hand */
} Grading;

/* A confinement in the batch's folder, with the limits of one test. */
static inline Confinement grading_confinement(const Grading *grading, const char *name)
{
    Limits limits = {grading->request.timeout, .memory = grading->request.memory};
    return confinement_open(&grading->sandbox, grading->folder, name, limits);
}

#endif
