/* Copying a nest's path once for each lane, with one inner loop for all. */
#include "opt/loop/nest.h"

/* All lanes pass a check if the first does and the value is shared; and an index that moves by one
 * is in range if it is in the first lane and in the last. */
static bool other_lanes_check(Nest *nest, const Clone *lane, const Quad *check)
{
    int64_t step, length_step = 0;
    if (lane == nest->lanes || !lane_step(nest, arg(check, 0), &step) ||
        (check->arg_count > 1 && !lane_step(nest, arg(check, 1), &length_step)) || length_step != 0)
        return false;
    bool is_between =
        part_of(nest, check->block) == PART_INNER && lane != nest->lanes + nest->lane_count - 1;
    return step == 0 || (is_between && check->op == OP_CHECK_BOUNDS && (step == 1 || step == -1));
}

static void expect_to_pass(Nest *nest, const Clone *lane, const Quad *check)
{
    Value *x = cloned_value(lane, arg(check, 0));
    Value *zero = constant_zero(nest->work->context->program, x->type);
    bool is_index = check->op == OP_CHECK_BOUNDS;
    strip_mine_expect(&nest->strip, (Condition){is_index ? REL_GE : REL_NE, x, zero}, true);
    if (is_index)
        strip_mine_expect(&nest->strip, (Condition){REL_LT, x, cloned_value(lane, arg(check, 1))},
                          true);
}

static void expect_check(Nest *nest, const Clone *lane, const Quad *check)
{
    if (!other_lanes_check(nest, lane, check))
        expect_to_pass(nest, lane, check);
}

/* Copies the block that `edge` leads to, but for its terminator and a header's phis. */
static void copy_block(Nest *nest, Clone *lane, const Edge *edge)
{
    const Block *block = edge->to;
    bool is_header = block == nest->outer->header || block == nest->inner->header;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next) {
        if (becomes_branch(nest, quad))
            expect_check(nest, lane, quad);
        else if (quad->op != OP_PHI)
            clone_quad(lane, quad, loop_preheader(nest->outer)->last);
        else if (!is_header)
            clone_replace(lane, quad->result, cloned_value(lane, arg(quad, edge->index)));
    }
}

static void copy_part(Nest *nest, Clone *lane, NestPart part)
{
    for (int i = 0; i < nest->path[part].count; i++) {
        const Edge *edge = nest->path[part].items[i];
        copy_block(nest, lane, edge);
        if (!leaves_path(nest, edge->to))
            continue;
        const Quad *branch = edge->to->last;
        Condition condition = {branch->relation, cloned_value(lane, arg(branch, 0)),
                               cloned_value(lane, arg(branch, 1))};
        strip_mine_expect(&nest->strip, condition,
                          next_edge(nest, edge->to) == edge->to->succs.items[0]);
    }
}

/* The lane starts from what the original loop would start from now. */
static void read_outer_phis(const Nest *nest, Clone *lane)
{
    for (const Quad *phi = nest->outer->header->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(lane, phi->result, entry_value(nest->outer, phi));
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

/* A value in the tail, which is not copied yet. It is computed from counters and invariants. */
static Value *value_ahead(Nest *nest, Clone *lane, Value *value)
{
    if (is_invariant(nest->outer, value) || cloned_value(lane, value) != value)
        return cloned_value(lane, value);
    for (int i = 0; i < value->def->arg_count; i++)
        value_ahead(nest, lane, arg(value->def, i));
    return clone_quad(lane, value->def, loop_preheader(nest->outer)->last)->result;
}

static void expect_late_checks(Nest *nest, Clone *lane)
{
    for (int i = 0; i < nest->late_checks.count; i++) {
        const Quad *check = nest->late_checks.items[i];
        value_ahead(nest, lane, arg(check, 0));
        value_ahead(nest, lane, arg(check, 1));
        expect_to_pass(nest, lane, check);
    }
}

static void copy_tail(Nest *nest, Clone *lane)
{
    const Edge *start = nest->inner_test.exit, *back = loop_back_edge(nest->outer);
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

/* ---- Hazards ---- */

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

/* Whether all four corners of what is loaded lie below what is stored, or all above it. */
static void expect_apart(Nest *nest, Hazard hazard)
{
    Builder builder = builder_at_end(loop_preheader(nest->outer));
    Program *program = builder_program(&builder);
    const Affine *loaded = affine_of(&nest->inner_inductions, arg(hazard.load, 0));
    int last = nest->lane_count - 1;
    Value *stored[] = {value_ahead(nest, &nest->lanes[0], arg(hazard.store, 0)),
                       value_ahead(nest, &nest->lanes[last], arg(hazard.store, 0))};
    Value *iterations[] = {constant_integer(program, 0), inner_repeat_count(nest, &builder)};
    Value *below = constant_boolean(program, true), *above = below;
    for (int corner = 0; corner < 4; corner++) {
        Value *address =
            emit_in_lane(&builder, &nest->lanes[corner / 2 * last], loaded, iterations[corner % 2]);
        for (int end = 0; end < 2; end++) {
            Value *distance = emit_binary(&builder, OP_DISTANCE, address, stored[end]);
            Value *is_below = emit_compare(&builder, REL_LE, distance,
                                           constant_integer(program, -hazard.load->size));
            Value *is_above = emit_compare(&builder, REL_GE, distance,
                                           constant_integer(program, hazard.store->size));
            below = emit_binary(&builder, OP_AND, below, is_below);
            above = emit_binary(&builder, OP_AND, above, is_above);
        }
    }
    Value *apart = emit_binary(&builder, OP_OR, below, above);
    strip_mine_expect(&nest->strip, (Condition){REL_NE, apart, constant_boolean(program, false)},
                      true);
}

/* ---- The whole ---- */

/* Where the inner loop has checks it has no stores, and the last lane makes its own second. */
static void copy_inner_parts(Nest *nest)
{
    int last = nest->lane_count - 1, second = nest->may_leave[PART_INNER] ? last : 1;
    copy_part(nest, &nest->lanes[0], PART_INNER);
    copy_part(nest, &nest->lanes[second], PART_INNER);
    for (int i = 1; i <= last; i++)
        if (i != second)
            copy_part(nest, &nest->lanes[i], PART_INNER);
}

Block *jam_begin(Nest *nest)
{
    const PassContext *context = nest->work->context;
    strip_mine_begin(&nest->strip);
    for (int i = 0; i < nest->lane_count; i++) {
        nest->lanes[i] = (Clone){.arena = context->arena, .function = context->function};
        strip_mine_advance(&nest->strip, i);
        read_outer_phis(nest, &nest->lanes[i]);
        copy_part(nest, &nest->lanes[i], PART_HEAD);
        expect_late_checks(nest, &nest->lanes[i]);
    }
    for (int i = 0; i < nest->hazards.count; i++)
        expect_apart(nest, nest->hazards.items[i]);

    Block *body = edge_split(loop_entry_edge(nest->outer));
    copy_inner_phis(nest, body);
    copy_inner_parts(nest);
    close_inner_loop(nest, body);
    return body;
}

void jam_end(Nest *nest)
{
    for (Clone *lane = nest->lanes; lane < nest->lanes + nest->lane_count; lane++) {
        strip_mine_advance(&nest->strip, (int)(lane - nest->lanes));
        read_outer_phis(nest, lane);
        copy_tail(nest, lane);
        loop_start_after(nest->outer, lane);
    }
    strip_mine_end(&nest->strip);
}
