/* The run-time tests of a jammed nest, as code. Each leaves the group to the original nest if it
 * fails. */
#include "opt/loop/nest.h"

static Value *number(const Nest *nest, int64_t integer)
{
    return constant_integer(nest->work->context->program, integer);
}

static void expect(Nest *nest, Value *x, Relation relation, Value *y)
{
    strip_mine_expect(&nest->strip, (Condition){relation, x, y}, true);
}

/* ---- A lane's values, ahead of time ---- */

/* The lane's copy of a value that may belong to the tail, which is not copied yet. Such a value is
 * computed from counters, invariants and memory that the nest does not change. */
static Value *value_ahead(Nest *nest, const Clone *lane, Value *value)
{
    if (is_invariant(nest->outer, value) || cloned_value(lane, value) != value)
        return cloned_value(lane, value);
    const Quad *def = value->def;
    const Quad *earlier = def->op == OP_LOAD ? same_load_in_head(nest, def) : NULL;
    if (earlier)
        return cloned_value(lane, earlier->result);
    Quad *copy = quad_new_like(def->block->function, def, input_count(def));
    for (int i = 0; i < copy->arg_count; i++)
        quad_set_arg(copy, i, value_ahead(nest, lane, arg(def, i)));
    Builder builder = nest_builder(nest);
    return emit(&builder, copy)->result;
}

static Linear linear_in_lane(const Clone *lane, Linear form)
{
    form.base = form.base ? cloned_value(lane, form.base) : NULL;
    for (int i = 0; i < form.term_count; i++) {
        LinearTerm *term = &form.terms[i];
        term->value = cloned_value(lane, term->value);
        term->times = term->times ? cloned_value(lane, term->times) : NULL;
    }
    return form;
}

static Value *emit_in_lane(Nest *nest, const Clone *lane, Linear form)
{
    Builder builder = nest_builder(nest);
    form = linear_in_lane(lane, form);
    return emit_linear(&builder, &form);
}

/* What an induction variable of the inner loop is in one of its iterations. */
static Value *value_at(Nest *nest, const Clone *lane, Value *value, Value *iteration)
{
    const Affine *form = affine_of(&nest->inner_inductions, value);
    Affine own = {linear_in_lane(lane, form->first), linear_in_lane(lane, form->step)};
    Builder builder = nest_builder(nest);
    return emit_affine_at(&builder, &own, iteration);
}

/* Products of two such numbers, and sums of a few products, do not wrap around. */
static void expect_small(Nest *nest, Value *value)
{
    expect(nest, value, REL_GE, number(nest, -(1 << 30)));
    expect(nest, value, REL_LE, number(nest, 1 << 30));
}

/* The number of the common loop's last iteration. */
static Value *last_iteration(Nest *nest)
{
    const Clone *lane = &nest->lanes[nest->shortest_lane];
    ExitTest test = nest->inner_test;
    test.counter.first = linear_in_lane(lane, test.counter.first);
    test.limit = linear_in_lane(lane, test.limit);
    Builder builder = nest_builder(nest);
    Guard guard = {.arena = nest->work->context->arena};
    Value *count = emit_repeat_count(&builder, &test, &guard);
    for (int i = 0; i < guard.conditions.count; i++)
        strip_mine_expect(&nest->strip, guard.conditions.items[i], true);
    expect_small(nest, count);
    return count;
}

/* ---- Checks ---- */

/* The first lane speaks for all if they test the same values. And an index that moves by one from
 * lane to lane is in range if it is in the first lane and in the last, which the body runs second.
 */
static bool other_lanes_test(Nest *nest, const Clone *lane, LaneTest test)
{
    int64_t step;
    if (lane == nest->lanes || !lane_step(nest, test.value, &step) ||
        (test.length && !is_same_in_all_lanes(nest, test.length)))
        return false;
    bool is_of_body =
        test.spans_body || (test.before && part_of(nest, test.before->block) == PART_BODY);
    bool is_between = is_of_body && lane != nest->lanes + nest->lane_count - 1;
    return step == 0 || (is_between && test.length && magnitude(step) == 1);
}

static void expect_index(Nest *nest, const Clone *lane, Value *index, Value *length)
{
    expect(nest, index, REL_GE, number(nest, 0));
    expect(nest, index, REL_LT, value_ahead(nest, lane, length));
}

void emit_lane_tests(Nest *nest, const Clone *lane, const Quad *before)
{
    for (int i = 0; i < nest->tests.count; i++) {
        LaneTest test = nest->tests.items[i];
        if (test.before != before || test.spans_body || other_lanes_test(nest, lane, test))
            continue;
        Value *x = value_ahead(nest, lane, test.value);
        if (test.length)
            expect_index(nest, lane, x, test.length);
        else
            expect(nest, x, REL_NE, constant_zero(nest->work->context->program, x->type));
    }
}

static void expect_span(Nest *nest, const Clone *lane, LaneTest test, Value *last)
{
    const Affine *form = affine_of(&nest->inner_inductions, test.value);
    expect_small(nest, emit_in_lane(nest, lane, form->step));
    expect_index(nest, lane, emit_in_lane(nest, lane, form->first), test.length);
    expect_index(nest, lane, value_at(nest, lane, test.value, last), test.length);
}

/* The lanes' counters and limits are less than 2^37 apart. So if the first lane's are not near the
 * ends of the integers, no lane's are, and their loops are as long as their differences say. */
