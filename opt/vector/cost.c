/* The vectoriser's cost model: whether a legal plan pays, and from how many iterations.
 *
 * Starting a vector loop takes time, so short runs stay scalar. The aim is that no run, however
 * short, takes a tenth longer than it would without vectors. Work is counted in simple
 * instructions, as in target/costs.h. */
#include "opt/vector/plan.h"
#include "opt/vector/prefix.h"
#include "target/costs.h"

enum {
    SEARCHED_AT_ONCE =
        8,              /* iterations; with fewer lanes, a group without effects has two vectors */
    PROLOGUE_SIZE = 64, /* quadruples in one round of a search's prologue */
    CHEAP_RESTART = 2,  /* iterations, where the vector loop is not expected to stop */
    RESTARTS_IN_A_RUN = 5, /* a run must be worth so many for the loops to alternate */
    OVERLAP_TEST_WORK = 3,
    ORDERED_WORK = 6,  /* that could be done while one addition of reals waits for another */
    DIVIDER_WORK = 12, /* and while a real quotient or root keeps the divider busy */
    ROUND_WORK = 4,    /* of guessing a carry, beside its last operator */
    MODULAR_WORK = 4,
    PREFIX_WORK = 14,   /* in a vector loop, beyond that of its operators */
    RECURRENCE_WAIT = 8 /* the work that a scalar loop could do while it waits for a long one */
};

/* ---- Trip-count thresholds ---- */

static bool has_recurrence(const VectorPlan *plan, RecurrenceKind kind)
{
    return count_recurrences(plan, kind) > 0;
}

bool has_no_effects(const VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++)
        if (plan->references.items[i]->is_stored)
            return false;
    return count_recurrences(plan, INDUCTION_VARIABLE) +
               count_recurrences(plan, CONDITIONAL_UPDATE) ==
           plan->recurrences.count;
}

/* The loop is known to repeat fewer times than that. */
static bool is_shorter_than(const VectorPlan *plan, int iterations)
{
    ExitTest test;
    int64_t count;
    return find_exit_test(&plan->work->inductions, &test) && constant_repeat_count(&test, &count) &&
           count < iterations;
}

/* After a search's exit or a failed check the loop is over. After any other stop it may go on,
 * though a number too large for trial division in vectors will stay so. */
Skeleton skeleton_of(const VectorPlan *plan)
{
    for (int i = 0; i < plan->early_exits.count; i++)
        if (loop_contains(plan->loop, plan->early_exits.items[i]->to))
            return SKELETON_ALTERNATING;
    if ((has_recurrence(plan, CONDITIONAL_UPDATE) && plan->can_exit_early) ||
        (plan->divisions.count > 0 && !(plan->is_search && is_trial_division(plan))) ||
        plan->has_zero_hazard || has_changing_overlap(plan) || has_recurrence(plan, CARRY) ||
        plan->silent_stores.count > 0)
        return SKELETON_ALTERNATING;
    return plan->is_search ? SKELETON_SEARCH : SKELETON_COUNTED;
}

/* The tests before the loop take as long as a few iterations. So does the wait of a vector load for
 * recent scalar stores, and so does combining the lanes of a sum. A loop of long vectors pays for
 * all that a second time, and then saves only half of what is left. */
static int min_vector_trips(const VectorPlan *plan)
{
    int least =
        plan->skeleton == SKELETON_COUNTED ? plan_threshold(plan, PARAM_VECTOR_MIN_TRIPS) : 0;
    if (has_recurrence(plan, SUM_REDUCTION) || has_recurrence(plan, MIN_MAX_REDUCTION) ||
        has_recurrence(plan, MODULAR_SUM))
        least = 2 * plan_threshold(plan, PARAM_VECTOR_MIN_TRIPS);
    if (has_long_vectors(plan))
        return 2 * least + MAX(plan_threshold(plan, PARAM_VECTOR_LONG_TRIPS), 2 * group_size(plan));
    return MAX(least, group_size(plan));
}

