/* The table of passes. It drives the -f flags, `pclc passes`, dumps, timing and docs/passes.md. */
#ifndef OPT_TABLE_H
#define OPT_TABLE_H

#include "opt/pass.h"

typedef enum {
    PASS_RENAME,
    PASS_CONST_PROP,
    PASS_ALGEBRA,
    PASS_COPY_PROP,
    PASS_CSE,
    PASS_GCSE,
    PASS_DCE,
    PASS_SIMPLIFY_CFG,
    PASS_REASSOCIATE,
    PASS_BALANCE,
    PASS_UNIFY_CODE,
    PASS_THREAD_JUMPS,
    PASS_IF_CONVERT,
    PASS_MERGE_BRANCHES,
    PASS_JUMP_TABLES,
    PASS_PROMOTE,
    PASS_LOAD_ELIM,
    PASS_STORE_ELIM,
    PASS_WIDEN_ACCESS,
    PASS_INVERT_LOOPS,
    PASS_LICM,
    PASS_DELETE_LOOPS,
    PASS_LOOP_IDIOM,
    PASS_STRENGTH_REDUCE,
    PASS_INDUCTION_ELIM,
    PASS_PEEL_LOOPS,
    PASS_PEEL_MATCHES,
    PASS_UNSWITCH_LOOPS,
    PASS_SPLIT_LOOPS,
    PASS_UNROLL_LOOPS,
    PASS_UNROLL_TABLES,
    PASS_INTERCHANGE_LOOPS,
    PASS_UNROLL_AND_JAM,
    PASS_VECTORIZE,
    PASS_NIL_CHECKS,
    PASS_BCE,
    PASS_VERSION_LOOPS,
    PASS_INLINE,
    PASS_PARTIAL_INLINE,
    PASS_INLINE_RECURSION,
    PASS_PEEL_RECURSION,
    PASS_IPA_PROP,
    PASS_TAIL_RECURSION,
    PASS_MEMOIZE,
    PASS_REGALLOC,
    PASS_OPTIMIZE_SIBLING_CALLS,
    PASS_LEAF,
    PASS_PEEPHOLE2,
    PASS_GUESS_BRANCH_PROBABILITY,
    PASS_ALIGN_FUNCTIONS,
    PASS_ALIGN_LOOPS,
    PASS_TOPLEVEL_REORDER,
    PASS_ZERO_INITIALIZED_IN_BSS,
    PASS_COUNT,
} PassId;

typedef enum {
    ON_FUNCTIONS, /* runs on one function at a time */
    ON_PROGRAM,   /* runs once, on the whole program */
    IN_BACKEND,   /* a switch of the x86 back end, with no `run` */
} PassKind;

/* What else the pass manager must know of a pass. */
enum {
    INLINES = 1 << 0,       /* -fno-inline turns it off too */
    READS_LENGTHS = 1 << 1, /* the third operand of `array`: see ARRAY_LENGTH in ir/ir.h */
    NEEDS_VECTORS = 1 << 2, /* it does nothing for a processor without them */
    /* It asks nothing about memory, so the mod/ref analysis need not be made for it. */
    IGNORES_MEMORY = 1 << 3,
};

typedef struct {
    const char *name;
    unsigned levels; /* where it is on, as a set of 1 << Level */
    PassKind kind;
    void (*run)(PassContext *context);
    const char *summary;
    const char *gcc_names; /* other spellings for -f, between blanks */
    unsigned traits;       /* a set of the above */
} Pass;

extern const Pass pass_table[PASS_COUNT];

/* By its name or one of gcc's. Returns PASS_COUNT if there is none. */
PassId pass_find(const char *name, size_t length);

/* "-O2" */
const char *level_name(Level level);

#endif