static void expect_ordered_lengths(Nest *nest)
{
    Linear ends[] = {nest->inner_test.counter.first, nest->inner_test.limit};
    for (int i = 0; i < COUNT_OF(ends); i++)
        expect_small(nest, emit_in_lane(nest, nest->lanes, ends[i]));
}

void emit_spanning_tests(Nest *nest, int lane_count)
{
    if (!nest->lanes_count_alike)
        expect_ordered_lengths(nest);
    Value *last = NULL;
    for (int i = 0; i < nest->tests.count; i++) {
        LaneTest test = nest->tests.items[i];
        if (test.spans_body && !last)
            last = last_iteration(nest);
        for (int lane = 0; test.spans_body && lane < lane_count; lane++)
            if (!other_lanes_test(nest, &nest->lanes[lane], test))
                expect_span(nest, &nest->lanes[lane], test, last);
    }
}

/* ---- Overlaps ---- */

/* The addresses that enclose all those of an access. */
typedef struct {
    Value *addresses[4];
    int count;
} Corners;

static void add_corners(Nest *nest, Corners *corners, const Quad *access, int index, Value *last)
{
    const Clone *lane = &nest->lanes[index];
    Value *address = arg(access, 0);
    if (part_of(nest, access->block) == PART_BODY && !affine_of(&nest->inner_inductions, address)) {
        corners->addresses[corners->count++] = cloned_value(lane, address);
        return;
    }
    corners->addresses[corners->count++] = part_of(nest, access->block) == PART_BODY
                                               ? value_at(nest, lane, address, number(nest, 0))
                                               : value_ahead(nest, lane, address);
    if (part_of_access(nest, access) == PART_BODY)
        corners->addresses[corners->count++] = value_at(nest, lane, address, last);
}

static Corners corners_of(Nest *nest, const Quad *access, int from, int to, Value *last)
{
    Corners corners = {0};
    add_corners(nest, &corners, access, from, last);
    if (to != from && !is_same_in_all_lanes(nest, arg(access, 0)))
        add_corners(nest, &corners, access, to, last);
    return corners;
}

/* The least or the greatest of the corners' distances from `origin`. */
static Value *extreme(Nest *nest, const Corners *corners, Relation relation, Value *origin)
{
    Builder builder = nest_builder(nest);
    Value *best = emit_binary(&builder, OP_DISTANCE, corners->addresses[0], origin);
    for (int i = 1; i < corners->count; i++) {
        Value *distance = emit_binary(&builder, OP_DISTANCE, corners->addresses[i], origin);
        best =
            emit_select(&builder, distance, best, emit_compare(&builder, relation, distance, best));
    }
    return best;
}

/* The early access lies wholly below the late one or wholly above it: in the whole group, or in
 * each lane by itself. */
static void expect_apart(Nest *nest, LaneOverlap overlap, Value *last)
{
    int count = nest->lane_count, at_once = overlap.kind == APART_BY_LANES ? 1 : count;
    Corners late = corners_of(nest, overlap.late, 0, count - 1, last);
    Value *origin = late.addresses[0];
    Builder builder = nest_builder(nest);
    Value *floor = emit_moved(&builder, extreme(nest, &late, REL_LT, origin), -overlap.early->size);
    Value *roof = emit_moved(&builder, extreme(nest, &late, REL_GT, origin), overlap.late->size);
    for (int lane = 0; lane < count; lane += at_once) {
        Corners early = corners_of(nest, overlap.early, lane, lane + at_once - 1, last);
        builder = nest_builder(nest);
        Value *below = emit_compare(&builder, REL_LE, extreme(nest, &early, REL_GT, origin), floor);
        Value *above = emit_compare(&builder, REL_GE, extreme(nest, &early, REL_LT, origin), roof);
        expect(nest, emit_binary(&builder, OP_OR, below, above), REL_NE,
               constant_boolean(builder_program(&builder), false));
    }
}

/* One step of the inner loop goes further than the group is wide. */
static void expect_narrow_group(Nest *nest, LaneOverlap overlap)
{
    const Quad *accesses[] = {overlap.late, overlap.early};
    Corners row = {0};
    for (int i = 0; i < (overlap.kind == APART_BY_ROWS ? 4 : 2); i++)
        row.addresses[row.count++] = value_at(nest, &nest->lanes[i % 2 * (nest->lane_count - 1)],
                                              arg(accesses[i / 2], 0), number(nest, 0));
    const Affine *form = affine_of(&nest->inner_inductions, arg(overlap.late, 0));
    Value *step = emit_in_lane(nest, nest->lanes, form->step);
    Value *least = extreme(nest, &row, REL_LT, row.addresses[0]);
    Value *most = extreme(nest, &row, REL_GT, row.addresses[0]);
    Builder builder = nest_builder(nest);
    Value *width = emit_moved(&builder, emit_binary(&builder, OP_SUB, most, least),
                              MAX(overlap.late->size, overlap.early->size));
    expect(nest, emit_unary(&builder, OP_ABS, step), REL_GE, width);
}

void emit_overlap_tests(Nest *nest, NestPart part)
{
    Value *last = part == PART_HEAD && nest->overlaps.count > 0 ? last_iteration(nest) : NULL;
    for (int i = 0; i < nest->overlaps.count; i++) {
        LaneOverlap overlap = nest->overlaps.items[i];
        if ((overlap.kind == APART_IN_BODY) != (part == PART_BODY))
            continue;
        if (overlap.kind == APART_BY_ROWS || overlap.kind == APART_BY_COLUMNS)
            expect_narrow_group(nest, overlap);
        else
            expect_apart(nest, overlap, last);
    }
}
