/* Whether the iterations of an outer loop can run side by side. */
#include "opt/loop/nest.h"

#include "ir/arithmetic.h"
#include "opt/analysis/dependence.h"

enum {
    MAX_PATH_SIZE = 100,
    MAX_INNER_SIZE = 32,
    MAX_HAZARDS = 4,
    MAX_DEPTH = 8
};

NestPart part_of(const Nest *nest, const Block *block)
{
    if (loop_contains(nest->inner, block))
        return PART_INNER;
    return dominates(nest->outer->forest->dominators, block, nest->inner->header) ? PART_HEAD
                                                                                  : PART_TAIL;
}

/* ---- The shape of the nest ---- */

static const Loop *only_hot_inner_loop(const Loop *outer)
{
    const Loop *inner = NULL;
    for (int i = 1; i < outer->block_count; i++) {
        const Loop *owner = innermost_loop(outer->forest, outer->blocks[i]);
        if (owner->header != outer->blocks[i] || owner->header->is_cold)
            continue;
        if (inner)
            return NULL;
        inner = owner;
    }
    return inner;
}

Edge *next_edge(const Nest *nest, const Block *block)
{
    if (block->last == nest->strip.test.branch)
        return nest->strip.test.stay;
    if (block->last == nest->inner_test.branch)
        return nest->inner_test.exit;
    if (block->last->op == OP_JUMP)
        return block->succs.items[0];
    if (block->last->op != OP_BRANCH || part_of(nest, block) != PART_HEAD)
        return NULL;
    for (int i = 0; i < block->succs.count; i++) {
        const Block *next = successor(block, i);
        if (next->preds.count == 1 && loop_contains(nest->outer, next) &&
            part_of(nest, next) == PART_HEAD)
            return block->succs.items[i];
    }
    return NULL;
}

bool leaves_path(const Nest *nest, const Block *block)
{
    return block->last->op == OP_BRANCH && block->last != nest->strip.test.branch &&
           part_of(nest, block) == PART_HEAD;
}

bool becomes_branch(const Nest *nest, const Quad *quad)
{
    return (quad->op == OP_CHECK_NIL || quad->op == OP_CHECK_BOUNDS) && quad_is_open_check(quad) &&
           part_of(nest, quad->block) != PART_TAIL;
}

static bool take_quads(Nest *nest, const Block *block)
{
    bool *may_leave = &nest->may_leave[part_of(nest, block)];
    *may_leave |= leaves_path(nest, block);
    for (Quad *quad = block_body(block); quad != block->last; quad = quad->next) {
        if (quad->op == OP_LOAD || quad->op == OP_STORE)
            VEC_PUSH(nest->work->context->arena, &nest->accesses, quad);
        else if (becomes_branch(nest, quad))
            *may_leave = true;
        else if (!quad_is_expression(quad) && !(op_is(quad->op, OP_CHECKS) && quad->proved_by))
            return false;
        nest->size++;
    }
    return true;
}

static bool has_stored(const Nest *nest)
{
    for (int i = 0; i < nest->accesses.count; i++)
        if (nest->accesses.items[i]->op == OP_STORE)
            return true;
    return false;
}

/* Follows one iteration of the outer loop, up to its tail. A store before a branch off the path
 * would be repeated, and so would a store of an earlier lane, or of an earlier iteration of the
 * inner loop. */
static bool find_path(Nest *nest)
{
    Edge *edge = loop_back_edge(nest->outer);
    while (edge && loop_contains(nest->outer, edge->to) && edge != nest->inner_test.exit) {
        const Block *block = edge->to;
        NestPart part = part_of(nest, block);
        if (part == PART_TAIL)
            return false;
        VEC_PUSH(nest->work->context->arena, &nest->path[part], edge);
        if (!take_quads(nest, block) || ++nest->size > MAX_PATH_SIZE ||
            (nest->may_leave[part] && has_stored(nest)))
            return false;
        edge = next_edge(nest, block);
    }
    nest->stores_early = has_stored(nest);
    return edge && edge == nest->inner_test.exit && loop_contains(nest->outer, edge->to);
}

/* A check on a counter may be why a check of the next iteration was removed, whose load the lanes
 * now make before it. A length that the loop loads afresh tells the next iteration nothing. */
static bool take_tail_check(Nest *nest, Quad *check)
{
    const Affine *form = affine_of(&nest->work->inductions, arg(check, 0));
    if (!quad_is_open_check(check) || !form || affine_is_invariant(form))
        return true;
    if (check->op != OP_CHECK_BOUNDS || nest->stores_early)
        return false;
    if (!affine_of(&nest->work->inductions, arg(check, 1)))
        return defined_by(arg(check, 1), OP_LOAD);
    VEC_PUSH(nest->work->context->arena, &nest->late_checks, check);
    return true;
}

