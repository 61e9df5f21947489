/* What the two files of thread-jumps share. */
#ifndef OPT_CONTROL_THREAD_JUMPS_H
#define OPT_CONTROL_THREAD_JUMPS_H

#include "opt/pass.h"

/* ---- thread_jumps.c ---- */

bool is_cheap_to_copy(const PassContext *context, const Block *block);

/* Gives `entry` a copy of its target, and returns the copy of `onward`, an edge out of that. The
 * blocks that the repair of SSA form visits are taken from the budget. */
Edge *copy_block_for(Edge *entry, const Edge *onward, int64_t *repair_budget, Arena *arena);

/* ---- thread_flags.c ---- */

void thread_flags(PassContext *context, int64_t repair_budget);

#endif
