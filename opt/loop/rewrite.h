/* The walk that the passes which reshape loops have in common. */
#ifndef OPT_LOOP_REWRITE_H
#define OPT_LOOP_REWRITE_H

#include "opt/analysis/alias.h"
#include "opt/analysis/frequency.h"
#include "opt/analysis/ranges.h"
#include "opt/loop/duplicate.h"
#include "opt/pass.h"

/* One loop in loop form, with what a pass needs to work on it. */
typedef struct {
    PassContext *context; /* its arena is emptied for each loop, and so stays in the cache */
    Arena *pass_arena;
    const Loop *loop;
    Inductions inductions;
    int growth_left;        /* quadruples that the pass may still add to the function */
    const Aliases *aliases; /* see work_aliases */
    const Ranges *ranges;   /* and work_ranges */
} LoopWork;

/* Returns whether it changed the loop's blocks or edges. */
typedef bool LoopRewrite(LoopWork *work);

/* Offers each loop to `rewrite`, inner ones first. The loops around a changed one wait for the
 * next round, which analyses the function afresh. */
void rewrite_loops(PassContext *context, LoopRewrite *rewrite, int max_rounds);

/* Whether the loop deserves `growth` more quadruples. If so, they count as spent. */
bool afford_growth(LoopWork *work, int growth);

/* The function's aliases and ranges, found when first needed. */
const Aliases *work_aliases(LoopWork *work);
const Ranges *work_ranges(LoopWork *work);

/* Whether the loop has a quadruple with any of the OpFlags. Checks that were proved do not count.
 */
bool loop_has(const Loop *loop, unsigned flags);

/* The operand is the address of a load or a store. */
static inline bool use_is_address(const Use *use)
{
    return (use->quad->op == OP_LOAD || use->quad->op == OP_STORE) && use == use->quad->args;
}

#endif