/* A global array starts a cache line. */
static bool starts_aligned(const VectorPlan *plan, const MemoryReference *reference)
{
    const Linear *first = &form_of(plan, reference->address)->first;
    return reference->stride == STRIDE_UP && first->base && first->base->kind == VALUE_ADDRESS &&
           first->base->object->kind == OBJECT_GLOBAL && first->term_count == 0 &&
           first->constant % LONG_VECTOR == 0;
}

/* Stores suffer most from lying across cache lines. Bytes would take too many scalar iterations. */
static const MemoryReference *reference_to_align(const VectorPlan *plan)
{
    if (is_shorter_than(plan, plan_threshold(plan, PARAM_VECTOR_ALIGN_TRIPS)))
        return NULL;
    for (int i = 0; i < plan->references.count; i++) {
        const MemoryReference *reference = plan->references.items[i];
        if (reference->is_stored && type_size(reference->type) > 1)
            return starts_aligned(plan, reference) ? NULL : reference;
    }
    return NULL;
}

/* A search that stores, as insertion sort does, will wait for the stores of its last run. */
static void set_search_thresholds(VectorPlan *plan)
{
    plan->prologue_unroll = MIN(MAX(PROLOGUE_SIZE / loop_size(plan->loop), 1),
                                plan_threshold(plan, PARAM_VECTOR_PROLOGUE_UNROLL));
    plan->prologue_length = plan->prologue_unroll * (has_no_effects(plan) ? 4 : 2);
    /* A few divisions take as long as starting the vector loop does. */
    if (is_trial_division(plan))
        plan->prologue_length = plan->prologue_unroll;
    plan->min_trips +=
        plan->prologue_length +
        (has_no_effects(plan) ? 0 : 2 * plan_threshold(plan, PARAM_VECTOR_MIN_TRIPS));
}

/* An early exit is a mispredicted branch. A scalar loop over bytes, or one that has a select in
 * place of that branch, runs more iterations in that time. */
static void set_alternation_thresholds(VectorPlan *plan)
{
    bool divides = plan->divisions.count > 0 || has_recurrence(plan, CARRY);
    bool scalar_is_fast = has_byte_lanes(plan) || (plan->loop->block_count <= 2 && !divides);
    if (plan->has_rare_path || divides)
        plan->restart_cost =
            (scalar_is_fast ? 2 : 1) * plan_threshold(plan, PARAM_VECTOR_RESTART_COST);
    else
        plan->restart_cost = CHEAP_RESTART;
    plan->min_trips +=
        MAX(RESTARTS_IN_A_RUN * plan->restart_cost, plan_threshold(plan, PARAM_VECTOR_LONG_TRIPS));
}

void choose_skeleton(VectorPlan *plan)
{
    int lanes = lane_count(plan->attempt.lanes);
    plan->parts = has_no_effects(plan) && lanes < SEARCHED_AT_ONCE ? 2 : 1;
    plan->skeleton = skeleton_of(plan);
    plan->min_trips = plan->min_vector_trips = min_vector_trips(plan);
    if (plan->skeleton == SKELETON_COUNTED)
        plan->aligned = reference_to_align(plan);
    else if (plan->skeleton == SKELETON_SEARCH)
        set_search_thresholds(plan);
    else
        set_alternation_thresholds(plan);
}

/* ---- Work ---- */

static int reference_work(const VectorPlan *plan, const MemoryReference *reference)
{
    int work = 1;
    if (reference->stride == STRIDE_OTHER)
        work = GATHERED_LANE_WORK * lane_count(plan->attempt.lanes);
    else if (reference->stride == (plan->is_downward ? STRIDE_UP : STRIDE_DOWN))
        work++;
    if (!reference->is_stored)
        return reference->is_read ? work : 0;
    if (type_size(reference->type) < lane_size(plan->attempt.lanes))
        work += 3;
    if (reference->is_always_stored)
        return work + reference->is_read;
    return work + (reference->is_safe_in_all_lanes ? 2 : MASKED_STORE_WORK);
}

