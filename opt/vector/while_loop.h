/* Vectorising an outer loop around a `while` that only computes, such as an escape-time fractal.
 *
 *     for i:                           for i:
 *       x := f(i);                       x := f(i);
 *       while p(x) do x := g(x);   =>    if the buffer is used up then begin
 *       (anything)                         v := f(i..i+7);
 *                                          while p(v) in several lanes do v := g(v) in those lanes;
 *                                          buffer := v
 *                                        end;
 *                                        x := buffer[...];
 *                                        while p(x) do x := g(x);
 *                                        (anything)
 *
 * Each lane runs the inner loop of one coming outer iteration, and a mask stops it before the
 * iteration that would leave the loop or fail a check. A scalar copy goes on from there.
 *
 * So the vectors only skip iterations that have no effect, and a lane may stop early for any other
 * reason too. The scalar loop takes every exit and reports every error, and the rest of the outer
 * loop may do anything. What must be proved is that a lane starts as its iteration will. */
#ifndef OPT_VECTOR_WHILE_LOOP_H
#define OPT_VECTOR_WHILE_LOOP_H

#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"

/* Where the lanes of a value come from. */
typedef enum {
    LANES_BY_OPERATOR,
    LANES_ALIKE,    /* it is set outside the outer loop */
    LANES_COUNTED,  /* a counter of the outer loop */
    LANES_REPLAYED, /* scalar code computes it for each coming iteration */
    LANES_LOADED,   /* neighbouring elements that the outer loop does not change */
    LANES_MERGED,   /* a phi after an `if` */
    LANES_CARRIED,  /* a phi of the inner loop's header */
} LaneOrigin;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    const Block *start; /* the inner loop's preheader, as it was */
    StripMine strip;    /* only for the outer loop's exit test */
    GroupBound goes_on; /* that test, for one iteration */
    Map origins;        /* of the values that the vectors need, each to its LaneOrigin */
    Map masked_blocks;  /* the blocks whose masks they need */
    Map sums;           /* the inner phis that are only added to. Their lanes start from 0 */
    QuadVec loads;
    QuadVec hazards; /* divisions and their checks in the inner loop, which may stop a lane */
    Map replayed;    /* the values that scalar code computes ahead */
    int vector_work; /* of one inner iteration */
} WhilePlan;

/* ---- while_plan.c ---- */

/* Plans for a loop directly inside the work's. Returns NULL, or else why it cannot or does not pay.
 */
const char *plan_while_loop(WhilePlan *plan, LoopWork *work, const Loop *inner);

static inline bool is_sum(const WhilePlan *plan, const Quad *phi)
{
    return map_get(&plan->sums, pointer_key(phi)) != NULL;
}

LaneOrigin lane_origin(const WhilePlan *plan, const Value *value);

/* Whether only some of the lanes that are still running pass through the block. */
bool needs_lane_mask(const Block *block, const Loop *loop);

/* ---- while_loop.c ---- */

int while_group_size(const WhilePlan *plan, Type lanes);
void vectorize_while_loop(WhilePlan *plan);

#endif
