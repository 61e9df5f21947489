/* Restoring SSA form for one quantity that is set in several blocks: a value and its copies, or a
 * variable that is taken out of memory.
 *
 * Name the value that it has at the end of some blocks, then ask what it is elsewhere. The answer
 * comes from walking back from there, with phis where different values meet, so it costs as much
 * as the blocks in between. A path that reaches the entry brings zero. No dominators are needed. */
#ifndef OPT_EDIT_SSA_REPAIR_H
#define OPT_EDIT_SSA_REPAIR_H

#include "ir/ir.h"

/* Start one as `SsaRepair repair = {.arena = scratch, .name = name, .type = type};`. */
typedef struct {
    Arena *arena;
    const char *name; /* for the phis */
    Type type;
    Map at_end, at_start, of_value; /* what is known so far */
    int blocks_visited;             /* so far, for passes that keep a budget */
} SsaRepair;

/* All definitions come before the first question. */
void repair_define(SsaRepair *repair, Block *block, Value *value_at_end);
void repair_define_at_start(SsaRepair *repair, Block *block, Value *value);

Value *repair_value_at_start(SsaRepair *repair, Block *block);
Value *repair_value_at_end(SsaRepair *repair, Block *block);

/* Makes the use read the value at the start of its block or, in a phi, at the end of its edge. */
void repair_use(SsaRepair *repair, Use *use);

#endif
