/* Whether a legal plan is worth carrying out. Work is counted in simple instructions. */
#include "opt/vector/plan.h"
#include "opt/vector/widen.h"

enum {
    LOOP_WORK = 2,    /* to step and test */
    MISPREDICTED = 2, /* what a branch on data costs scalar code, on average */
    MASKED_STORE = 8,
    OVERLAP_TEST = 3,
    MAX_OVERLAPS = 12
};

static int cell_work(const Plan *plan, const Cell *cell)
{
    int work = 1;
    if (cell->walk == WALK_STRIDED)
        work = 3 * lane_count(plan->attempt.lanes);
    else if (cell->walk == (plan->is_downward ? WALK_UP : WALK_DOWN))
        work++;
    if (!cell->is_stored)
        return cell->is_read ? work : 0;
    if (type_size(cell->type) < lane_size(plan->attempt.lanes))
        work += 3;
    if (cell->is_always_stored)
        return work + cell->is_read;
    return work + (cell->exists ? 2 : MASKED_STORE);
}

static int vector_work(const Plan *plan)
{
    int work = LOOP_WORK + 2 * plan->can_escape;
    for (int i = 0; i < plan->widened.count; i++)
        if (plan->widened.items[i]->op != OP_LOAD)
            work += work_of_widened(plan->widened.items[i]);
    for (int i = 0; i < plan->cells.count; i++)
        work += cell_work(plan, plan->cells.items[i]);
    for (int i = 0; i < plan->overlaps.count; i++)
        work += plan->overlaps.items[i].changes ? OVERLAP_TEST : 0;
    return work;
}

static int scalar_work(const Plan *plan)
{
    int work = 1;
    for (int i = 0; i < plan->widened.count; i++) {
        const Quad *quad = plan->widened.items[i];
        if (quad->op == OP_BRANCH)
            work += plan->has_rare_path ? 1 : MISPREDICTED;
        else if (quad->op == OP_DIV || quad->op == OP_MOD || quad->op == OP_DIVIDE ||
                 quad->op == OP_SQRT)
            work += 4;
        else if (quad->op == OP_MUL || quad->op == OP_TO_REAL)
            work += 2;
        else
            work += quad->op != OP_PHI && quad->op != OP_ORD && quad->op != OP_CHR;
    }
    for (int i = 0; i < plan->cells.count; i++)
        work += plan->cells.items[i]->is_stored;
    return work;
}

/* The lanes of a column are loaded one by one, so more of them gain nothing. */
static bool reads_column(const Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i]->is_read && plan->cells.items[i]->walk == WALK_STRIDED)
            return true;
    return false;
}

bool plan_pays(Plan *plan)
{
    const Quad *loop_test = plan->loop->header->last;
    int lanes = lane_count(plan->attempt.lanes);
    if (only_skips(plan) && !plan->has_rare_path)
        return refuse(plan, loop_test, "it only counts");
    if (is_shorter_than(plan, plan->entry_iterations))
        return refuse(plan, loop_test, "it has too few iterations");
    if (plan->overlaps.count > MAX_OVERLAPS)
        return refuse(plan, loop_test, "too many of its arrays may overlap");
    if (4 * vector_work(plan) > 3 * lanes * scalar_work(plan) ||
        (has_long_vectors(plan) && reads_column(plan)))
        return refuse(plan, loop_test,
                      "it would be no faster; vectors gain most on neighbouring elements");
    return true;
}
