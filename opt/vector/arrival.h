/* The ways into the scalar loop: from its old preheader, and from the loops put before it. */
#ifndef OPT_VECTOR_ARRIVAL_H
#define OPT_VECTOR_ARRIVAL_H

#include "opt/vector/admit.h"

/* A jump out of the way costs a short run more than a long one, so the long one is to make it. */
enum {
    PERCENT_LONG = 30
};

/* A block without a terminator, and the values with which the scalar loop's phis go on from it. */
typedef struct {
    Block *block;
    Value *values[MAX_CARRIED];
} Arrival;

static inline Builder builder_in(const Plan *plan, Block *block)
{
    return (Builder){.block = block, .pos = plan->loop->header->last->pos};
}

static inline Block *block_after(Block *block)
{
    return block_new(block->function, block);
}

/* Where the start has got to once it has passed a set of AdmissionTests. */
Arrival admit_arrival(const Plan *plan, const Arrival *start, unsigned tests, int iterations,
                      Block *otherwise);

/* Leads both into one new block. If the second has no block, there is just the first. */
Arrival join_arrivals(const Plan *plan, const Arrival *first, const Arrival *second);

/* Starts a loop whose header has a phi for each value, and later leads its only back edge there. */
Arrival begin_cycle(const Plan *plan, const Arrival *start);
const Edge *close_cycle(const Plan *plan, const Arrival *top, const Arrival *next);

/* Takes the jump out of the preheader. */
Arrival open_preheader(const Plan *plan);

/* Makes the arrival the scalar loop's preheader, once the old one is open. */
void enter_scalar_loop(const Plan *plan, const Arrival *arrival);

/* Copies the loop, for processors without vectors and for runs that are too short. These then run
 * the code that they would without this pass. Returns the copy's preheader. */
Block *split_off_plain_copy(const Plan *plan);

#endif
