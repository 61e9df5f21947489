/* Profiles: making a program count its branches, and putting such counts on its edges.
 *
 * Both work on the quadruples before any pass, so a profile taken at one level serves every other.
 * From there on the counts travel with the edges, and opt/analysis/frequency.h reads them. */
#ifndef IR_PROFILE_H
#define IR_PROFILE_H

#include "ir/ir.h"
#include "support/diagnostics.h"
#include "support/text.h"

/* -fprofile-generate. Returns false, and changes nothing, if the program counts already. */
bool profile_instrument(Program *program, const char *path);

/* -fprofile-use. `text` is what the file at `path` holds, and is spoilt. A subprogram for which it
 * has no counts that fit gets a warning. */
void profile_annotate(Program *program, Text *text, const char *path, Diagnostics *diagnostics);

/* How often the block's branch ran in the profile. 0 if it never did, or is not in the profile. */
static inline float profiled_runs(const Block *block)
{
    if (block->last->op != OP_BRANCH)
        return 0;
    return block->succs.items[0]->counts.taken + block->succs.items[1]->counts.taken;
}

#endif
