/* Jamming: a copy of the nest's head, body and tail for each lane, with one inner loop for all.
 * The copies grow at the end of the original's preheader, inside a strip-mined loop. */
#include "opt/loop/nest.h"

/* ---- Run-time tests ---- */

static Builder builder_of(const Nest *nest)
{
    return builder_at_end(loop_preheader(nest->outer));
}

/* The lane's copy of a value that may belong to the tail, which is not copied yet. Such a value is
 * computed from counters and invariants. */
static Value *value_ahead(Nest *nest, const Clone *lane, Value *value)
{
    if (is_invariant(nest->outer, value) || cloned_value(lane, value) != value)
        return cloned_value(lane, value);
    const Quad *def = value->def;
    Quad *copy = quad_new_like(def->block->function, def, input_count(def));
    for (int i = 0; i < copy->arg_count; i++)
        quad_set_arg(copy, i, value_ahead(nest, lane, arg(def, i)));
    Builder builder = builder_of(nest);
    return emit(&builder, copy)->result;
}

/* The first lane speaks for all if they test the same values. And an index that moves by one from
 * lane to lane is in range if it is in the first lane and in the last, which the body runs second.
 */
static bool other_lanes_test(Nest *nest, const Clone *lane, LaneTest test)
{
    int64_t step;
    if (lane == nest->lanes || !lane_step(nest, test.value, &step) ||
        (test.length && !is_same_in_all_lanes(nest, test.length)))
        return false;
    bool is_between = test.before && part_of(nest, test.before->block) == PART_BODY &&
                      lane != nest->lanes + nest->lane_count - 1;
    return step == 0 || (is_between && test.length && magnitude(step) == 1);
}

static void make_tests(Nest *nest, const Clone *lane, const Quad *before)
{
    for (int i = 0; i < nest->tests.count; i++) {
        LaneTest test = nest->tests.items[i];
        if (test.before != before || other_lanes_test(nest, lane, test))
            continue;
        Value *x = value_ahead(nest, lane, test.value);
        Value *zero = constant_zero(nest->work->context->program, x->type);
        strip_mine_expect(&nest->strip, (Condition){test.length ? REL_GE : REL_NE, x, zero}, true);
        if (test.length)
            strip_mine_expect(&nest->strip,
                              (Condition){REL_LT, x, value_ahead(nest, lane, test.length)}, true);
    }
}

/* ---- Heads and bodies ---- */

/* Copies the block that `edge` leads to, but for its terminator and a header's phis. A check that
 * stays as an assertion need not hold in a lane that the program would not reach. */
static void copy_block(Nest *nest, Clone *lane, const Edge *edge)
{
    const Block *block = edge->to;
    bool is_header = block == nest->outer->header || block == nest->inner->header;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next) {
        make_tests(nest, lane, quad);
        if (quad->op == OP_PHI && !is_header)
            clone_replace(lane, quad->result, cloned_value(lane, arg(quad, edge->index)));
        else if (op_is(quad->op, OP_CHECKS) ? quad->proved_by && !nest->is_speculative
                                            : quad->op != OP_PHI)
            clone_quad(lane, quad, loop_preheader(nest->outer)->last);
    }
}

static void copy_part(Nest *nest, Clone *lane, NestPart part)
{
    for (int i = 0; i < nest->path[part].count; i++) {
        const Block *block = nest->path[part].items[i]->to;
        copy_block(nest, lane, nest->path[part].items[i]);
        const Edge *stay = guarded_edge(nest, block);
        if (!stay)
            continue;
        const Quad *branch = block->last;
        Condition condition = {branch->relation, cloned_value(lane, arg(branch, 0)),
                               cloned_value(lane, arg(branch, 1))};
        strip_mine_expect(&nest->strip, condition, stay == block->succs.items[0]);
    }
}

/* A lane's head reads only counters, which it finds from where the group starts. */
static void start_lane(Nest *nest, int index)
{
    const PassContext *context = nest->work->context;
    Clone *lane = &nest->lanes[index];
    *lane = (Clone){.arena = context->arena, .function = context->function};
    Builder builder = builder_of(nest);
    Value *steps = constant_integer(context->program, index), **start = nest->strip.top.values;
    for (const Quad *phi = nest->outer->header->first; phi->op == OP_PHI;
         phi = phi->next, start++) {
        const Affine *form = affine_of(&nest->work->inductions, phi->result);
        if (form)
            clone_replace(lane, phi->result, emit_advanced(&builder, *start, &form->step, steps));
    }
}

static void copy_inner_phis(Nest *nest, Block *body)
{
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        Quad *copy = NULL;
        for (Clone *lane = nest->lanes; lane < nest->lanes + nest->lane_count; lane++) {
            if (!copy || !is_shared(nest, phi->result)) {
                copy = phi_new(body, phi->result->name, phi->result->type);
                quad_set_arg(copy, 0, cloned_value(lane, entry_value(nest->inner, phi)));
            }
            clone_replace(lane, phi->result, copy->result);
        }
    }
}