static int vector_work(const VectorPlan *plan)
{
    int work = LOOP_WORK + 2 * plan->can_exit_early +
               PREFIX_WORK * has_recurrence(plan, PREFIX_RECURRENCE);
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        work += MODULAR_WORK * (recurrence->kind == MODULAR_SUM);
        if (recurrence->kind == CARRY)
            work += recurrence->rounds *
                    (ROUND_WORK + quad_vector_work(next_value(plan->loop, recurrence->phi)->def));
        if (recurrence->kind == REAL_COUNTER)
            work += GATHERED_LANE_WORK * lane_count(plan->attempt.lanes);
        if (recurrence->kind == ORDERED_SUM)
            work += ORDERED_WORK * lane_count(plan->attempt.lanes);
    }
    for (int i = 0; i < plan->widened.count; i++)
        if (plan->widened.items[i]->op != OP_LOAD)
            work += quad_vector_work(plan->widened.items[i]);
    for (int i = 0; i < plan->references.count; i++)
        work += reference_work(plan, plan->references.items[i]);
    for (int i = 0; i < plan->overlaps.count; i++)
        work += plan->overlaps.items[i].changes ? OVERLAP_TEST_WORK : 0;
    return work;
}

static int scalar_work(const VectorPlan *plan)
{
    int work = 1;
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Recurrence *recurrence = &plan->recurrences.items[i];
        const Prefix *prefix = recurrence->prefix;
        if (prefix ? prefix->adds && !prefix->resets
                   : recurrence->kind == CARRY || recurrence->kind == MODULAR_SUM)
            work = 1 + RECURRENCE_WAIT;
    }
    for (int i = 0; i < plan->widened.count; i++) {
        const Quad *quad = plan->widened.items[i];
        if (quad->op == OP_BRANCH)
            work += plan->has_rare_path && !has_recurrence(plan, PREFIX_RECURRENCE)
                        ? 1
                        : DATA_BRANCH_WORK;
        else if (quad->op == OP_DIVIDE || quad->op == OP_SQRT)
            work += DIVIDER_WORK;
        else
            work += quad_work(quad);
    }
    for (int i = 0; i < plan->references.count; i++)
        work += plan->references.items[i]->is_stored;
    return work;
}

/* The lanes of a column are loaded one by one, so more of them gain nothing. */
static bool reads_column(const VectorPlan *plan)
{
    for (int i = 0; i < plan->references.count; i++)
        if (plan->references.items[i]->is_read && plan->references.items[i]->stride == STRIDE_OTHER)
            return true;
    return false;
}

/* AVX2 makes a minimum of integers from two instructions, as scalar code does. A running minimum
 * with nothing to add then takes longer in its log n steps than one by one. */
static bool needs_long_minimum(const VectorPlan *plan)
{
    for (int i = 0; i < plan->recurrences.count; i++) {
        const Prefix *prefix = plan->recurrences.items[i].prefix;
        if (prefix && !prefix->adds)
            return !has_long_vectors(plan);
    }
    return false;
}

bool plan_pays(VectorPlan *plan)
{
    const Quad *loop_test = plan->loop->header->last;
    int lanes = lane_count(plan->attempt.lanes);
    if (has_no_effects(plan) && !plan->has_rare_path)
        return refuse(plan, loop_test, "it only counts");
    if (is_shorter_than(plan, plan->min_trips))
        return refuse(plan, loop_test, "it has too few iterations");
    if (plan->overlaps.count > plan_threshold(plan, PARAM_VECTOR_MAX_OVERLAP_TESTS))
        return refuse(plan, loop_test, "too many of its arrays may overlap");
    plan->is_too_slow = needs_long_minimum(plan) ||
                        100 * vector_work(plan) >
                            plan_threshold(plan, PARAM_VECTOR_MAX_WORK) * lanes * scalar_work(plan);
    if (plan->is_too_slow || (has_long_vectors(plan) && reads_column(plan)))
        return refuse(plan, loop_test,
                      has_recurrence(plan, ORDERED_SUM)
                          ? "a sum of reals must be added in order; -Ofast would allow it"
                          : "it would be no faster; vectors gain most on neighbouring elements");
    return true;
}
