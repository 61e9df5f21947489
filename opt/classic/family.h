/* The family of a basic induction variable: the induction variables that are computed from it, and
 * what the program does with them. */
#ifndef OPT_CLASSIC_FAMILY_H
#define OPT_CLASSIC_FAMILY_H

#include "opt/loop/rewrite.h"

typedef struct {
    Quad *phi;
    const Affine *form;
    ValueVec members;        /* the phi's result first */
    ValueVec addresses;      /* members that a load or a store goes through */
    bool is_accessed_always; /* one of them in every iteration */
    bool is_tested;          /* by `test`, a counted exit test */
    ExitTest test;
    bool has_other_use; /* checked, stored, passed, compared, or read after the loop */
} Family;

typedef VEC(Family) FamilyVec;

/* Those of the loop's basic induction variables that have a constant step: the first few, and none
 * with a great many members, so that passes may compare each with each. */
FamilyVec families_find(LoopWork *work);

/* Whether a pointer that steps by `bytes`, and is used in every iteration, could take over the
 * family's exit test. */
bool pointer_can_replace(LoopWork *work, const Family *family, int64_t bytes);

bool values_contain(ValueVec values, const Value *value);
void values_add_once(Arena *arena, ValueVec *values, Value *value);

/* Up or down, by a step that a shift can divide by. */
static inline bool is_power_of_two(int64_t step)
{
    return step != INT64_MIN && exact_log2(magnitude(step)) >= 0;
}

#endif
