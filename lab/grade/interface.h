/* --interface: what the course asks of a compiler's command line and of its Makefile. Each demand
 * is a test, named interface/DEMAND. */
#ifndef LAB_GRADE_INTERFACE_H
#define LAB_GRADE_INTERFACE_H

#include "lab/grade/judge.h"

enum {
    DEMAND_COUNT = 9
};

const char *demand_name(int demand);

/* Whether it is about the project, of which a bare --compiler has none. */
bool demand_needs_folder(int demand);

/* For a job's process, after confinement_admit has copied the submission into the confinement. */
Result interface_try(Confinement *confinement, const Judge *judge, const Submission *submission);

#endif
