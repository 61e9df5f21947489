/* The guard of version-loops: conditions, tested before a loop, under which checks in it hold in
 * every iteration. Planning changes nothing; emitting writes into the preheader. */
#ifndef OPT_CHECKS_VERSION_GUARD_H
#define OPT_CHECKS_VERSION_GUARD_H

#include "opt/analysis/induction.h"

typedef struct CheckGroup CheckGroup;

typedef struct {
    Inductions inductions;
    bool is_counted;
    bool is_limited; /* not counted, but `test` is an upper limit */
    ExitTest test;
    VEC(CheckGroup *) groups;
    QuadVec checks; /* all that the guard will cover */
} GuardPlan;

/* Finds the open checks of the loop, not of its inner loops, that a guard can cover. */
GuardPlan plan_guard(const Loop *loop, Arena *arena);

Guard emit_guard(GuardPlan *plan, Builder *builder);

#endif
