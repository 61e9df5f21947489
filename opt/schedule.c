/* The schedule. Clean-up passes appear many times; the pass manager skips one when nothing has
 * changed since its last run. */
#include "opt/schedule.h"

#define CLEAN_UP \
    PASS_COPY_PROP, PASS_CONST_PROP, PASS_ALGEBRA, PASS_CSE, PASS_DCE, PASS_SIMPLIFY_CFG

/* clang-format off */
static const PassId early_passes[] = {
    /* Shrink each function first, so that the inliner sees what it will really cost. */
    CLEAN_UP, PASS_TAIL_RECURSION,
    PASS_IPA_PROP, PASS_INLINE,

    /* Inlining shows the addresses behind `var` parameters and frame records. */
    CLEAN_UP, PASS_PROMOTE, PASS_LOAD_ELIM, CLEAN_UP, PASS_GCSE, PASS_NIL_CHECKS,
    PASS_STORE_ELIM, PASS_TAIL_RECURSION,
    PASS_IPA_PROP, PASS_INLINE,

    /* Once a loop is tested at its bottom its body is certain to run, so loads and checks can
     * leave it. Checks go after that, when array lengths are plain values. */
    CLEAN_UP, PASS_THREAD_JUMPS, PASS_CONST_PROP, PASS_SIMPLIFY_CFG, PASS_INVERT_LOOPS,
    PASS_COPY_PROP, PASS_SIMPLIFY_CFG, PASS_PROMOTE, PASS_LICM, PASS_LOAD_ELIM, CLEAN_UP,
    PASS_GCSE, PASS_NIL_CHECKS, PASS_BCE, PASS_REASSOCIATE, PASS_LICM, PASS_STORE_ELIM, PASS_DCE,

    /* The passes that copy loops. Those that need a loop without checks follow version-loops. */
    PASS_DELETE_LOOPS, PASS_UNSWITCH_LOOPS, PASS_PEEL_LOOPS, CLEAN_UP,
    PASS_VERSION_LOOPS, PASS_PROMOTE, PASS_LICM, PASS_UNSWITCH_LOOPS, PASS_PEEL_LOOPS,
    PASS_LOAD_ELIM, CLEAN_UP,
    PASS_GCSE, PASS_THREAD_JUMPS, PASS_SIMPLIFY_CFG, PASS_STORE_ELIM, PASS_VECTORIZE,
    PASS_JUMP_TABLES, PASS_SIMPLIFY_CFG, PASS_UNIFY_CODE, PASS_IF_CONVERT, CLEAN_UP,
    PASS_UNROLL_AND_JAM, CLEAN_UP,
};

/* These hide counters, quotients and elements from the analyses, so they come late. */
static const PassId late_passes[] = {
    PASS_VECTORIZE, PASS_UNROLL_LOOPS,
    CLEAN_UP, PASS_LOAD_ELIM, PASS_STORE_ELIM, PASS_WIDEN_ACCESS, PASS_GCSE, PASS_BALANCE,
    PASS_STRENGTH_REDUCE, PASS_INDUCTION_ELIM,
};

static const PassId last_passes[] = {
    PASS_COPY_PROP, PASS_ALGEBRA, PASS_CSE, PASS_LICM, PASS_DCE, PASS_SIMPLIFY_CFG,
};
/* clang-format on */

static void add_steps(Arena *arena, StepVec *steps, const PassId *passes, int count, bool is_late)
{
    for (int i = 0; i < count; i++)
        VEC_PUSH(arena, steps, ((Step){passes[i], is_late}));
}

StepVec schedule_steps(Arena *arena)
{
    StepVec steps = {0};
    add_steps(arena, &steps, early_passes, COUNT_OF(early_passes), false);
    add_steps(arena, &steps, late_passes, COUNT_OF(late_passes), true);
    add_steps(arena, &steps, last_passes, COUNT_OF(last_passes), false);
    return steps;
}
