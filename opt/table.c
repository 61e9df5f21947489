/* The table of passes. Their order of running is in opt/schedule.c. */
#include "opt/table.h"

#include "opt/passes.h"

#include <string.h>

/* Each level does all that the ones before it do. So FROM_S is "from -O2, and also at -Os", and
 * FROM_2 is for what makes code larger. */
#define FROM(level) ((1 << LEVEL_COUNT) - (1 << (level)))

enum {
    ALWAYS = FROM(LEVEL_0),
    FROM_G = FROM(LEVEL_G),
    FROM_1 = FROM(LEVEL_1),
    FROM_S = FROM(LEVEL_S),
    FROM_2 = FROM(LEVEL_2),
    FROM_3 = FROM(LEVEL_3),
};

/* Most rows leave out the traits. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
const Pass pass_table[PASS_COUNT] = {
    [PASS_RENAME] = {"rename", FROM_G, ON_FUNCTIONS, pass_rename,
        "into SSA form: each assignment gets a variable of its own", "tree-ssa"},
    [PASS_CONST_PROP] = {"const-prop", FROM_G, ON_FUNCTIONS, pass_const_prop,
        "folds constants and carries them along the branches that can run", "tree-ccp cprop",
        IGNORES_MEMORY},
    [PASS_ALGEBRA] = {"algebra", FROM_G, ON_FUNCTIONS, pass_algebra,
        "applies identities, and turns divisions into products", "tree-forwprop", IGNORES_MEMORY},
    [PASS_COPY_PROP] = {"copy-prop", FROM_1, ON_FUNCTIONS, pass_copy_prop,
        "reads a value where it was made, not from its copies",
        "tree-copy-prop cprop-registers", IGNORES_MEMORY},
    [PASS_CSE] = {"cse", FROM_G, ON_FUNCTIONS, pass_cse,
        "computes a common subexpression once within a block", "tree-fre", IGNORES_MEMORY},
    [PASS_GCSE] = {"gcse", FROM_S, ON_FUNCTIONS, pass_gcse,
        "the same across blocks, partial redundancies included", "tree-pre"},
    [PASS_DCE] = {"dce", FROM_1, ON_FUNCTIONS, pass_dce,
        "removes quadruples whose results are never needed", "tree-dce", IGNORES_MEMORY},
    [PASS_SIMPLIFY_CFG] = {"simplify-cfg", FROM_G, ON_FUNCTIONS, pass_simplify_cfg,
        "straightens jumps, and removes empty and unreachable blocks", "", IGNORES_MEMORY},
    [PASS_REASSOCIATE] = {"reassociate", FROM_1, ON_FUNCTIONS, pass_reassociate,
        "regroups sums and products, so that constants and invariants meet", "tree-reassoc"},
    [PASS_BALANCE] = {"balance", FROM_2, ON_FUNCTIONS, pass_balance,
        "turns a long chain of one operator into a balanced tree", ""},
    [PASS_UNIFY_CODE] = {"unify-code", FROM_S, ON_FUNCTIONS, pass_unify_code,
        "moves code that both branches share before or after them",
        "code-hoisting crossjumping tree-tail-merge"},
    [PASS_THREAD_JUMPS] = {"thread-jumps", FROM_1, ON_FUNCTIONS, pass_thread_jumps,
        "jumps past a branch whose outcome is known on an edge", ""},
    [PASS_IF_CONVERT] = {"if-convert", FROM_1, ON_FUNCTIONS, pass_if_convert,
        "turns branches that are hard to predict into selects", "if-conversion if-conversion2"},
    [PASS_MERGE_BRANCHES] = {"merge-branches", FROM_2, ON_FUNCTIONS, pass_merge_branches,
        "makes the tests of an and or an or together, with one branch", "", READS_LENGTHS},
    [PASS_JUMP_TABLES] = {"jump-tables", FROM_2, ON_FUNCTIONS, pass_jump_tables,
        "turns a chain of tests on one value into one indexed jump or load", ""},
    [PASS_PROMOTE] = {"promote", FROM_1, ON_FUNCTIONS, pass_promote,
        "keeps variables that live in memory in registers", "tree-sra"},
    [PASS_LOAD_ELIM] = {"load-elim", FROM_1, ON_FUNCTIONS, pass_load_elim,
        "removes loads of values that are already at hand", "gcse-lm predictive-commoning"},
    [PASS_STORE_ELIM] = {"store-elim", FROM_1, ON_FUNCTIONS, pass_store_elim,
        "removes stores that nothing reads", "dse tree-dse"},
    [PASS_WIDEN_ACCESS] = {"widen-access", FROM_S, ON_FUNCTIONS, pass_widen_access,
        "joins loads or stores of adjacent bytes", "store-merging"},
    [PASS_INVERT_LOOPS] = {"invert-loops", FROM_1, ON_FUNCTIONS, pass_invert_loops,
        "tests a loop at its bottom, behind one guard", "tree-ch"},
    [PASS_LICM] = {"licm", FROM_1, ON_FUNCTIONS, pass_licm,
        "moves invariant code out of loops", "move-loop-invariants tree-loop-im"},
    [PASS_DELETE_LOOPS] = {"delete-loops", FROM_1, ON_FUNCTIONS, pass_delete_loops,
        "replaces a loop without effects by its final values", "tree-scev-cprop"},
    [PASS_LOOP_IDIOM] = {"loop-idiom", FROM_2, ON_FUNCTIONS, pass_loop_idiom,
        "calls the C library to fill or copy an array, or to find the end of a string", "tree-loop-distribute-patterns"},
    [PASS_STRENGTH_REDUCE] = {"strength-reduce", FROM_2, ON_FUNCTIONS, pass_strength_reduce,
        "steps a product or an address instead of recomputing it", "ivopts"},
    [PASS_INDUCTION_ELIM] = {"induction-elim", FROM_2, ON_FUNCTIONS, pass_induction_elim,
        "rewrites a loop's exit test so that its counter disappears", "tree-loop-ivcanon"},
    [PASS_PEEL_LOOPS] = {"peel-loops", FROM_3, ON_FUNCTIONS, pass_peel_loops,
        "writes out a short loop, or a first iteration that is special", ""},
    [PASS_PEEL_MATCHES] = {"peel-matches", FROM_2, ON_FUNCTIONS, pass_peel_matches,
        "writes out the first iteration of a loop that compares strings, which is likely the last", ""},
    [PASS_UNSWITCH_LOOPS] = {"unswitch-loops", FROM_3, ON_FUNCTIONS, pass_unswitch_loops,
        "moves an invariant test out of a loop, with a loop for each outcome", ""},
    [PASS_SPLIT_LOOPS] = {"split-loops", FROM_3, ON_FUNCTIONS, pass_split_loops,
        "splits off a loop's ends, so that the rest needs no tests for the border", "split-loops"},
    [PASS_UNROLL_LOOPS] = {"unroll-loops", FROM_3, ON_FUNCTIONS, pass_unroll_loops,
        "does several iterations for each test of a counted loop", ""},
    [PASS_UNROLL_TABLES] = {"unroll-tables", FROM_2, ON_FUNCTIONS, pass_unroll_tables,
        "writes out a loop over a constant table, whose entries then become constants", ""},
    [PASS_INTERCHANGE_LOOPS] = {"interchange-loops", FROM_3, ON_FUNCTIONS, pass_interchange_loops,
        "swaps two loops, so that the inner one runs along a row", "loop-interchange",
        READS_LENGTHS},
    [PASS_UNROLL_AND_JAM] = {"unroll-and-jam", FROM_3, ON_FUNCTIONS, pass_unroll_and_jam,
        "runs several outer iterations through one inner loop", "loop-unroll-and-jam",
        READS_LENGTHS},
    [PASS_VECTORIZE] = {"vectorize", FROM_3, ON_FUNCTIONS, pass_vectorize,
        "does several iterations of a loop at once, in vector registers",
        "tree-vectorize tree-loop-vectorize", READS_LENGTHS | NEEDS_VECTORS},
    [PASS_NIL_CHECKS] = {"nil-checks", FROM_1, ON_FUNCTIONS, pass_nil_checks,
        "removes checks of pointers that cannot be nil", "delete-null-pointer-checks"},
    [PASS_BCE] = {"bce", FROM_S, ON_FUNCTIONS, pass_bce,
        "removes bounds and other checks that ranges prove needless", "tree-vrp"},
    [PASS_VERSION_LOOPS] = {"version-loops", FROM_3, ON_FUNCTIONS, pass_version_loops,
        "tests once before a loop whether a copy without checks can run", ""},
    [PASS_INLINE] = {"inline", FROM_S, ON_PROGRAM, pass_inline,
        "replaces a call by the callee's body", "inline-functions inline-small-functions",
        INLINES | IGNORES_MEMORY},
    [PASS_PARTIAL_INLINE] = {"partial-inline", FROM_2, ON_PROGRAM, pass_partial_inline,
        "inlines the base case of a recursion, so that only the rest is called", "partial-inlining",
        INLINES | IGNORES_MEMORY},
    [PASS_INLINE_RECURSION] = {"inline-recursion", FROM_2, ON_FUNCTIONS, pass_inline_recursion,
        "inlines a small recursive function into itself", "", INLINES},
    [PASS_PEEL_RECURSION] = {"peel-recursion", FROM_3, ON_PROGRAM, pass_peel_recursion,
        "inlines all the levels of a recursion whose depth is a small constant", "",
        INLINES | IGNORES_MEMORY},
    [PASS_IPA_PROP] = {"ipa-prop", FROM_S, ON_PROGRAM, pass_ipa_prop,
        "carries constants, ranges and array lengths across calls", "ipa-cp ipa-vrp"},
    [PASS_TAIL_RECURSION] = {"tail-recursion", FROM_S, ON_FUNCTIONS, pass_tail_recursion,
        "turns a recursion that ends in its call into a loop", ""},
    [PASS_MEMOIZE] = {"memoize", FROM_2, ON_PROGRAM, pass_memoize,
        "keeps the results of a function that only computes and counts in a table", ""},
    [PASS_REGALLOC] = {"regalloc", FROM_G, IN_BACKEND, NULL,
        "keeps variables in registers, not in the frame", ""},
    [PASS_OPTIMIZE_SIBLING_CALLS] = {"optimize-sibling-calls", FROM_S, IN_BACKEND, NULL,
        "jumps to a callee when nothing is left to do after it", ""},
    [PASS_LEAF] = {"leaf", FROM_1, IN_BACKEND, NULL,
        "sets up no frame where none is needed", "omit-frame-pointer shrink-wrap"},
    [PASS_PEEPHOLE2] = {"peephole2", FROM_S, IN_BACKEND, NULL,
        "replaces short runs of instructions by better ones", "peephole"},
    [PASS_GUESS_BRANCH_PROBABILITY] = {"guess-branch-probability", FROM_1, IN_BACKEND, NULL,
        "lays out blocks so that likely paths run straight", "reorder-blocks"},
    [PASS_ALIGN_FUNCTIONS] = {"align-functions", FROM_2, IN_BACKEND, NULL,
        "starts functions on aligned addresses", ""},
    [PASS_ALIGN_LOOPS] = {"align-loops", FROM_2, IN_BACKEND, NULL,
        "starts inner loops on aligned addresses", ""},
    [PASS_TOPLEVEL_REORDER] = {"toplevel-reorder", FROM_1, IN_BACKEND, NULL,
        "orders functions and variables by use, not as in the source", ""},
    [PASS_ZERO_INITIALIZED_IN_BSS] = {"zero-initialized-in-bss", ALWAYS, IN_BACKEND, NULL,
        "keeps variables that start as zero out of the executable file", ""},
};
/* clang-format on */

static bool list_has(const char *list, const char *name, size_t length)
{
    while (*list) {
        size_t word = strcspn(list, " ");
        if (word == length && memcmp(list, name, length) == 0)
            return true;
        list += word + (list[word] == ' ');
    }
    return false;
}

PassId pass_find(const char *name, size_t length)
{
    PassId id = 0;
    while (id < PASS_COUNT && !list_has(pass_table[id].name, name, length) &&
           !list_has(pass_table[id].gcc_names, name, length))
        id++;
    return id;
}

const char *level_name(Level level)
{
    static const char *const names[LEVEL_COUNT] = {
        [LEVEL_0] = "-O0", [LEVEL_G] = "-Og", [LEVEL_1] = "-O1",       [LEVEL_S] = "-Os",
        [LEVEL_2] = "-O2", [LEVEL_3] = "-O3", [LEVEL_FAST] = "-Ofast",
    };
    return names[level];
}
