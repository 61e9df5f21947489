/* Index set splitting: the border of a grid gets code of its own, so that the interior needs no
 * tests.
 *
 *     for j from 0 to n - 1:                        (the iteration j = 0)
 *       if j > 0 then s := s + a[j - 1];     =>     for j from 1 to n - 2:
 *       s := s + a[(j + 1) mod n]                     s := s + a[j - 1]; s := s + a[j + 1]
 *                                                   (the loop as it was, for j = n - 1)
 *
 * The interior then has plain subscripts, so it can lose its checks and be vectorised.
 *
 * Linear forms suggest which tests change their outcome only near an end of the loop, but they may
 * wrap around. The proof is a guard: what is compared does not wrap around between the first and
 * the last iteration of the interior, and compares as expected in both. */
#include "opt/classic/licm.h"
#include "opt/edit/loop_form.h"
#include "opt/edit/strip_mine.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    WIDEST_BORDER = 2, /* in iterations */
    FEWEST_INSIDE = 4
};

/* In the interior, `moving relation fixed` holds. So a branch takes `edge`; or, for a remainder,
 * the quotient is `wraps`. Only a remainder has REL_EQ. */
typedef struct {
    Quad *quad;
    const Affine *moving, *fixed;
    Relation relation;
    Edge *edge;
    int wraps;
} BorderTest;

typedef struct {
    LoopWork *work;
    ExitTest exit;
    Linear last;    /* the number of the last iteration, unless something wraps around */
    int head, tail; /* the iterations before the interior, and after it */
    VEC(BorderTest) tests;
    EdgeVec row_edges; /* what invariant tests do in all but the first and last rows */
} Split;

/* ---- Finding the borders ---- */

static bool is_upward(Relation relation)
{
    return relation == REL_GT || relation == REL_GE;
}

/* How many iterations at one end of the loop fail `moving relation times * fixed`, or more than
 * WIDEST_BORDER if that is not known. They are the first ones if it moves towards holding. */
static int border_width(const Split *split, const BorderTest *test, Relation relation, int times)
{
    int64_t step = constant_step(test->moving);
    bool is_head = is_upward(relation) == (step > 0);
    Linear gap = test->moving->first;
    if (!linear_add(&gap, &test->fixed->first, -times) ||
        !linear_add(&gap, &split->last, is_head ? 0 : step) || !linear_is_constant(&gap) ||
        magnitude(gap.constant) > INT32_MAX)
        return WIDEST_BORDER + 1;
    int64_t lacking = (is_upward(relation) ? -gap.constant : gap.constant) +
                      (relation == REL_LT || relation == REL_GT);
    return (int)MIN(MAX(lacking, 0), WIDEST_BORDER + 1);
}

static void widen_border(Split *split, const BorderTest *test, Relation relation, int width)
{
    int *border =
        is_upward(relation) == (constant_step(test->moving) > 0) ? &split->head : &split->tail;
    *border = MAX(*border, width);
}

static bool take_edge(Split *split, BorderTest test, Relation relation)
{
    if (relation == REL_NE)
        return take_edge(split, test, REL_LT) || take_edge(split, test, REL_GT);
    int width = relation == REL_EQ ? WIDEST_BORDER + 1 : border_width(split, &test, relation, 1);
    if (width > WIDEST_BORDER)
        return false;
    test.relation = relation;
    widen_border(split, &test, relation, width);
    VEC_PUSH(split->work->context->arena, &split->tests, test);
    return true;
}

/* As on a torus, where the neighbours are (j + 1) mod n and (j - 1 + n) mod n. */
static void take_remainder(Split *split, BorderTest test)
{
    test.relation = REL_EQ;
    for (test.wraps = 0; test.wraps <= 1; test.wraps++) {
        int below = border_width(split, &test, REL_GE, test.wraps);
        int above = border_width(split, &test, REL_LT, test.wraps + 1);
        if (MAX(below, above) > WIDEST_BORDER)
            continue;
        widen_border(split, &test, REL_GE, below);
        widen_border(split, &test, REL_LT, above);
        VEC_PUSH(split->work->context->arena, &split->tests, test);
        return;
    }
}

static bool is_row_number(const Loop *loop, Value *value)
{
    const Quad *phi = defined_by(offset_of(value).base, OP_PHI);
    return phi && loop->parent && phi->block == loop->parent->header;
}

/* A test of the outer counter is taken to be for the border too. An inner row differs from any one
 * number, and goes on into the arm that the other edge skips. */
