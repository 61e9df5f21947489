/* Compaction: a copying collection of one large function's code.
 *
 * Passes leave dead quadruples among the live ones, and put new ones far from their neighbours.
 * That costs nothing while a function fits the processor's cache. Once it does not, every walk
 * over it waits for memory, unless the code lies in the order of the walk. */
#ifndef IR_COMPACT_H
#define IR_COMPACT_H

#include "ir/ir.h"

/* Moves the blocks, edges, quadruples and variables of a function in SSA form to a new arena, and
 * frees the old one if that was the function's own. No pointer to any of these things may be kept
 * across the call. Blocks get new ids, without gaps; variables keep theirs, and every list keeps
 * its order, so the generated code is the same. */
void function_compact(Function *function);

#endif
