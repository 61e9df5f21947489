/* Building the vector loop of a plan, and joining it to the scalar loop. */
#ifndef OPT_VECTOR_TRANSFORM_H
#define OPT_VECTOR_TRANSFORM_H

#include "opt/vector/plan.h"

/* A block without a terminator, and the values with which the scalar loop's phis go on from it. */
typedef struct {
    Block *block;
    Value *values[MAX_CARRIED];
} Arrival;

typedef struct {
    Arrival bypass;  /* the vector loop was not entered */
    Arrival done;    /* it came near a limit */
    Arrival retreat; /* it gave a group up. Only if the plan takes turns */
} VectorExits;

/* ---- transform.c ---- */

/* Continues the start's block with the tests before the vector loop, and with that loop. Its
 * counters run `lead` iterations ahead of the scalar loop's, which saves steps if those are one
 * behind the element. */
VectorExits emit_vector_loop(const Plan *plan, const Arrival *start, int lead);

/* Copies the loop, for processors without vectors and for runs of fewer iterations than given.
 * These then run the code that they would without this pass. Returns the copy's preheader. */
Block *split_off_plain_copy(const Plan *plan, int iterations);

/* Leads both into one new block. */
Arrival join_arrivals(const Plan *plan, const Arrival *first, const Arrival *second);

/* Takes the jump out of the preheader. */
Arrival open_preheader(const Plan *plan);

/* Makes the arrival the scalar loop's preheader, once the old one is open. */
void enter_scalar_loop(const Plan *plan, const Arrival *arrival);

/* The vector loop runs once, before the scalar one. */
void vectorize_ahead(const Plan *plan);

/* ---- resume.c ---- */

/* The two loops take turns. */
void vectorize_in_turns(const Plan *plan);

/* ---- scan.c ---- */

/* If the loop is a scan whose first test stands before it, returns the block of that test. */
Block *find_first_test(const Plan *plan);

/* The vector loop takes the place of that test. */
void vectorize_scan(const Plan *plan, Block *first_test);

#endif
