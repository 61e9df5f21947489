/* Unroll and jam.
 *
 *     for j: s := 0; for k: s := s + a[k] * b[k][j]; c[j] := s
 *         =>   for j by 2: s0 := 0; s1 := 0;
 *                          for k: s0 := s0 + a[k] * b[k][j]; s1 := s1 + a[k] * b[k][j + 1];
 *                          c[j] := s0; c[j + 1] := s1
 *
 * Several iterations of the outer loop, the *lanes*, share one inner loop. Each sum keeps its order
 * and so its bits, but the processor can work on all of them at once, and cse and load-elim find
 * what the lanes have in common.
 *
 * The outer body is a *head*, the inner loop and a *tail*, with no `if`, check or call anywhere. */
#include "opt/loop/strided.h"
#include "opt/passes.h"

enum {
    LANES = 4,
    MAX_NEST_SIZE = 48,
    MAX_INNER_SIZE = 20
};

typedef enum {
    PART_HEAD,
    PART_INNER,
    PART_TAIL
} Part;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    Inductions inner_inductions;
    ExitTest inner_test;
    Strided strided;
    Clone lanes[LANES];
} Nest;

static Part part_of(const Nest *nest, const Block *block)
{
    const int *place = nest->outer->forest->place;
    if (loop_contains(nest->inner, block))
        return PART_INNER;
    return place[block->id] < place[nest->inner->header->id] ? PART_HEAD : PART_TAIL;
}

/* ---- The shape of the nest ---- */

/* One inner loop, and no branches but the two exit tests. Sets nest->inner. */
static bool is_straight(Nest *nest)
{
    const Loop *outer = nest->outer;
    int branches = 0;
    for (int i = 0; i < outer->block_count; i++) {
        const Loop *owner = innermost_loop(outer->forest, outer->blocks[i]);
        branches += outer->blocks[i]->last->op != OP_JUMP;
        if (owner != outer && nest->inner && owner != nest->inner)
            return false;
        if (owner != outer)
            nest->inner = owner;
    }
    return branches == 2;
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

/* Whether all lanes would compute the same in each iteration of the inner loop. */
static bool is_shared(Nest *nest, Value *value)
{
    const Affine *form = affine_of(&nest->inner_inductions, value);
    return form && linear_is_shared(nest, &form->first) && linear_is_shared(nest, &form->step);
}

static bool inner_count_is_shared(Nest *nest)
{
    nest->inner_inductions = (Inductions){.arena = nest->work->context->arena, .loop = nest->inner};
    ExitTest *test = &nest->inner_test;
    return find_exit_test(&nest->inner_inductions, test) &&
           part_of(nest, test->exit->to) == PART_TAIL && is_shared(nest, arg(test->branch, 0)) &&
           is_shared(nest, arg(test->branch, 1));
}

static bool has_constant_step(Nest *nest, const Quad *phi)
{
    const Affine *form = affine_of(&nest->work->inductions, phi->result);
    return form && constant_step(form) != 0;
}

/* What one outer iteration hands to the next is known only after its tail, counters apart. */
static bool heads_are_independent(Nest *nest)
{
    for (const Quad *phi = nest->outer->header->first; phi->op == OP_PHI; phi = phi->next) {
        if (has_constant_step(nest, phi))
            continue;
        for (const Use *use = phi->result->uses; use; use = use->next)
            if (loop_contains(nest->outer, use_block(use)) &&
                part_of(nest, use_block(use)) != PART_TAIL)
                return false;
    }
    return true;
}

/* ---- Dependences ---- */

static QuadVec find_accesses(const Nest *nest)
{
    QuadVec accesses = {0};
    for (int i = 0; i < nest->outer->block_count; i++)
        for (Quad *quad = nest->outer->blocks[i]->first; quad; quad = quad->next)
            if (op_is(quad->op, OP_READS | OP_WRITES))
                VEC_PUSH(nest->work->context->arena, &accesses, quad);
    return accesses;
}

/* Both reach the same element in each iteration of the loop, and another one in the next. */
static bool walk_together(Inductions *inductions, const Quad *a, const Quad *b)
{
    const Affine *x = affine_of(inductions, arg(a, 0));
    const Affine *y = affine_of(inductions, arg(b, 0));
    int64_t distance;
    return x && y && affine_distance(x, y, &distance) && distance == 0 &&
           (constant_step(x) >= MAX(a->size, b->size) ||
            constant_step(x) <= -MAX(a->size, b->size));
}

/* Whether the lanes' copies of a store and of another access, where they meet, keep their order. */
static bool keeps_order(Nest *nest, const Quad *store, const Quad *other)
{
    Part part = part_of(nest, store->block);
    bool in_same_part = part == part_of(nest, other->block);
    if (in_same_part && part != PART_INNER)
        return true;
    const Aliases *aliases = work_aliases(nest->work);
    Location written = location_of(aliases, store);
    Location touched = location_of(aliases, other);
    if (!may_share_object(&written, &touched) ||
        walk_together(&nest->work->inductions, store, other))
        return true;
    return in_same_part && is_shared(nest, arg(store, 0)) &&
           walk_together(&nest->inner_inductions, store, other);
}

static bool dependences_allow(Nest *nest, QuadVec accesses)
{
    for (int i = 0; i < accesses.count; i++)
        if (accesses.items[i]->op != OP_LOAD && accesses.items[i]->op != OP_STORE)
            return false;
    for (int i = 0; i < accesses.count; i++) {
        const Quad *store = accesses.items[i];
        for (int j = 0; store->op == OP_STORE && j < accesses.count; j++) {
            if (keeps_order(nest, store, accesses.items[j]))
                continue;
            note_missed(nest->work->context, store,
                        "not jammed: another iteration of the outer loop may use what this stores");
            return false;
        }
    }
    return true;
}

/* Real sums side by side hide each other's latency, and a shared access is made once. */
static bool pays_off(Nest *nest, QuadVec accesses)
{
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->result->type == TYPE_REAL)
            return true;
    for (int i = 0; i < accesses.count; i++)
        if (part_of(nest, accesses.items[i]->block) == PART_INNER &&
            is_shared(nest, arg(accesses.items[i], 0)))
            return true;
    return false;
}

