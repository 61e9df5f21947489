/* Who is graded. An entrant is a row of the report: a compiler, a student's program, or pclc with
 * one set of options. */
#ifndef LAB_GRADE_ROSTER_H
#define LAB_GRADE_ROSTER_H

#include "driver/options.h"
#include "lab/grade/request.h"
#include "lab/run/compiler.h"

typedef struct {
    const char *name;
    const char *program; /* a student's PCL file, which stands in for each test's */

    Compiler compiler;

    /* pclc, if that has no command. */
    Options options;
    bool interprets;

    /* Unless NULL: why no test can be run, and the messages that say more. */
    const char *problem, *problem_detail;
    bool is_skipped; /* the problem is this machine's */
} Entrant;

typedef VEC(Entrant) EntrantVec;

/* In the order of their names, and only those of the request's shard. `submissions` gets the path
 * of everybody's work. */
Status roster_find(const Request *request, Arena *arena, EntrantVec *entrants,
                   StringVec *submissions);

/* Where no --compiler is given, looks for one in the entrant's folder. That must be built first. */
void entrant_find_command(Entrant *entrant, Arena *arena);

#endif
