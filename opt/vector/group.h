/* The code of one vector's worth of iterations, for a legal plan. Each piece is made when it is
 * first asked for, at the end of the vector loop's body. */
#ifndef OPT_VECTOR_GROUP_H
#define OPT_VECTOR_GROUP_H

#include "opt/vector/plan.h"
#include "opt/vector/widen.h"

/* Scalar code for counters and steady values, as they are in one iteration. */
typedef struct {
    const Plan *plan;
    Builder *builder;
    Map copies;
} Iteration;

/* The iteration in which the header's phis are `values`, in the order of the plan's. */
Iteration iteration_with(const Plan *plan, Builder *builder, Value *const *values);

/* What a counter or a steady value is so many iterations later. */
Value *scalar_after(Iteration *iteration, Value *value, int later);

/* The lowest address of the cell in the vector that starts so many iterations later. */
Value *lowest_address(Iteration *iteration, const Cell *cell, int later);

typedef struct {
    Widener widener; /* first, so that its callbacks can find the rest */
    const Plan *plan;
    Iteration *before;  /* the first of all, before the vector loop */
    Iteration *first;   /* the first of the group */
    int offset;         /* from that to the first of this part */
    Value *const *kept; /* the vector loop's phi for each carried value */
    Map masks;          /* of blocks and edges */
} Part;

Part part_new(Iteration *before, Iteration *first, Value *const *kept, int index);

Mask escaping_lanes(Part *part);

/* What the lanes of a sum start from. */
Value *nothing_added(Part *part, Type type);

/* The next value of the vector loop's phi for a sum, an extreme or a previous value. */
Value *carry_on(Part *part, const Carried *carried);

/* The last thing to do, since it ends the loads. It may start new blocks. */
void store_cells(Part *part);

#endif