/* ---- Jamming ---- */

/* Copies a block that has one way in, or the body of a header, to stand before `before`. */
static void copy_block(const Nest *nest, Clone *lane, const Block *block, Quad *before)
{
    bool is_header = block == nest->outer->header || block == nest->inner->header;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next) {
        if (quad->op != OP_PHI)
            clone_quad(lane, quad, before);
        else if (!is_header)
            clone_replace(lane, quad->result, cloned_value(lane, arg(quad, 0)));
    }
}

static void copy_part(const Nest *nest, Clone *lane, Part part, Block *into)
{
    for (int i = 0; i < nest->outer->block_count; i++)
        if (part_of(nest, nest->outer->blocks[i]) == part)
            copy_block(nest, lane, nest->outer->blocks[i], into->last);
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
        for (Clone *lane = nest->lanes; lane < nest->lanes + LANES; lane++) {
            if (!copy || !is_shared(nest, phi->result)) {
                copy = phi_new(body, phi->result->name, phi->result->type);
                quad_set_arg(copy, 0, cloned_value(lane, entry_value(nest->inner, phi)));
            }
            clone_replace(lane, phi->result, copy->result);
        }
    }
}

/* Makes `body`, which jumps to `after`, repeat as the inner loop does. */
static void close_inner_loop(Nest *nest, Block *body, Block *after)
{
    const Quad *test = nest->inner_test.branch;
    bool stays_if_true = nest->inner_test.stay == test->block->succs.items[0];
    block_remove_terminator(body);
    Builder builder = {.block = body, .pos = test->pos};
    emit_branch(&builder, stays_if_true ? test->relation : relation_negated(test->relation),
                cloned_value(nest->lanes, arg(test, 0)), cloned_value(nest->lanes, arg(test, 1)),
                body, after);
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        for (int i = LANES - 1; i >= 0; i--)
            quad_set_arg(cloned_value(&nest->lanes[i], phi->result)->def, 1,
                         cloned_value(&nest->lanes[i], next_value(nest->inner, phi)));
}

static void jam(Nest *nest)
{
    const Loop *outer = nest->outer;
    const PassContext *context = nest->work->context;
    strided_begin(&nest->strided);
    for (int i = 0; i < LANES; i++) {
        nest->lanes[i] = (Clone){.arena = context->arena, .function = context->function};
        strided_advance(&nest->strided, i);
        read_outer_phis(nest, &nest->lanes[i]);
        copy_part(nest, &nest->lanes[i], PART_HEAD, loop_preheader(outer));
    }

    Block *body = edge_split(loop_entry_edge(outer));
    Block *tail = edge_split(loop_entry_edge(outer));
    copy_inner_phis(nest, body);
    for (int i = 0; i < LANES; i++)
        copy_part(nest, &nest->lanes[i], PART_INNER, body);
    close_inner_loop(nest, body, tail);

    for (Clone *lane = nest->lanes; lane < nest->lanes + LANES; lane++) {
        strided_advance(&nest->strided, (int)(lane - nest->lanes));
        read_outer_phis(nest, lane);
        copy_part(nest, lane, PART_TAIL, tail);
        loop_start_after(outer, lane);
    }
    strided_end(&nest->strided);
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

static bool jam_nest(LoopWork *work)
{
    const Loop *outer = work->loop;
    Nest nest = {.work = work, .outer = outer};
    if (outer->height != 1 || loop_size(outer) > MAX_NEST_SIZE || !is_straight(&nest) ||
        loop_size(nest.inner) > MAX_INNER_SIZE ||
        loop_has(outer, OP_CHECKS | OP_CALLS | OP_ALLOCATES) ||
        !strided_plan(&nest.strided, work, LANES) || !inner_count_is_shared(&nest) ||
        !tests_last(&nest) || !heads_are_independent(&nest))
        return false;
    QuadVec accesses = find_accesses(&nest);
    if (!pays_off(&nest, accesses) || !dependences_allow(&nest, accesses) ||
        !afford_growth(work, LANES * loop_size(outer)) ||
        !may_change(work->context, nest.strided.test.branch,
                    "ran %d iterations of this loop side by side in one inner loop", LANES))
        return false;
    jam(&nest);
    return true;
}

void pass_unroll_and_jam(PassContext *context)
{
    rewrite_loops(context, jam_nest, 1);
}
