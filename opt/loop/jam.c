/* Jamming: a copy of the nest's head, body and tail for each lane, with one inner loop for all.
 * The copies grow at the end of the original's preheader, inside a strip-mined loop. */
#include "opt/loop/nest.h"

#include "opt/edit/loop_form.h"

/* ---- Heads and bodies ---- */

static bool is_sunk(const Nest *nest, const Quad *quad)
{
    return quad->op == OP_STORE && part_of_access(nest, quad) != part_of(nest, quad->block);
}

/* Copies the block that `edge` leads to, but for its terminator and a header's phis. A check that
 * stays as an assertion need not hold in a lane that the program would not reach. */
static void copy_block(Nest *nest, Clone *lane, const Edge *edge, bool with_tests)
{
    const Block *block = edge->to;
    bool is_header = block == nest->outer->header || block == nest->inner->header;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next) {
        if (with_tests)
            emit_lane_tests(nest, lane, quad);
        if (quad->op == OP_PHI && !is_header)
            clone_replace(lane, quad->result, cloned_value(lane, arg(quad, edge->index)));
        else if (op_is(quad->op, OP_CHECKS) ? quad->proved_by && !nest->is_speculative
                                            : quad->op != OP_PHI && !is_sunk(nest, quad))
            clone_quad(lane, quad, loop_preheader(nest->outer)->last);
    }
}

static void copy_part(Nest *nest, Clone *lane, NestPart part, bool with_tests)
{
    for (int i = 0; i < nest->path[part].count; i++) {
        const Block *block = nest->path[part].items[i]->to;
        copy_block(nest, lane, nest->path[part].items[i], with_tests);
        const Edge *stay = guarded_edge(nest, block);
        if (!stay || !with_tests)
            continue;
        const Quad *branch = block->last;
        Condition condition = {branch->relation, cloned_value(lane, arg(branch, 0)),
                               cloned_value(lane, arg(branch, 1))};
        strip_mine_expect(&nest->strip, condition, stay == block->succs.items[0]);
    }
}

/* A lane's head reads only counters, which it finds from where the group starts. */
void jam_head(Nest *nest, Clone *lane, Value *number, bool with_tests)
{
    const PassContext *context = nest->work->context;
    *lane = (Clone){.arena = context->arena, .function = context->function};
    Builder builder = nest_builder(nest);
    Value **start = nest->strip.top.values;
    for (const Quad *phi = nest->outer->header->first; phi->op == OP_PHI;
         phi = phi->next, start++) {
        const Affine *form = affine_of(&nest->work->inductions, phi->result);
        if (form)
            clone_replace(lane, phi->result, emit_advanced(&builder, *start, &form->step, number));
    }
    copy_part(nest, lane, PART_HEAD, with_tests);
    if (with_tests)
        emit_lane_tests(nest, lane, NULL);
}

void jam_body(Nest *nest, Clone *lane)
{
    copy_part(nest, lane, PART_BODY, true);
}

/* ---- The common loop ---- */

Block *jam_open_loop(Nest *nest)
{
    return edge_split(loop_entry_edge(nest->outer));
}

void jam_close_loop(Nest *nest, Block *header, Condition stays)
{
    Block *latch = loop_preheader(nest->outer);
    Block *after = edge_split(loop_entry_edge(nest->outer));
    block_remove_terminator(latch);
    Builder builder = {.block = latch, .pos = nest->inner_test.branch->pos};
    emit_branch(&builder, stays.relation, stays.x, stays.y, header, after);
}

