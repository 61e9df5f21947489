/* How a run of iterations is shared between the scalar loop and the vector loop. The aim is that no
 * run, however short, takes a tenth longer than it would without vectors. */
#include "opt/vector/plan.h"

/* In iterations. */
enum {
    SKIPPED_AT_ONCE = 8, /* at least */
    SHORT_LOOP = 12,
    LONG_LOOP = 32,
    MAX_HEAD_ROUND = 8,
    ESCAPE_PRICE = 16,
    RESTART_PRICE = 2 /* where the vector loop is not expected to stop */
};

enum {
    HEAD_ROUND_SIZE = 64, /* in quadruples */
    PRICES_IN_A_RUN = 5   /* the shortest that takes turns */
};

static bool carries(const Plan *plan, CarryKind kind)
{
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].kind == kind)
            return true;
    return false;
}

bool only_skips(const Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i]->is_stored)
            return false;
    return !carries(plan, CARRY_SUM) && !carries(plan, CARRY_EXTREME) &&
           !carries(plan, CARRY_PREVIOUS);
}

bool is_shorter_than(const Plan *plan, int iterations)
{
    ExitTest test;
    int64_t count;
    return find_exit_test(&plan->work->inductions, &test) && constant_repeat_count(&test, &count) &&
           count < iterations;
}

/* An early exit and a failed check both end the loop. After any other stop it may go on. */
Joining joining_of(const Plan *plan)
{
    for (int i = 0; i < plan->escapes.count; i++)
        if (loop_contains(plan->loop, plan->escapes.items[i]->to))
            return JOIN_IN_TURNS;
    if ((carries(plan, CARRY_SELDOM) && plan->can_escape) || plan->divisions.count > 0 ||
        plan->fears_zero || has_changing_overlap(plan))
        return JOIN_IN_TURNS;
    return plan->has_early_exit ? JOIN_AS_SEARCH : JOIN_AHEAD;
}

/* The tests before the loop take as long as a few iterations. So does the wait of a vector load for
 * recent scalar stores, and so does combining the lanes of a sum. A loop of long vectors pays for
 * all that a second time, and then saves only half of what is left. */
static int least_iterations(const Plan *plan)
{
    int least = plan->joining == JOIN_AHEAD ? SHORT_LOOP : 0;
    if (carries(plan, CARRY_SUM) || carries(plan, CARRY_EXTREME))
        least = 2 * SHORT_LOOP;
    if (has_long_vectors(plan))
        return 2 * least + MAX(LONG_LOOP, 2 * group_size(plan));
    return MAX(least, group_size(plan));
}

/* ---- Counted loops ---- */

/* A global array starts a cache line. */
static bool starts_aligned(const Plan *plan, const Cell *cell)
{
    const Linear *first = &form_of(plan, cell->address)->first;
    return cell->walk == WALK_UP && first->base && first->base->kind == VALUE_ADDRESS &&
           first->base->object->kind == OBJECT_GLOBAL && first->term_count == 0 &&
           first->constant % LONG_VECTOR == 0;
}

/* Stores suffer most from lying across cache lines. Bytes would take too many scalar iterations. */
static const Cell *cell_to_align(const Plan *plan)
{
    if (is_shorter_than(plan, ALIGNED_LOOP))
        return NULL;
    for (int i = 0; i < plan->cells.count; i++) {
        const Cell *cell = plan->cells.items[i];
        if (cell->is_stored && type_size(cell->type) > 1)
            return starts_aligned(plan, cell) ? NULL : cell;
    }
    return NULL;
}

/* ---- Searches and turns ---- */

/* One that stores is likely to meet the stores of its last run, as insertion sort does. */
static void pace_search(Plan *plan)
{
    plan->head_round = MIN(MAX(HEAD_ROUND_SIZE / loop_size(plan->loop), 1), MAX_HEAD_ROUND);
    plan->head_start = plan->head_round * (only_skips(plan) ? 4 : 2);
    plan->entry_iterations += plan->head_start + (only_skips(plan) ? 0 : 2 * SHORT_LOOP);
}

/* An escape is a mispredicted branch. A scalar loop over bytes, or one that has a select in place
 * of that branch, runs more iterations in that time. */
static void pace_turns(Plan *plan)
{
    bool divides = plan->divisions.count > 0;
    bool scalar_is_fast = has_byte_lanes(plan) || (plan->loop->block_count <= 2 && !divides);
    if (plan->has_rare_path || divides)
        plan->start_price = scalar_is_fast ? 2 * ESCAPE_PRICE : ESCAPE_PRICE;
    else
        plan->start_price = RESTART_PRICE;
    plan->entry_iterations += MAX(PRICES_IN_A_RUN * plan->start_price, LONG_LOOP);
}

void set_pace(Plan *plan)
{
    int lanes = lane_count(plan->attempt.lanes);
    plan->parts = only_skips(plan) && lanes < SKIPPED_AT_ONCE ? SKIPPED_AT_ONCE / lanes : 1;
    plan->joining = joining_of(plan);
    plan->entry_iterations = plan->least_iterations = least_iterations(plan);
    if (plan->joining == JOIN_AHEAD)
        plan->aligned = cell_to_align(plan);
    else if (plan->joining == JOIN_AS_SEARCH)
        pace_search(plan);
    else
        pace_turns(plan);
}
