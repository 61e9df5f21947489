/* Putting a copy of a function's blocks in the place of a call: the edit that all the kinds of
 * inlining share. */
#ifndef OPT_CALLS_EXPAND_H
#define OPT_CALLS_EXPAND_H

#include "ir/ir.h"

/* The function's blocks, in the order of printing. */
BlockVec blocks_of(const Function *function, Arena *arena);

/* What a copy of them adds. What costs nothing still counts a little, since copying it takes time.
 */
int blocks_code_size(BlockVec blocks);

/* A copy in the same function, which nothing leads to: a pattern that stays as it is while the
 * function changes. The pass manager removes it. */
BlockVec detached_copy(BlockVec blocks, Arena *arena);

/* Copies `body`, which are blocks of the callee with its start first, into the caller, where
 * nothing leads to them yet. The copy reads the call's arguments, and has slots of its own. */
BlockVec copy_for_call(const Quad *call, BlockVec body, Arena *arena);

/* Runs the copy instead of the call. Splitting a block costs as much as what follows the call, so
 * the calls of a block are best taken last first. */
void replace_call(Quad *call, BlockVec copy);

#endif
