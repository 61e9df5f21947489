/* The part of `store-elim` that saves the clearing of local arrays. */
#ifndef OPT_MEMORY_STORE_ELIM_CLEARS_H
#define OPT_MEMORY_STORE_ELIM_CLEARS_H

#include "opt/memory/access.h"
#include "opt/pass.h"

/* Whether the function clears enough at once for the other two to be worth their time. */
bool has_large_clear(const Function *function);

/* Moves the clear of a slot past the branches that lead away from all its uses. */
void sink_clears(PassContext *context, const Dominators *dominators);

/* Whether the loop, which is in loop form, reads nothing of the location and has overwritten all
 * of it by the time it ends. */
bool loop_overwrites(AccessTable *table, const Loop *loop, const Location *location);

#endif
