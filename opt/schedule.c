/* The schedule, and the constraints that it must meet.
 *
 * Any order of the passes gives correct code, since each proves for itself what it needs. The order
 * decides how much they find. `pclc passes --schedule` prints the steps that a level takes from
 * this list, and --passes= runs another list in its place.
 *
 * Clean-up passes appear many times. The pass manager skips a step that has already found nothing
 * in the function as it stands. */
#include "opt/schedule.h"

/* Marks a step as NAME:early. */
enum {
    EARLY = 1 << 8
};

#define CLEAN_UP_WITH(algebra) \
    PASS_COPY_PROP, PASS_CONST_PROP, algebra, PASS_CSE, PASS_DCE, PASS_SIMPLIFY_CFG
#define CLEAN_UP CLEAN_UP_WITH(EARLY | PASS_ALGEBRA)

/* clang-format off */
static const int schedule[] = {
    PASS_RENAME,

    /* Calls, in two rounds: the first shows the addresses behind `var` parameters and frame
     * records, and the second sees what the functions cost without them. */
    CLEAN_UP, PASS_MEMOIZE, PASS_TAIL_RECURSION, PASS_IPA_PROP, PASS_INLINE,
    CLEAN_UP, PASS_PROMOTE, EARLY | PASS_LOAD_ELIM, CLEAN_UP, PASS_GCSE, PASS_NIL_CHECKS,
    PASS_STORE_ELIM, PASS_TAIL_RECURSION, PASS_IPA_PROP, PASS_INLINE, PASS_PEEL_RECURSION,

    /* Invariant code leaves the loops, and then the checks go. */
    CLEAN_UP, PASS_UNROLL_TABLES, PASS_THREAD_JUMPS, PASS_CONST_PROP, PASS_SIMPLIFY_CFG,
    PASS_INVERT_LOOPS,
    PASS_COPY_PROP, PASS_SIMPLIFY_CFG, PASS_PROMOTE, PASS_LICM, EARLY | PASS_LOAD_ELIM, CLEAN_UP,
    PASS_GCSE, PASS_NIL_CHECKS, PASS_BCE,

    /* The tests of a base case have served to remove checks, and can now leave their function. */
    PASS_PARTIAL_INLINE, PASS_DCE, PASS_INLINE_RECURSION, PASS_SIMPLIFY_CFG,
    PASS_REASSOCIATE, PASS_LICM, PASS_STORE_ELIM, PASS_DCE,

    /* The passes that copy loops. */
    PASS_DELETE_LOOPS, PASS_PEEL_LOOPS, PASS_PEEL_MATCHES, CLEAN_UP,
    PASS_SPLIT_LOOPS, PASS_UNSWITCH_LOOPS, CLEAN_UP,
    PASS_VERSION_LOOPS, PASS_PROMOTE, PASS_LICM, PASS_UNSWITCH_LOOPS, PASS_PEEL_LOOPS,
    EARLY | PASS_LOAD_ELIM, CLEAN_UP, PASS_DELETE_LOOPS,
    PASS_GCSE, PASS_THREAD_JUMPS, PASS_SIMPLIFY_CFG, PASS_STORE_ELIM, EARLY | PASS_VECTORIZE,
    PASS_JUMP_TABLES, PASS_SIMPLIFY_CFG, PASS_UNIFY_CODE, PASS_IF_CONVERT, CLEAN_UP,
    PASS_INTERCHANGE_LOOPS, CLEAN_UP, PASS_UNROLL_AND_JAM, CLEAN_UP,
    EARLY | PASS_LOOP_IDIOM, PASS_VECTORIZE, PASS_MERGE_BRANCHES, PASS_LOOP_IDIOM,
    PASS_UNROLL_LOOPS,

    /* The analyses have had their turn, so clear code may become fast code. */
    CLEAN_UP_WITH(PASS_ALGEBRA), PASS_LOAD_ELIM, PASS_STORE_ELIM, PASS_WIDEN_ACCESS, PASS_GCSE,
    PASS_BALANCE, PASS_STRENGTH_REDUCE, PASS_INDUCTION_ELIM,

    /* A last clean-up, without the costly rules that algebra has just applied. */
    PASS_COPY_PROP, EARLY | PASS_ALGEBRA, PASS_CSE, PASS_LICM, PASS_DCE, PASS_SIMPLIFY_CFG,
};