/* Makes what has been copied from `body` on repeat as the inner loop does. */
static void close_inner_loop(Nest *nest, Block *body)
{
    Block *latch = loop_preheader(nest->outer);
    Block *after = edge_split(loop_entry_edge(nest->outer));
    const Quad *test = nest->inner_test.branch;
    bool stays_if_true = nest->inner_test.stay == test->block->succs.items[0];
    block_remove_terminator(latch);
    Builder builder = {.block = latch, .pos = test->pos};
    emit_branch(&builder, stays_if_true ? test->relation : relation_negated(test->relation),
                cloned_value(nest->lanes, arg(test, 0)), cloned_value(nest->lanes, arg(test, 1)),
                body, after);
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        for (int i = nest->lane_count - 1; i >= 0; i--)
            quad_set_arg(cloned_value(&nest->lanes[i], phi->result)->def, 1,
                         cloned_value(&nest->lanes[i], next_value(nest->inner, phi)));
}

/* ---- Tails ---- */

static void copy_tail(Nest *nest, Clone *lane)
{
    const Edge *start = nest->inner_test.exit, *back = loop_back_edge(nest->outer);
    for (const Quad *phi = back->to->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(lane, phi->result, entry_value(nest->outer, phi));
    for (const Quad *phi = start->to->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(lane, phi->result, cloned_value(lane, arg(phi, start->index)));
    Edge *into_copy = loop_entry_edge(nest->outer);
    Block *preheader = edge_split(into_copy);
    clone_blocks(lane, nest->tail.items, nest->tail.count, into_copy->from);
    edge_redirect(into_copy, cloned_block(lane, start->to));
    edge_redirect(cloned_edge(lane, back), preheader);
    const Edge *stay = nest->strip.test.stay;
    if (part_of(nest, stay->from) == PART_TAIL)
        edge_make_only(cloned_edge(lane, stay));
}

/* ---- Overlap tests ---- */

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

static Value *emit_in_lane(Builder *builder, const Clone *lane, const Affine *form,
                           Value *iteration)
{
    Affine own = {linear_in_lane(lane, form->first), linear_in_lane(lane, form->step)};
    return emit_affine_at(builder, &own, iteration);
}

static Value *inner_repeat_count(Nest *nest, Builder *builder)
{
    ExitTest test = nest->inner_test;
    test.counter.first = linear_in_lane(nest->lanes, test.counter.first);
    test.limit = linear_in_lane(nest->lanes, test.limit);
    return emit_finite_repeat_count(builder, &test);
}

/* Whether all four corners of the early access lie below both ends of the late one, or all above.
 */
static void expect_apart(Nest *nest, LaneOverlap overlap)
{
    Builder builder = builder_of(nest);
    Program *program = builder_program(&builder);
    const Affine *early = affine_of(&nest->inner_inductions, arg(overlap.early, 0));
    int last = nest->lane_count - 1;
    Value *ends[] = {value_ahead(nest, &nest->lanes[0], arg(overlap.late, 0)),
                     value_ahead(nest, &nest->lanes[last], arg(overlap.late, 0))};
    Value *iterations[] = {constant_integer(program, 0), inner_repeat_count(nest, &builder)};
    Value *below = constant_boolean(program, true), *above = below;
    for (int corner = 0; corner < 4; corner++) {
        Value *address =
            emit_in_lane(&builder, &nest->lanes[corner / 2 * last], early, iterations[corner % 2]);
        for (int end = 0; end < 2; end++) {
            Value *distance = emit_binary(&builder, OP_DISTANCE, address, ends[end]);
            Value *is_below = emit_compare(&builder, REL_LE, distance,
                                           constant_integer(program, -overlap.early->size));
            Value *is_above = emit_compare(&builder, REL_GE, distance,
                                           constant_integer(program, overlap.late->size));
            below = emit_binary(&builder, OP_AND, below, is_below);
            above = emit_binary(&builder, OP_AND, above, is_above);
        }
    }
    Value *apart = emit_binary(&builder, OP_OR, below, above);
    strip_mine_expect(&nest->strip, (Condition){REL_NE, apart, constant_boolean(program, false)},
                      true);
}

/* ---- The whole ---- */

/* A body with tests has no stores, so its lanes may run in any order: see other_lanes_test. */
static void copy_bodies(Nest *nest)
{
    int last = nest->lane_count - 1, second = nest->has_tests[PART_BODY] ? last : 1;
    copy_part(nest, &nest->lanes[0], PART_BODY);
    copy_part(nest, &nest->lanes[second], PART_BODY);
    for (int i = 1; i <= last; i++)
        if (i != second)
            copy_part(nest, &nest->lanes[i], PART_BODY);
}

Block *jam_begin(Nest *nest)
{
    strip_mine_begin(&nest->strip);
    for (int i = 0; i < nest->lane_count; i++) {
        start_lane(nest, i);
        copy_part(nest, &nest->lanes[i], PART_HEAD);
        make_tests(nest, &nest->lanes[i], NULL);
    }
    for (int i = 0; i < nest->overlaps.count; i++)
        expect_apart(nest, nest->overlaps.items[i]);

    Block *body = edge_split(loop_entry_edge(nest->outer));
    copy_inner_phis(nest, body);
    copy_bodies(nest);
    close_inner_loop(nest, body);
    return body;
}

void jam_end(Nest *nest)
{
    for (Clone *lane = nest->lanes; lane < nest->lanes + nest->lane_count; lane++) {
        strip_mine_advance(&nest->strip, (int)(lane - nest->lanes));
        copy_tail(nest, lane);
        loop_start_after(nest->outer, lane);
    }
    strip_mine_end(&nest->strip);
}
