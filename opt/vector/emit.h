/* The vector body of a legal plan. Each piece is made when it is first asked for, at the end of the
 * code so far. */
#ifndef OPT_VECTOR_EMIT_H
#define OPT_VECTOR_EMIT_H

#include "opt/vector/plan.h"
#include "opt/vector/widen.h"

/* Scalar code for counters and uniform values, as they are in one iteration. */
typedef struct {
    const VectorPlan *plan;
    Builder *builder;
    Map copies;
} Iteration;

/* The iteration in which the header's phis are `values`, in the order of the plan's. */
Iteration iteration_with(const VectorPlan *plan, Builder *builder, Value *const *values);

/* What a counter or a uniform value is so many iterations later. */
Value *scalar_after(Iteration *iteration, Value *value, int later);

/* The lowest address of the reference in the vector that starts so many iterations later. */
Value *lowest_address(Iteration *iteration, const MemoryReference *reference, int later);

/* A phi of the vector loop beside those of the recurrences, and its next value. */
typedef struct {
    Quad *phi;
    Value *next;
} FurtherPhi;

/* One vector's worth of a group's iterations. */
typedef struct {
    Widener widener; /* first, so that its callbacks can find the rest */
    const VectorPlan *plan;
    Iteration *before;  /* the very first iteration, as seen from before the vector loop */
    Iteration *first;   /* the first of the group */
    int offset;         /* from that to the first of this part */
    Value *const *kept; /* the vector loop's phi for each recurrence */
    Map masks;          /* of blocks and edges */
    Map prefixes;       /* the PrefixLanes of each PREFIX_RECURRENCE */
    Map addends;        /* see sums.c */
    VEC(FurtherPhi) further_phis;
} Part;

static inline Value *kept_for(const Part *part, const Recurrence *recurrence)
{
    return part->kept[recurrence - part->plan->recurrences.items];
}

Part part_new(Iteration *before, Iteration *first, Value *const *kept, int index);

/* A part for the same iterations that computes all else anew. No load may need a mask. */
Part part_with_same_loads(Part *part);

/* Blends a vector for each alternative of a select or a phi. */
Value *choose(Part *part, const Quad *choice, ValueVec vectors);

/* Each lane gets what `now` has for the iteration so many before its own, or else `earlier` has. */
Value *lanes_before(Part *part, Value *earlier, Value *now, int distance);

Mask exiting_lanes(Part *part);

/* The next value of the vector loop's phi for a recurrence that changes, counters apart. */
Value *emit_next_value(Part *part, const Recurrence *recurrence);

/* The last thing to do, since it ends the loads. It may start new blocks. */
void emit_stores(Part *part);

#endif