/* tests/opt/schedule_test.c holds every level to these. */
const OrderConstraint order_constraints[] = {
    {"dce", "inline", PREPARES, "the inliner should see what a callee will really cost"},
    {"memoize", "tail-recursion", HINDERED, "a call that has become a jump is not looked up"},
    {"tail-recursion", "inline", PREPARES, "a function that has become a loop can be inlined"},
    {"ipa-prop", "peel-recursion", HINDERED, "the depth may be a global that is set once"},
    {"ipa-prop", "unroll-tables", HINDERED, "the tables must be known"},
    {"unroll-tables", "inline-recursion", HINDERED, "a nest of copies is too large to write out"},
    {"partial-inline", "inline-recursion", HINDERED, "each copy should start after the base case"},
    {"inline", "promote", FOLLOWS, "inlining shows the variable behind a var parameter"},
    {"ipa-prop", "bce", HINDERED, "ranges and lengths must have crossed the calls"},
    {"bce", "partial-inline", HINDERED, "the tests of a base case prove checks in the rest"},
    {"invert-loops", "licm", PREPARES, "only a body that is sure to run can give up its checks"},
    {"licm", "bce", PREPARES, "array lengths become plain values outside the loop"},
    {"reassociate", "licm", FOLLOWS, "regrouping makes new invariants"},
    {"bce", "delete-loops", PREPARES, "a loop with a check in it has an effect"},
    {"unswitch-loops", "delete-loops", FOLLOWS, "one outcome of the test may leave only counting"},
    {"peel-loops", "split-loops", PREPARES, "the loops over a cell's neighbours must be gone"},
    {"split-loops", "version-loops", PREPARES, "a subscript with `mod` moves by no fixed step"},
    {"bce", "version-loops", PREPARES, "a check that is proved needs no second loop"},
    {"version-loops", "promote", FOLLOWS, "the copy without checks can keep more in registers"},
    {"version-loops", "unroll-and-jam", PREPARES, "a check that may fail fixes the order of a nest"},
    {"version-loops", "vectorize:early", PREPARES, "each check that is left costs a vector test"},
    {"vectorize:early", "if-convert", HINDERED, "a rare arm is cheaper as a branch than as selects"},
    {"vectorize:early", "jump-tables", HINDERED, "an indexed jump has no vector form"},
    {"jump-tables", "if-convert", HINDERED, "selects would break up a chain of tests"},
    {"unify-code", "if-convert", PREPARES, "arms are shorter without what they share"},
    {"if-convert", "interchange-loops", PREPARES, "only a body without branches is interchanged"},
    {"interchange-loops", "unroll-and-jam", HINDERED, "a jammed nest walks down several columns"},
    {"unroll-and-jam", "vectorize", HINDERED, "a vectorised inner loop cannot be jammed"},
    {"vectorize", "unroll-loops", HINDERED, "an unrolled loop no longer steps by one element"},
    {"loop-idiom:early", "vectorize", HINDERED, "a vectorised search starts with many scalar steps"},
    {"vectorize", "loop-idiom", HINDERED, "vectors fill a table faster still"},
    {"loop-idiom", "unroll-loops", HINDERED, "an unrolled fill is no longer recognised"},
    {"vectorize", "merge-branches", HINDERED, "its run-time tests would be further early exits"},
    {"merge-branches", "algebra", FOLLOWS, "ranges decide most of its run-time tests"},
    {"vectorize", "load-elim", HINDERED, "a load kept for the next iteration is a recurrence"},
    {"vectorize", "algebra", HINDERED, "the high half of a product has no vector form"},
    {"bce", "algebra", HINDERED, "the range of a quotient is lost once it is a product"},
    {"reassociate", "balance", HINDERED, "regrouping would turn the tree into a chain again"},
    {"unroll-loops", "balance", PREPARES, "unrolling makes the long chains"},
    {"unroll-loops", "strength-reduce", HINDERED, "the copies should share one stepped address"},
    {"vectorize", "strength-reduce", HINDERED, "a stepped address hides its subscript"},
    {"strength-reduce", "induction-elim", PREPARES, "the exit test moves to a stepped address"},
    {"induction-elim", "dce", FOLLOWS, "it leaves the old counter for dce"},
    {"algebra", "licm", FOLLOWS, "part of an expanded division is invariant"},
    {0},
};
/* clang-format on */

StepVec schedule_steps(Arena *arena)
{
    StepVec steps = {0};
    for (int i = 0; i < COUNT_OF(schedule); i++)
        VEC_PUSH(arena, &steps, ((Step){schedule[i] & ~EARLY, (schedule[i] & EARLY) != 0}));
    return steps;
}

bool has_early_form(PassId pass)
{
    for (int i = 0; i < COUNT_OF(schedule); i++)
        if (schedule[i] == (EARLY | (int)pass))
            return true;
    return false;
}

const char *step_name(Step step, Arena *arena)
{
    return arena_printf(arena, "%s%s", pass_table[step.pass].name,
                        step.is_early ? EARLY_SUFFIX : "");
}
