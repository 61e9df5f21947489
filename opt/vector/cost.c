/* Whether a legal plan is worth carrying out, and how wide its groups are. Work is counted in
 * simple instructions. */
#include "opt/vector/plan.h"
#include "opt/vector/widen.h"

enum {
    LOOP_WORK = 2,    /* to step and test */
    MISPREDICTED = 2, /* what a branch on data costs scalar code, on average */
    MASKED_STORE = 8,
    OVERLAP_TEST = 3,
    MAX_OVERLAPS = 12,
    HEAD_START_SIZE = 128, /* quadruples */
    MAX_HEAD_START = 16,   /* iterations */
    SKIPPED_AT_ONCE = 8,   /* iterations, at least */
    SHORT_LOOP = 12,       /* iterations */
    ESCAPE_PRICE = 16,
    LONG_LOOP = 32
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

bool only_skips(const Plan *plan)
{
    for (int i = 0; i < plan->cells.count; i++)
        if (plan->cells.items[i]->is_stored)
            return false;
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].kind != CARRY_COUNTER &&
            plan->carried.items[i].kind != CARRY_SELDOM)
            return false;
    return true;
}

/* The tests before the loop take as long as a few iterations. So does the wait of a vector load for
 * recent scalar stores, and so does combining the lanes of a sum. A loop of long vectors pays
 * for all that a second time, and then saves only half of what is left. */
static int least_iterations(const Plan *plan)
{
    int least = plan->has_early_exit || takes_turns(plan) ? 0 : SHORT_LOOP;
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].kind == CARRY_SUM ||
            plan->carried.items[i].kind == CARRY_EXTREME)
            least = 2 * SHORT_LOOP;
    if (has_long_vectors(plan))
        return 2 * least + MAX(LONG_LOOP, 2 * group_size(plan));
    return MAX(least, group_size(plan));
}

bool takes_turns(const Plan *plan)
{
    for (int i = 0; i < plan->escapes.count; i++)
        if (loop_contains(plan->loop, plan->escapes.items[i]->to))
            return true;
    for (int i = 0; i < plan->carried.count; i++)
        if (plan->carried.items[i].kind == CARRY_SELDOM)
            return plan->can_escape || has_changing_overlap(plan);
    return plan->divisions.count > 0 || plan->fears_zero || has_changing_overlap(plan);
}

/* An escape is a mispredicted branch. If the scalar loop has no branch there, it runs many
 * iterations in that time. */
int price_of_start(const Plan *plan)
{
    if (!plan->has_rare_path && plan->divisions.count == 0)
        return 2;
    bool scalar_branches = plan->loop->block_count > 2 || plan->divisions.count > 0;
    return scalar_branches && !has_byte_lanes(plan) ? ESCAPE_PRICE : 2 * ESCAPE_PRICE;
}

int head_start(const Plan *plan)
{
    if (!plan->has_early_exit || takes_turns(plan))
        return 0;
    return MIN(MAX(HEAD_START_SIZE / loop_size(plan->loop), 1), MAX_HEAD_START);
}

/* A vain start of the vector loop is to cost no more than a tenth of the run. */
int iterations_to_start(const Plan *plan)
{
    if (takes_turns(plan))
        return plan->least_iterations + 5 * MAX(price_of_start(plan), SHORT_LOOP / 2);
    bool may_stall = plan->has_early_exit && !only_skips(plan);
    return head_start(plan) + plan->least_iterations + (may_stall ? 2 * SHORT_LOOP : 0);
}

static bool is_shorter_than(const Plan *plan, int iterations)
{
    ExitTest test;
    int64_t count;
    return find_exit_test(&plan->work->inductions, &test) && constant_repeat_count(&test, &count) &&
           count < iterations;
}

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
    if (plan->has_early_exit || takes_turns(plan) || is_shorter_than(plan, ALIGNED_LOOP))
        return NULL;
    for (int i = 0; i < plan->cells.count; i++) {
        const Cell *cell = plan->cells.items[i];
        if (cell->is_stored && type_size(cell->type) > 1)
            return starts_aligned(plan, cell) ? NULL : cell;
    }
    return NULL;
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
    plan->parts = only_skips(plan) && lanes < SKIPPED_AT_ONCE ? SKIPPED_AT_ONCE / lanes : 1;
    plan->least_iterations = least_iterations(plan);
    plan->aligned = cell_to_align(plan);
    if (only_skips(plan) && !plan->has_rare_path)
        return refuse(plan, loop_test, "it only counts");
    if (is_shorter_than(plan, iterations_to_start(plan)))
        return refuse(plan, loop_test, "it has too few iterations");
    if (plan->overlaps.count > MAX_OVERLAPS)
        return refuse(plan, loop_test, "too many of its arrays may overlap");
    if (4 * vector_work(plan) > 3 * lanes * scalar_work(plan) ||
        (has_long_vectors(plan) && reads_column(plan)))
        return refuse(plan, loop_test,
                      "it would be no faster; vectors gain most on neighbouring elements");
    return true;
}
