/* Copying a region of blocks in SSA form, within a function or into another. The time is
 * proportional to the region, not to the function. */
#ifndef OPT_EDIT_CLONE_H
#define OPT_EDIT_CLONE_H

#include "ir/ir.h"

/* Start one as `Clone clone = {.arena = scratch, .function = destination};`. */
typedef struct {
    Arena *arena;
    Function *function;
    Map copies; /* of blocks and values */
} Clone;

/* Makes copies read `replacement` for `original`: an argument for a parameter, say. A phi whose
 * result is replaced before clone_blocks is not copied. */
void clone_replace(Clone *clone, const Value *original, Value *replacement);

/* Gives the copies a slot of their own in the place of `slot`. */
void clone_slot(Clone *clone, const Object *slot);

/* What stands for a value or a block in the copy: itself, if it is outside the region. */
Value *cloned_value(const Clone *clone, Value *value);
Block *cloned_block(const Clone *clone, Block *block);

/* The copy of an edge that starts in the region. */
Edge *cloned_edge(const Clone *clone, const Edge *edge);

/* Copies `blocks`, to be printed after `after`. Edges within the region are copied. So are those
 * that leave it, with their phi operands. Those that enter it are not: the caller leads an edge to
 * the copy and sets its phi operands. A copy's outgoing edges are in the original's order.
 *
 * Uses outside the region, other than by phis on the leaving edges, still read the originals: see
 * loop_close, or repair_uses_after_clone. */
void clone_blocks(Clone *clone, Block *const *blocks, int count, Block *after);

/* Copies one quadruple, neither a phi nor a terminator, to stand before `before`. */
Quad *clone_quad(Clone *clone, const Quad *quad, Quad *before);

/* Once the copy is wired in: makes each use outside `blocks` of a value set in them read the
 * original, the copy or a phi of the two. Returns the blocks and uses that this took. */
int repair_uses_after_clone(const Clone *clone, Block *const *blocks, int count);

#endif
