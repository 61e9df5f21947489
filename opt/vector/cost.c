/* Whether a legal plan is worth carrying out. Work is counted in simple instructions. */
#include "opt/vector/plan.h"
#include "target/costs.h"

enum {
    OVERLAP_TEST = 3,
    MAX_OVERLAPS = 12
};

static int cell_work(const Plan *plan, const Cell *cell)
{
    int work = 1;
    if (cell->walk == WALK_STRIDED)
        work = GATHERED_LANE_WORK * lane_count(plan->attempt.lanes);
    else if (cell->walk == (plan->is_downward ? WALK_UP : WALK_DOWN))
        work++;
    if (!cell->is_stored)
        return cell->is_read ? work : 0;
    if (type_size(cell->type) < lane_size(plan->attempt.lanes))
        work += 3;
    if (cell->is_always_stored)
        return work + cell->is_read;
    return work + (cell->exists ? 2 : MASKED_STORE_WORK);
}

static int vector_work(const Plan *plan)
{
    int work = LOOP_WORK + 2 * plan->can_escape;
    for (int i = 0; i < plan->widened.count; i++)
        if (plan->widened.items[i]->op != OP_LOAD)
            work += quad_vector_work(plan->widened.items[i]);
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
            work += plan->has_rare_path ? 1 : DATA_BRANCH_WORK;
        else
            work += quad_work(quad);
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