static void take_row_test(Split *split, const Quad *branch)
{
    const Loop *loop = split->work->loop;
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER ||
        !is_invariant(loop, arg(branch, 0)) || !is_invariant(loop, arg(branch, 1)) ||
        !(is_row_number(loop, arg(branch, 0)) || is_row_number(loop, arg(branch, 1))))
        return;
    Edge *const *edges = branch->block->succs.items;
    for (int i = 0; i < 2; i++)
        if (relation_along(edges[i]) == REL_NE ||
            (relation_along(edges[i]) != REL_EQ && edges[i]->to->preds.count == 1 &&
             edges[!i]->to->preds.count > 1))
            VEC_PUSH(split->work->context->arena, &split->row_edges, edges[i]);
}

static void take_quad(Split *split, Quad *quad)
{
    if ((quad->op != OP_BRANCH && quad->op != OP_MOD) || quad->type != TYPE_INTEGER ||
        quad == split->exit.branch)
        return;
    const Affine *x = affine_of(&split->work->inductions, arg(quad, 0));
    const Affine *y = affine_of(&split->work->inductions, arg(quad, 1));
    bool is_swapped = x && quad->op == OP_BRANCH && affine_is_invariant(x);
    BorderTest test = {quad, is_swapped ? y : x, .fixed = is_swapped ? x : y};
    if (!x || !y || magnitude(constant_step(test.moving)) != 1 || !affine_is_invariant(test.fixed))
        return;
    if (quad->op == OP_MOD)
        take_remainder(split, test);
    for (int i = 0; quad->op == OP_BRANCH && i < 2; i++) {
        test.edge = quad->block->succs.items[i];
        Relation relation = relation_along(test.edge);
        if (take_edge(split, test, is_swapped ? relation_swapped(relation) : relation))
            return;
    }
}

/* The loop has one exit, at its very end, so the interior can hand over between two iterations. */
static bool plan_split(Split *split)
{
    LoopWork *work = split->work;
    const Loop *loop = work->loop;
    ExitTest *exit = &split->exit;
    if (loop->height > 0 || loop->has_irregular_cycle || !loop_state_fits(loop) ||
        !find_exit_test(&work->inductions, exit) || exit->stay != loop_back_edge(loop) ||
        magnitude(constant_step(&exit->counter)) != 1)
        return false;
    int64_t step = constant_step(&exit->counter), count;
    split->last.constant = exit->relation == REL_LE || exit->relation == REL_GE;
    if (!linear_add(&split->last, &exit->limit, step) ||
        !linear_add(&split->last, &exit->counter.first, -step))
        return false;
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            take_quad(split, quad);
    bool is_short =
        constant_repeat_count(exit, &count) && count < 2 * WIDEST_BORDER + FEWEST_INSIDE;
    return split->head + split->tail > 0 && !is_short && !loop_has(loop, OP_CALLS) &&
           loop_exits(loop, work->context->arena).count == 1;
}

/* ---- The guard ---- */

static bool is_repeated(const Split *split, const BorderTest *test)
{
    int64_t distance;
    for (const BorderTest *other = split->tests.items; other < test; other++)
        if (other->relation == test->relation &&
            linear_equal(&other->fixed->first, &test->fixed->first) &&
            affine_distance(other->moving, test->moving, &distance) && distance == 0)
            return true;
    return false;
}

static void guard_test(Builder *builder, Guard *guard, const BorderTest *test, Value *const ends[2])
{
    bool falls = constant_step(test->moving) < 0;
    Value *low = emit_affine_at(builder, test->moving, ends[falls]);
    Value *high = emit_affine_at(builder, test->moving, ends[!falls]);
    Value *fixed = emit_linear(builder, &test->fixed->first);
    Value *zero = constant_integer(builder_program(builder), 0);
    guard_require(guard, REL_LE, low, high);
    if (test->edge) {
        guard_require(guard, test->relation, is_upward(test->relation) ? low : high, fixed);
        return;
    }
    Value *base = test->wraps ? fixed : zero;
    guard_require(guard, REL_GT, fixed, zero);
    guard_require(guard, REL_GE, low, base);
    guard_require(guard, REL_LT, emit_folded(builder, OP_SUB, high, base), fixed);
}

/* The interior gets at least two iterations. Its limit then lies between the counter's first value
 * and the loop's own limit, so it has not wrapped around. */