Condition lane_stays(const Nest *nest, const Clone *lane)
{
    const Quad *test = nest->inner_test.branch;
    return (Condition){relation_along(nest->inner_test.stay), cloned_value(lane, arg(test, 0)),
                       cloned_value(lane, arg(test, 1))};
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

/* Makes what has been copied from `body` on repeat as the shortest inner loop does. */
static void close_inner_loop(Nest *nest, Block *body)
{
    jam_close_loop(nest, body, lane_stays(nest, &nest->lanes[nest->shortest_lane]));
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        for (int i = nest->lane_count - 1; i >= 0; i--)
            quad_set_arg(cloned_value(&nest->lanes[i], phi->result)->def, 1,
                         cloned_value(&nest->lanes[i], next_value(nest->inner, phi)));
}

/* ---- Tails ---- */

static void make_sunk_stores(Nest *nest, Clone *lane)
{
    for (int i = 0; i < nest->accesses.count; i++)
        if (is_sunk(nest, nest->accesses.items[i]))
            clone_quad(lane, nest->accesses.items[i], loop_preheader(nest->outer)->last);
}

/* A copy of the inner loop that reads the lane's head. Nothing leads to it yet. */
static Clone copy_inner_loop(Nest *nest, const Clone *lane)
{
    const Loop *inner = nest->inner;
    Clone copy = {.arena = lane->arena, .function = lane->function};
    for (int i = 0; i < inner->block_count; i++)
        for (const Quad *quad = inner->blocks[i]->first; quad; quad = quad->next)
            for (int j = 0; j < quad->arg_count; j++)
                if (is_variable(arg(quad, j)) && is_invariant(inner, arg(quad, j)))
                    clone_replace(&copy, arg(quad, j), cloned_value(lane, arg(quad, j)));
    clone_blocks(&copy, inner->blocks, inner->block_count, loop_preheader(nest->outer));
    cloned_block(&copy, inner->header)->is_brief = true;
    cloned_block(&copy, inner->header)->is_vectorized = true;
    return copy;
}

/* Runs the iterations that the lane has left in a triangular nest, if it has any. */
static void finish_inner_loop(Nest *nest, Clone *lane)
{
    const Loop *inner = nest->inner;
    Clone rest = copy_inner_loop(nest, lane);
    Block *before = loop_preheader(nest->outer), *header = cloned_block(&rest, inner->header);
    jam_close_loop(nest, header, lane_stays(nest, lane));
    for (const Quad *phi = inner->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(cloned_value(&rest, phi->result)->def, before->succs.items[0]->index,
                     cloned_value(lane, next_value(inner, phi)));

    Block *after = loop_preheader(nest->outer);
    edge_redirect(cloned_edge(&rest, nest->inner_test.exit), after);
    for (int i = 0; i < nest->path[PART_BODY].count; i++) {
        for (Quad *quad = nest->path[PART_BODY].items[i]->to->first; quad; quad = quad->next) {
            if (!quad->result)
                continue;
            Quad *phi = phi_new(after, quad->result->name, quad->result->type);
            quad_set_arg(phi, 0, cloned_value(lane, quad->result));
            quad_set_arg(phi, 1, cloned_value(&rest, quad->result));
            clone_replace(lane, quad->result, phi->result);
        }
    }
}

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

/* ---- The whole ---- */

/* A body with tests has no stores, so its lanes may run in any order: see nest_guard.c. */
static void copy_bodies(Nest *nest)
{
    int last = nest->lane_count - 1, second = nest->has_tests[PART_BODY] ? last : 1;
    jam_body(nest, &nest->lanes[0]);
    jam_body(nest, &nest->lanes[second]);
    for (int i = 1; i <= last; i++)
        if (i != second)
            jam_body(nest, &nest->lanes[i]);
}

/* A growing triangle mostly starts with an empty row. As a lane, that would fail the guard of the
 * inner loop, and so leave all the other rows to the original nest. */
static void peel_first_row(Nest *nest)
{
    Arena *arena = nest->work->context->arena;
    loop_close(nest->outer, arena);
    Clone row = loop_peel(nest->outer, arena);
    cloned_block(&row, nest->inner->header)->is_cold = true;
}

Block *jam_begin(Nest *nest)
{
    Program *program = nest->work->context->program;
    if (nest->is_triangular && nest->shortest_lane == 0)
        peel_first_row(nest);
    strip_mine_begin(&nest->strip);
    for (int i = 0; i < nest->lane_count; i++)
        jam_head(nest, &nest->lanes[i], constant_integer(program, i), true);
    emit_spanning_tests(nest, nest->lane_count);
    emit_overlap_tests(nest, PART_HEAD);

    Block *body = jam_open_loop(nest);
    copy_inner_phis(nest, body);
    copy_bodies(nest);
    emit_overlap_tests(nest, PART_BODY);
    close_inner_loop(nest, body);
    return body;
}

void jam_end(Nest *nest)
{
    for (int i = 0; i < nest->lane_count; i++) {
        Clone *lane = &nest->lanes[i];
        strip_mine_advance(&nest->strip, i);
        make_sunk_stores(nest, lane);
        if (nest->is_triangular && i != nest->shortest_lane)
            finish_inner_loop(nest, lane);
        copy_tail(nest, lane);
        loop_start_after(nest->outer, lane);
    }
    strip_mine_end(&nest->strip);
}
