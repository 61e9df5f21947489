/* The passes over quadruples. Each is in the file of its name, and has a row in opt/table.c. */
#ifndef OPT_PASSES_H
#define OPT_PASSES_H

#include "opt/pass.h"

/* opt/classic/ */
void pass_rename(PassContext *context);
void pass_const_prop(PassContext *context);
void pass_algebra(PassContext *context);
void pass_copy_prop(PassContext *context);
void pass_cse(PassContext *context);
void pass_gcse(PassContext *context);
void pass_dce(PassContext *context);
void pass_simplify_cfg(PassContext *context);
void pass_licm(PassContext *context);
void pass_strength_reduce(PassContext *context);
void pass_induction_elim(PassContext *context);

/* opt/scalar/ */
void pass_reassociate(PassContext *context);
void pass_balance(PassContext *context);

/* opt/control/ */
void pass_unify_code(PassContext *context);
void pass_thread_jumps(PassContext *context);
void pass_if_convert(PassContext *context);
void pass_merge_branches(PassContext *context);
void pass_jump_tables(PassContext *context);

/* opt/memory/ */
void pass_promote(PassContext *context);
void pass_load_elim(PassContext *context);
void pass_store_elim(PassContext *context);
void pass_widen_access(PassContext *context);

/* opt/loop/ */
void pass_invert_loops(PassContext *context);
void pass_delete_loops(PassContext *context);
void pass_peel_loops(PassContext *context);
void pass_peel_matches(PassContext *context);
void pass_unswitch_loops(PassContext *context);
void pass_loop_idiom(PassContext *context);
void pass_split_loops(PassContext *context);
void pass_unroll_loops(PassContext *context);
void pass_unroll_tables(PassContext *context);
void pass_interchange_loops(PassContext *context);
void pass_unroll_and_jam(PassContext *context);

/* opt/vector/ */
void pass_vectorize(PassContext *context);

/* opt/checks/ */
void pass_nil_checks(PassContext *context);
void pass_bce(PassContext *context);
void pass_version_loops(PassContext *context);

/* opt/calls/ */
void pass_inline(PassContext *context);
void pass_partial_inline(PassContext *context);
void pass_inline_recursion(PassContext *context);
void pass_peel_recursion(PassContext *context);
void pass_ipa_prop(PassContext *context);
void pass_tail_recursion(PassContext *context);
void pass_memoize(PassContext *context);

#endif