static Guard emit_guard(const Split *split, Builder *builder)
{
    Program *program = builder_program(builder);
    Guard guard = {.arena = split->work->context->arena};
    Value *count = emit_repeat_count(builder, &split->exit, &guard);
    guard_require(&guard, REL_GT, count, constant_integer(program, split->head + split->tail));
    Value *ends[] = {constant_integer(program, split->head),
                     emit_moved(builder, count, -split->tail)};
    for (int i = 0; i < split->tests.count; i++)
        if (!is_repeated(split, &split->tests.items[i]))
            guard_test(builder, &guard, &split->tests.items[i], ends);
    for (int i = 0; i < split->row_edges.count; i++) {
        const Edge *edge = split->row_edges.items[i];
        guard_require(&guard, relation_along(edge), arg(edge->from->last, 0),
                      arg(edge->from->last, 1));
    }
    return guard;
}

/* ---- The interior ---- */

static void settle(const Clone *copy, const BorderTest *test)
{
    if (test->edge) {
        edge_make_only(cloned_edge(copy, test->edge));
        return;
    }
    Quad *remainder = cloned_value(copy, test->quad->result)->def;
    Builder builder = builder_before(remainder);
    Value *x = arg(remainder, 0);
    quad_replace(remainder, test->wraps ? emit_binary(&builder, OP_SUB, x, arg(remainder, 1)) : x);
}

/* Puts a copy of the loop in its preheader, which stays while the counter is short of `limit`. */
static void emit_interior(const Split *split, Value *limit, const LoopState *skipped)
{
    const Loop *loop = split->work->loop;
    LoopState state = open_preheader(loop);
    Clone copy = {.arena = split->work->context->arena, .function = state.block->function};
    clone_blocks(&copy, loop->blocks, loop->block_count, state.block);
    Builder builder = {.block = state.block, .pos = split->exit.branch->pos};
    const Edge *entry = emit_jump(&builder, cloned_block(&copy, loop->header));
    Edge *exit = cloned_edge(&copy, split->exit.exit);
    quad_set_arg(exit->from->last, 1 - split->exit.counter_arg, limit);
    state.block = block_after(exit->from);
    edge_redirect(exit, state.block);
    Value **value = state.values;
    for (const Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next, value++) {
        quad_set_arg(cloned_value(&copy, phi->result)->def, entry->index, *value);
        *value = cloned_value(&copy, next_value(loop, phi));
    }
    LoopState remainder = merge_states(loop, skipped, &state);
    resume_loop(loop, &remainder);
    for (int i = 0; i < split->tests.count; i++)
        settle(&copy, &split->tests.items[i]);
    for (int i = 0; i < split->row_edges.count; i++)
        edge_make_only(cloned_edge(&copy, split->row_edges.items[i]));
}

static bool split_loop(LoopWork *work)
{
    const Loop *loop = work->loop;
    Split split = {.work = work};
    if (loop_size(loop) > threshold(work->context, PARAM_SPLIT_MAX_SIZE) || !plan_split(&split) ||
        !afford_growth(work, (1 + split.head) * loop_size(loop)) ||
        !may_change(work->context, split.exit.branch,
                    "split off the iterations at the loop's ends, so that the others do without %d "
                    "of its tests and remainders",
                    split.tests.count))
        return false;
    licm_hoist(work->context, work_aliases(work), loop); /* the rows of a cell's neighbours */
    for (int i = 0; i < loop->block_count; i++)
        take_row_test(&split, loop->blocks[i]->last);
    split.tail = MAX(split.tail, 1); /* the original loop runs at least once */
    loop_close(loop, work->context->arena);
    Builder builder = builder_at_end(loop_preheader(loop));
    Guard guard = emit_guard(&split, &builder);
    Value *limit = emit_moved(&builder, emit_linear(&builder, &split.exit.limit),
                              -split.tail * constant_step(&split.exit.counter));

    LoopState start = open_preheader(loop), skipped = start;
    skipped.block = block_after(start.block);
    builder = (Builder){.block = start.block, .pos = split.exit.branch->pos};
    for (int i = 0; i < guard.conditions.count; i++)
        go_on_if(&builder, guard.conditions.items[i], skipped.block);
    start.block = builder.block;
    resume_loop(loop, &start);
    for (int i = 0; i < split.head; i++)
        loop_peel_staying(loop, &split.exit, work->context->arena);
    emit_interior(&split, limit, &skipped);
    loop->header->is_brief = true;
    return true;
}

void pass_split_loops(PassContext *context)
{
    rewrite_loops(context, split_loop, 1);
}
