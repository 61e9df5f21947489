/* Recurrences of sums with minima or maxima, which vectors solve as a parallel prefix. */
#ifndef OPT_VECTOR_PREFIX_H
#define OPT_VECTOR_PREFIX_H

#include "opt/vector/emit.h"

struct Prefix {
    Relation wins;     /* < for minima, > for maxima */
    ValueVec operands; /* what is added or compared. None may depend on the recurrence */
    QuadVec choices;   /* the selects and phis on the way, whose conditions may not either */
    int step_count;
    bool takes_new;        /* some iterations do not use the value before them */
    bool resets;           /* and the lanes must not either */
    bool is_guess;         /* so the body must confirm it */
    bool adds, has_bounds; /* a running minimum lacks the first, and a running sum the second */
};

static inline bool may_be_inexact(const Prefix *prefix)
{
    return prefix->is_guess || (prefix->adds && prefix->has_bounds);
}

/* For a phi of the header; NULL if it has no such shape. */
const Prefix *find_prefix(const VectorPlan *plan, const Quad *phi);

typedef struct {
    Value *values;     /* what each lane's iteration hands on */
    Value *next_start; /* what the last one does, in every lane */
    Mask too_large;    /* if any lane is, the other two are wrong */
} PrefixLanes;

/* `start` is the phi's value before the group, in every lane. */
PrefixLanes emit_prefix(Part *part, const Recurrence *recurrence, Value *start);

#endif
