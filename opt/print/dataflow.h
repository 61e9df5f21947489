/* The textbook's iterative solver for GEN and KILL problems.
 *
 * Its sets are dense, so it takes quadratic room. The passes use sparse analyses on SSA form
 * instead; this one is for students to check their own work against. */
#ifndef OPT_PRINT_DATAFLOW_H
#define OPT_PRINT_DATAFLOW_H

#include "opt/print/listing.h"
#include "support/bitset.h"

typedef struct {
    Bitset gen, kill, in, out;
} BlockSets;

/* Nothing flows in at the boundary: into ENTRY, or back from EXIT. */
typedef struct {
    const Sheet *sheet;
    bool is_backward;
    bool needs_all_paths; /* paths meet by intersection, and not by union */
    StringVec members;    /* the universe */
    BlockSets *sets;      /* by the index of a block */
} Dataflow;

/* Makes the sets once `members` is complete, with IN and OUT at their first approximation. Returns
 * false if they would be too large to be read. */
bool dataflow_start(Dataflow *flow);

/* Visits each block once, in the order of the text or against it. Says whether a set changed. */
bool dataflow_round(Dataflow *flow);

static inline BlockSets *sets_of(const Dataflow *flow, const Block *block)
{
    return &flow->sets[flow->sheet->index[block->id]];
}

/* Each of these states a problem, or returns false as dataflow_start does. `definitions` gets the
 * quadruple of each member. */
bool pose_reaching_definitions(Dataflow *flow, QuadVec *definitions);
bool pose_available_expressions(Dataflow *flow);
bool pose_liveness(Dataflow *flow);

#endif