static bool touches_no_memory(const Quad *call)
{
    for (int i = 0; i < call->arg_count; i++)
        if (arg(call, i)->type == TYPE_POINTER)
            return false;
    return call->callee->library;
}

static bool take_tail_quad(Nest *nest, Quad *quad)
{
    if (quad->op == OP_LOAD || quad->op == OP_STORE) {
        VEC_PUSH(nest->work->context->arena, &nest->accesses, quad);
        return true;
    }
    if (op_is(quad->op, OP_CHECKS))
        return take_tail_check(nest, quad);
    return quad->op == OP_CALL ? touches_no_memory(quad) : quad_is_expression(quad);
}

static bool is_in_tail(const Nest *nest, const Block *block)
{
    for (int i = 0; i < nest->tail.count; i++)
        if (nest->tail.items[i] == block)
            return true;
    return false;
}

/* The tail has no loop, and no exit but the counted one. */
static bool find_tail(Nest *nest)
{
    const Loop *outer = nest->outer;
    VEC_PUSH(nest->work->context->arena, &nest->tail, nest->inner_test.exit->to);
    for (int i = 0; i < nest->tail.count; i++) {
        const Block *block = nest->tail.items[i];
        if (innermost_loop(outer->forest, block) != outer || ++nest->size > MAX_PATH_SIZE)
            return false;
        for (Quad *quad = block_body(block); quad != block->last; quad = quad->next)
            if (!take_tail_quad(nest, quad) || ++nest->size > MAX_PATH_SIZE)
                return false;
        for (int j = 0; j < block->succs.count; j++) {
            const Edge *edge = block->succs.items[j];
            if (edge != nest->strip.test.exit && edge->to != outer->header &&
                !is_in_tail(nest, edge->to))
                VEC_PUSH(nest->work->context->arena, &nest->tail, edge->to);
        }
    }
    return true;
}

static bool is_same_in_all_lanes(Nest *nest, Value *value)
{
    const Affine *form = value ? affine_of(&nest->work->inductions, value) : NULL;
    return !value || is_invariant(nest->outer, value) || (form && affine_is_invariant(form));
}

static bool linear_is_shared(Nest *nest, const Linear *form)
{
    for (int i = 0; i < form->term_count; i++)
        if (!is_same_in_all_lanes(nest, form->terms[i].value) ||
            !is_same_in_all_lanes(nest, form->terms[i].times))
            return false;
    return is_same_in_all_lanes(nest, form->base);
}

bool is_shared(Nest *nest, Value *value)
{
    const Affine *form = affine_of(&nest->inner_inductions, value);
    return form && linear_is_shared(nest, &form->first) && linear_is_shared(nest, &form->step);
}

static bool step_at_depth(Nest *nest, Value *value, int64_t *step, int depth);

/* An inner counter keeps the distance that the lanes start with. */
static bool step_of_phi(Nest *nest, const Quad *phi, int64_t *step, int depth)
{
    const Affine *form =
        phi->block == nest->inner->header ? affine_of(&nest->inner_inductions, phi->result) : NULL;
    return form && linear_is_shared(nest, &form->step) &&
           step_at_depth(nest, entry_value(nest->inner, phi), step, depth);
}

static bool step_at_depth(Nest *nest, Value *value, int64_t *step, int depth)
{
    const Affine *form = affine_of(&nest->work->inductions, value);
    *step = form ? constant_step(form) : 0;
    if (form || is_invariant(nest->outer, value))
        return !form || linear_is_constant(&form->step);
    const Quad *def = value->def;
    if (depth == MAX_DEPTH || (def->op == OP_LOAD && nest->stores_early))
        return false;
    if (def->op == OP_PHI)
        return step_of_phi(nest, def, step, depth + 1);
    int64_t steps[3] = {0};
    for (int i = 0; i < input_count(def); i++)
        if (!step_at_depth(nest, arg(def, i), &steps[i], depth + 1))
            return false;
    if (def->op != OP_COPY && def->op != OP_ADD && def->op != OP_SUB && def->op != OP_ARRAY)
        return !steps[0] && !steps[1] && !steps[2];
    int64_t factor = def->op == OP_ARRAY ? def->size : def->op == OP_SUB ? -1 : 1;
    *step = wrapping_add(steps[0], wrapping_mul(steps[1], factor));
    return true;
}

bool lane_step(Nest *nest, Value *value, int64_t *step)
{
    return step_at_depth(nest, value, step, 0);
}

