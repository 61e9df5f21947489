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

/* Copies `body`, which are blocks of the callee with its start first, into the caller, where
 * nothing leads to them yet. The copy reads the call's arguments, and has slots of its own. */
BlockVec copy_for_call(const Quad *call, BlockVec body, Arena *arena);

/* Makes the copy's returns jump to `join`, which nothing leads to yet. Returns the result there, or
 * NULL if its type is TYPE_NONE. */
Value *join_returns(BlockVec copy, Block *join, Type type);

/* Runs the copy instead of the call. Splitting a block costs as much as what follows the call, so
 * the calls of a block are best taken last first. */
void replace_call(Quad *call, BlockVec copy);

#endif
