/* Building the vector loop of a plan, and joining it to the scalar loop. */
#ifndef OPT_VECTOR_TRANSFORM_H
#define OPT_VECTOR_TRANSFORM_H

#include "opt/vector/arrival.h"

typedef struct {
    Arrival bypass;  /* the vector loop was not entered */
    Arrival done;    /* it came near a limit */
    Arrival retreat; /* it gave a group up. Without a block if it never does */
} VectorExits;

/* ---- transform.c ---- */

/* Continues the start's block with a set of AdmissionTests, and with the vector loop. Its counters
 * run `lead` iterations ahead of the scalar loop's, which saves steps if those are one behind the
 * element. */
VectorExits emit_vector_loop(const Plan *plan, const Arrival *start, unsigned tests, int lead);

/* The same with no tests, and so with no bypass. */
VectorExits emit_admitted_loop(const Plan *plan, const Arrival *start, int lead);

/* ---- ahead.c ---- */

/* The vector loop runs once, before the scalar one. */
void vectorize_ahead(const Plan *plan);

/* The same for a loop with an early exit. */
void vectorize_search(const Plan *plan);

/* ---- resume.c ---- */

/* The two loops take turns. */
void vectorize_in_turns(const Plan *plan);

/* ---- scan.c ---- */

/* If the loop is a scan whose first test stands before it, returns the block of that test. */
Block *find_first_test(const Plan *plan);

/* The vector loop takes the place of that test. */
void vectorize_scan(const Plan *plan, Block *first_test);

#endif
