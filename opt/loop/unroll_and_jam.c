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
 * Only one path through the outer body is jammed: a *head*, the inner loop and a *tail*, with no
 * call. The head may branch off the path, as the guards of invert-loops and version-loops do, and
 * checks may stand anywhere before the first store. If a lane would leave or fail, nothing has been
 * stored yet, and the original nest takes over. */
#include "opt/loop/strided.h"
#include "opt/passes.h"

enum {
    LANES = 4,
    MAX_PATH_SIZE = 100,
    MAX_INNER_SIZE = 20
};

typedef enum {
    PART_HEAD,
    PART_INNER,
    PART_TAIL,
    PART_COUNT
} Part;

typedef struct {
    LoopWork *work;
    const Loop *outer, *inner;
    Inductions inner_inductions;
    ExitTest inner_test;
    EdgeVec path[PART_COUNT];   /* the edges into each part's blocks, in order */
    int size;                   /* of the path, in quadruples */
    QuadVec accesses;           /* its loads and stores */
    bool may_leave[PART_COUNT]; /* by a branch or a check */
    Strided strided;
    Clone lanes[LANES];
} Nest;

/* For a block on the path. */
static Part part_of(const Nest *nest, const Block *block)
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

/* The way on from a block of the path, or NULL if there is no single one. */
static Edge *next_edge(const Nest *nest, const Block *block)
{
    if (block->last == nest->strided.test.branch)
        return nest->strided.test.stay;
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

static bool leaves_path(const Nest *nest, const Block *block)
{
    return block->last->op == OP_BRANCH && block->last != nest->strided.test.branch &&
           part_of(nest, block) == PART_HEAD;
}

/* A check before the tail becomes a branch off the path. The original nest then reports the error.
 */
static bool becomes_branch(const Nest *nest, const Quad *quad)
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

/* Follows one iteration of the outer loop. A store before a branch off the path would be repeated,
 * and so would a store of an earlier lane, or of an earlier iteration of the inner loop. */
static bool find_path(Nest *nest)
{
    Edge *back = loop_back_edge(nest->outer);
    Edge *edge = back;
    do {
        const Block *block = edge->to;
        Part part = part_of(nest, block);
        VEC_PUSH(nest->work->context->arena, &nest->path[part], edge);
        if (!take_quads(nest, block) || ++nest->size > MAX_PATH_SIZE ||
            (nest->may_leave[part] && has_stored(nest)))
            return false;
        edge = next_edge(nest, block);
    } while (edge && edge != back && loop_contains(nest->outer, edge->to));
    return edge == back && nest->path[PART_INNER].count > 0;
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

static bool part_is_independent(Nest *nest, Part part)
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

/* ---- Dependences ---- */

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

static bool dependences_allow(Nest *nest)
{
    QuadVec accesses = nest->accesses;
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
static bool pays_off(Nest *nest)
{
    QuadVec accesses = nest->accesses;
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

/* As for the row in b^[k]^[j]. No store comes between the lanes' checks. */
static bool first_lane_has_checked(Nest *nest, const Clone *lane, const Quad *check)
{
    const Quad *load = defined_by(arg(check, 0), OP_LOAD);
    return lane != nest->lanes && check->op == OP_CHECK_NIL && load &&
           loop_contains(nest->inner, load->block) && is_shared(nest, arg(load, 0));
}

static void expect_check(Nest *nest, const Clone *lane, const Quad *check)
{
    if (first_lane_has_checked(nest, lane, check))
        return;
    Value *x = cloned_value(lane, arg(check, 0));
    Value *zero = constant_zero(nest->work->context->program, x->type);
    bool is_index = check->op == OP_CHECK_BOUNDS;
    strided_expect(&nest->strided, (Condition){is_index ? REL_GE : REL_NE, x, zero}, true);
    if (is_index)
        strided_expect(&nest->strided, (Condition){REL_LT, x, cloned_value(lane, arg(check, 1))},
                       true);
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

static void copy_part(Nest *nest, Clone *lane, Part part)
{
    for (int i = 0; i < nest->path[part].count; i++) {
        const Edge *edge = nest->path[part].items[i];
        copy_block(nest, lane, edge);
        if (!leaves_path(nest, edge->to))
            continue;
        const Quad *branch = edge->to->last;
        Condition condition = {branch->relation, cloned_value(lane, arg(branch, 0)),
                               cloned_value(lane, arg(branch, 1))};
        strided_expect(&nest->strided, condition,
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
        for (Clone *lane = nest->lanes; lane < nest->lanes + LANES; lane++) {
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
        copy_part(nest, &nest->lanes[i], PART_HEAD);
    }

    Block *body = edge_split(loop_entry_edge(outer));
    copy_inner_phis(nest, body);
    for (int i = 0; i < LANES; i++)
        copy_part(nest, &nest->lanes[i], PART_INNER);
    close_inner_loop(nest, body);

    for (Clone *lane = nest->lanes; lane < nest->lanes + LANES; lane++) {
        strided_advance(&nest->strided, (int)(lane - nest->lanes));
        read_outer_phis(nest, lane);
        copy_part(nest, lane, PART_TAIL);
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
    if (outer->height != 1 || outer->has_irregular_cycle)
        return false;
    Nest nest = {.work = work, .outer = outer, .inner = only_hot_inner_loop(outer)};
    if (!nest.inner || loop_size(nest.inner) > MAX_INNER_SIZE ||
        !strided_plan(&nest.strided, work, LANES) || !inner_count_is_shared(&nest) ||
        !tests_last(&nest) || !find_path(&nest) || !part_is_independent(&nest, PART_HEAD) ||
        !part_is_independent(&nest, PART_INNER))
        return false;
    if (!pays_off(&nest) || !dependences_allow(&nest) || !afford_growth(work, LANES * nest.size) ||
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
