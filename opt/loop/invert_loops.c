/* Loop inversion.
 *
 *     while c do s   =>   if c then repeat s until not c
 *
 * An iteration then takes one branch instead of a branch and a jump, and the body is certain to
 * run once the loop is entered, which lets licm move checks and loads out of it.
 *
 * The *top* of a loop is its blocks as far as the first one that follows an exit and that every
 * iteration passes: all of `p or q`, but only the `p` of `p and q`. A copy of the top goes before
 * the loop, and the original becomes its bottom. */
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    /* Closing a loop may take a phi for each of its values at each exit. A loop with more exits
     * than this gains little from one jump fewer. */
    MAX_EXITS = 64,
    MAX_EMPTY_BLOCKS = 3 /* that ends_with_test looks through */
};

static bool has_exit(const Loop *loop, const Block *block)
{
    for (int i = 0; i < block->succs.count; i++)
        if (!loop_contains(loop, successor(block, i)))
            return true;
    return false;
}

/* Phis, copies and jumps cost nothing in the end. */
static int block_cost(const Block *block)
{
    int cost = 0;
    for (const Quad *quad = block_body(block); quad; quad = quad->next)
        cost += quad->op != OP_COPY && quad->op != OP_JUMP;
    return cost;
}

/* Whether an exit test leads to the end of `block` with no work in between. */
static bool ends_with_test(const Loop *loop, const Block *block, int depth)
{
    if (has_exit(loop, block))
        return true;
    if (block == loop->header || block_cost(block) > 0 || depth == MAX_EMPTY_BLOCKS)
        return false;
    for (int i = 0; i < block->preds.count; i++) {
        const Block *before = predecessor(block, i);
        if (innermost_loop(loop->forest, before) == loop && ends_with_test(loop, before, depth + 1))
            return true;
    }
    return false;
}

/* The number of blocks in the top, or 0 if there is none of at most `max_size` quadruples. */
static int find_top(const Loop *loop, int max_size)
{
    bool has_passed_exit = false;
    int size = 0;
    for (int i = 0; i < loop->block_count && size <= max_size; i++) {
        const Block *block = loop->blocks[i];
        if (innermost_loop(loop->forest, block) != loop)
            break;
        if (has_passed_exit && runs_every_iteration(loop, block))
            return i;
        has_passed_exit |= has_exit(loop, block);
        size += block_cost(block);
    }
    return 0;
}

/* The copy of a test on constants folds away, so inversion then makes the code smaller. */
static bool first_test_is_constant(const Loop *loop)
{
    const Quad *test = loop->header->last;
    for (int i = 0; i < test->arg_count; i++) {
        Value *value = operand(test, i);
        if (defined_by(value, OP_PHI) && value->def->block == loop->header)
            value = copied_value(entry_value(loop, value->def));
        if (!is_constant(value))
            return false;
    }
    return true;
}

static bool is_below_top(const Loop *loop, const Block *body, const Block *block)
{
    const int *place = loop->forest->place;
    return loop_contains(loop, block) && place[block->id] >= place[body->id];
}

/* The body will be entered from the top and from its copy, so what it reads of the top must come
 * through a phi. */
static void pass_through_phi(const Loop *loop, Block *body, Value *value)
{
    Quad *phi = NULL;
    for (Use *use = value->uses, *next; use; use = next) {
        next = use->next;
        if (!is_below_top(loop, body, use_block(use)))
            continue;
        if (!phi)
            phi = phi_new(body, value->name, value->type);
        use_set(use, phi->result);
    }
    for (int i = 0; phi && i < phi->arg_count; i++)
        quad_set_arg(phi, i, value);
}

static void invert(const Loop *loop, int top_count, Arena *scratch)
{
    Block *header = loop->header;
    Block *body = loop->blocks[top_count];
    loop_close(loop, scratch);
    for (int i = 0; i < top_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->result)
                pass_through_phi(loop, body, quad->result);

    Edge *entry = loop_entry_edge(loop);
    Block *place = loop_back_edge(loop)->from;
    Clone clone = clone_first_iteration(loop, top_count, scratch);
    edge_redirect(entry, cloned_block(&clone, header));
    for (Quad *phi = header->first; phi->op == OP_PHI; phi = phi->next)
        quad_replace(phi, arg(phi, 0));

    for (int i = 0; i < top_count; i++) {
        block_move_after(loop->blocks[i], place);
        place = loop->blocks[i];
    }
}

static void consider_loop(PassContext *context, const Loop *loop)
{
    if (loop->has_irregular_cycle || loop_is_cold(loop) ||
        ends_with_test(loop, loop_back_edge(loop)->from, 0))
        return;
    bool saves_space = context->level == LEVEL_S;
    int top_count = find_top(loop, saves_space ? 1 : threshold(context, PARAM_INVERT_MAX_SIZE));
    if (top_count == 0 || (saves_space && !first_test_is_constant(loop)) ||
        loop_exit_blocks(loop, context->arena).count > MAX_EXITS)
        return;
    if (may_change_at(context, loop->blocks[top_count - 1]->last->pos,
                      "tested the loop once before it, and then at its bottom"))
        invert(loop, top_count, context->arena);
}

/* Outer loops come first: a top holds no inner loop, so inverting one leaves those as they were. */
void pass_invert_loops(PassContext *context)
{
    const LoopForest *forest = loops_normalize(context->function, context->arena);
    for (int i = forest->shallow.count - 1; i >= 0; i--)
        consider_loop(context, forest->shallow.items[i]);
}
