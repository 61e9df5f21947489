/* Loop interchange.
 *
 *     for j: for i: a[i][j] := a[i][j] + b[i][j]   =>   for i: for j: a[i][j] := a[i][j] + b[i][j]
 *
 * The inner loop then runs along a row, so it uses whole cache lines and can be vectorised.
 *
 * This is jamming with as many lanes as the outer loop has iterations, and a loop over the lanes in
 * place of their copies. So opt/loop/nest.h proves it legal: no dependence has the direction
 * (<, >). Beyond that the nest must be *perfect*: its head stores nothing, its tail does nothing,
 * and only counters go from one iteration to the next.
 *
 * A first loop over the lanes makes all of their tests. If one fails, the original nest runs. That
 * also does the last outer iteration in any case. */
#include "opt/loop/nest.h"
#include "opt/passes.h"

/* A longer outer loop is cut into strips, which keeps the run-time tests free of overflow. */
enum {
    WIDEST_STRIP = 1 << 12
};

/* ---- Whether to ---- */

static bool has_only_counters(Nest *nest)
{
    for (const Quad *phi = nest->outer->header->first; phi->op == OP_PHI; phi = phi->next)
        if (!affine_of(&nest->work->inductions, phi->result))
            return false;
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        if (!is_shared(nest, phi->result))
            return false;
    return true;
}

static bool is_perfect(Nest *nest)
{
    for (int i = 0; i < nest->tail.count; i++)
        for (const Quad *quad = nest->tail.items[i]->first; quad; quad = quad->next)
            if (op_is(quad->op, OP_READS | OP_WRITES | OP_CALLS) || quad_is_open_check(quad))
                return false;
    return nest->stores[PART_BODY] && !nest->stores[PART_HEAD] && has_only_counters(nest) &&
           magnitude(constant_step(&nest->strip.test.counter)) == 1;
}

/* Afterwards each access stays at one element, or runs along a row. That is also what lets the
 * first and the last lane stand for all in the overlap tests, since the others have no code of
 * their own. */
static bool lanes_are_neighbours(Nest *nest)
{
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *access = nest->accesses.items[i];
        int64_t step;
        if (!affine_of(&nest->inner_inductions, arg(access, 0)) ||
            !lane_step(nest, arg(access, 0), &step) || magnitude(step) > (uint64_t)access->size)
            return false;
    }
    return true;
}

/* It pays if each store now walks down a column. */
static bool pays_off(Nest *nest)
{
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *access = nest->accesses.items[i];
        const Linear *step = &affine_of(&nest->inner_inductions, arg(access, 0))->step;
        bool is_along_row =
            linear_is_constant(step) && magnitude(step->constant) <= (uint64_t)access->size;
        if (access->op == OP_STORE && (is_along_row || is_same_in_all_lanes(nest, arg(access, 0))))
            return false;
    }
    return true;
}

/* ---- Doing it ---- */

/* Starts a loop that counts from 0, and returns its counter. */
static Quad *open_counted_loop(Nest *nest)
{
    Quad *counter = phi_new(jam_open_loop(nest), NULL, TYPE_INTEGER);
    quad_set_arg(counter, 0, constant_integer(nest->work->context->program, 0));
    return counter;
}

static void close_counted_loop(Nest *nest, Quad *counter, Value *count)
{
    Builder builder = nest_builder(nest);
    Value *next = emit_moved(&builder, counter->result, 1);
    jam_close_loop(nest, counter->block, (Condition){REL_LT, next, count});
    quad_set_arg(counter, 1, next);
}

static void test_all_lanes(Nest *nest, Value *width)
{
    Quad *lane = open_counted_loop(nest);
    lane->block->is_brief = lane->block->is_vectorized = true;
    jam_head(nest, nest->lanes, lane->result, true);
    emit_spanning_tests(nest, 1);
    close_counted_loop(nest, lane, width);

    Builder builder = nest_builder(nest);
    Value *last = emit_moved(&builder, width, -1);
    jam_head(nest, nest->lanes, constant_integer(nest->work->context->program, 0), false);
    jam_head(nest, &nest->lanes[nest->lane_count - 1], last, false);
    emit_overlap_tests(nest, PART_HEAD);
}

/* The first lane's head has the values with which all lanes start their inner loops. */
static void emit_swapped_loops(Nest *nest, Value *width)
{
    const Loop *inner = nest->inner;
    Clone *first = nest->lanes, *each = first + 1;
    Block *header = jam_open_loop(nest);
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        Quad *copy = phi_new(header, phi->result->name, phi->result->type);
        quad_set_arg(copy, 0, cloned_value(first, entry_value(inner, phi)));
        clone_replace(first, phi->result, copy->result);
    }
    Quad *lane = open_counted_loop(nest);
    jam_head(nest, each, lane->result, false);
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(each, phi->result, cloned_value(first, phi->result));
    jam_body(nest, each);
    close_counted_loop(nest, lane, width);

    jam_close_loop(nest, header, lane_stays(nest, each));
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(cloned_value(first, phi->result)->def, 1,
                     cloned_value(each, next_value(inner, phi)));
}

static void advance_counters(Nest *nest, Value *width)
{
    Builder builder = nest_builder(nest);
    Value **start = nest->strip.top.values;
    for (Quad *phi = nest->outer->header->first; phi->op == OP_PHI; phi = phi->next) {
        const Linear *step = &affine_of(&nest->work->inductions, phi->result)->step;
        quad_set_arg(phi, loop_entry_edge(nest->outer)->index,
                     emit_advanced(&builder, *start++, step, width));
    }
}

static bool interchange(LoopWork *work)
{
    PassContext *context = work->context;
    Nest nest;
    if (!nest_find(&nest, work, threshold(context, PARAM_INTERCHANGE_MIN_TRIPS),
                   threshold(context, PARAM_JAM_MAX_NEST_SIZE)) ||
        !is_perfect(&nest) || !lanes_are_neighbours(&nest) || !pays_off(&nest))
        return false;
    nest.repeats_head = true;
    const char *obstacle = nest_obstacle(&nest);
    if (obstacle)
        note_missed(context, nest.strip.test.branch, "not interchanged: %s", obstacle);
    if (obstacle || !afford_growth(work, 3 * nest.size) ||
        !may_change(context, nest.strip.test.branch,
                    "made this loop the inner one, so that it runs along a row"))
        return false;
    strip_mine_begin(&nest.strip);
    Value *width = strip_mine_room(&nest.strip, WIDEST_STRIP);
    test_all_lanes(&nest, width);
    emit_swapped_loops(&nest, width);
    advance_counters(&nest, width);
    strip_mine_close(&nest.strip);
    nest.outer->header->is_cold = true;
    return true;
}

void pass_interchange_loops(PassContext *context)
{
    rewrite_loops(context, interchange, 1);
}