static bool inner_count_is_shared(Nest *nest)
{
    nest->inner_inductions = (Inductions){.arena = nest->work->context->arena, .loop = nest->inner};
    ExitTest *test = &nest->inner_test;
    return find_exit_test(&nest->inner_inductions, test) && is_shared(nest, arg(test->branch, 0)) &&
           is_shared(nest, arg(test->branch, 1));
}

/* What one outer iteration hands to the next is known only after its tail, counters apart. */
static bool reads_earlier_tail(Nest *nest, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++) {
        const Quad *phi = defined_by(arg(quad, i), OP_PHI);
        if (!phi || phi->block != nest->outer->header)
            continue;
        const Affine *form = affine_of(&nest->work->inductions, phi->result);
        if (!form || constant_step(form) == 0)
            return true;
    }
    return false;
}

static bool part_is_independent(Nest *nest, NestPart part)
{
    for (int i = 0; i < nest->path[part].count; i++) {
        const Block *block = nest->path[part].items[i]->to;
        const Quad *quad = block == nest->outer->header ? block_body(block) : block->first;
        for (; quad; quad = quad->next)
            if (reads_earlier_tail(nest, quad))
                return false;
    }
    return true;
}

/* The jammed loop tests at its bottom, so the inner one must. */
static bool tests_last(const Nest *nest)
{
    const Loop *inner = nest->inner;
    const Block *block = nest->inner_test.stay->to;
    while (block != inner->header && block->first->op == OP_JUMP)
        block = successor(block, 0);
    return block == inner->header;
}

bool nest_find(Nest *nest, LoopWork *work, int lane_count)
{
    const Loop *outer = work->loop;
    if (outer->height != 1 || outer->has_irregular_cycle)
        return false;
    *nest = (Nest){work, outer, only_hot_inner_loop(outer), .lane_count = lane_count};
    return nest->inner && loop_size(nest->inner) <= MAX_INNER_SIZE &&
           strip_mine_plan(&nest->strip, &work->inductions, lane_count) &&
           inner_count_is_shared(nest) && tests_last(nest) && find_path(nest) && find_tail(nest) &&
           part_is_independent(nest, PART_HEAD) && part_is_independent(nest, PART_INNER);
}

/* ---- Dependences ---- */

/* Whether jamming keeps `first`, in an earlier lane, before `second` wherever the two meet. */
static bool keeps_order(Nest *nest, Dependences *dependences, const Quad *first, const Quad *second)
{
    NestPart part = part_of(nest, first->block), other = part_of(nest, second->block);
    if (part < other || (part == other && part != PART_INNER))
        return true;
    DirectionVector reversed = {
        {DIRECTION_LESS, part == other ? DIRECTION_GREATER : DIRECTION_ANY}};
    return !may_depend(reference_pair(dependences, first, second), reversed);
}

static bool moves_evenly(Nest *nest, Value *value)
{
    return affine_of(&nest->work->inductions, value) != NULL;
}

/* Whether the address moves by fixed steps both from lane to lane and in the inner loop. The first
 * and last of each then enclose all that it reaches. */
static bool has_corners(Nest *nest, Value *address)
{
    const Affine *form = affine_of(&nest->inner_inductions, address);
    if (!form || !linear_is_shared(nest, &form->step) || !moves_evenly(nest, form->first.base))
        return false;
    for (int i = 0; i < form->first.term_count; i++) {
        LinearTerm term = form->first.terms[i];
        if (!moves_evenly(nest, term.value) || (term.times && !moves_evenly(nest, term.times)) ||
            !(is_same_in_all_lanes(nest, term.value) || is_same_in_all_lanes(nest, term.times)))
            return false;
    }
    return true;
}

static bool take_hazard(Nest *nest, const Quad *store, const Quad *load)
{
    if (nest->stores_early || nest->hazards.count == MAX_HAZARDS ||
        !moves_evenly(nest, arg(store, 0)) || !has_corners(nest, arg(load, 0)))
        return false;
    VEC_PUSH(nest->work->context->arena, &nest->hazards, ((Hazard){store, load}));
    return true;
}

const Quad *nest_find_conflict(Nest *nest)
{
    QuadVec accesses = nest->accesses;
    Dependences dependences = {&nest->work->inductions, .aliases = work_aliases(nest->work)};
    for (int i = 0; i < accesses.count; i++) {
        const Quad *store = accesses.items[i];
        for (int j = 0; store->op == OP_STORE && j < accesses.count; j++)
            if (!(keeps_order(nest, &dependences, store, accesses.items[j]) &&
                  keeps_order(nest, &dependences, accesses.items[j], store)) &&
                !take_hazard(nest, store, accesses.items[j]))
                return store;
    }
    return NULL;
}
