/* Jump threading: an edge on which the outcome of the next test is known goes past that test.
 *
 *     if a[i] = x then found := true else found := false;      if a[i] = x then A
 *     if found then A else B                              =>   else B
 *
 * The outcome is known when phis bring constants, or when a test on the way has settled it. What
 * stands before the test is copied for the edge, if it is short. The start of a cycle is not
 * copied, since that would give a loop a second way in.
 *
 * The exception is the flag that ends a loop, which is how PCL does without `break`:
 *
 *     while (i < n) and not found do                  while i < n do
 *       if a[i] = x then found := true          =>      if a[i] = x then (found := true, and leave)
 *       else i := i + 1                                 else i := i + 1
 *
 * The whole way from the assignment to the exit is copied. It may pass the loop's header, because
 * no edge of the copy leads back in. */
#include "ir/arithmetic.h"
#include "ir/dominators.h"
#include "opt/analysis/block_order.h"
#include "opt/analysis/implication.h"
#include "opt/analysis/loops.h"
#include "opt/analysis/match.h"
#include "opt/edit/clone.h"
#include "opt/passes.h"

enum {
    MAX_PATH_EDGES = 12, /* the most that thread-max-path may be */
    MAX_FOLDING_DEPTH = 3,
    MAX_EARLIER_BLOCKS = 12,
    MAX_COPIES_OF_A_BLOCK = 8,
    REPAIR_BUDGET_PER_BLOCK = 32,
};

typedef struct {
    PassContext *context;
    const Dominators *dominators;
    int known_blocks;
    bool *was_copied;      /* by block id: then the block no longer dominates what it did */
    int64_t repair_budget; /* in blocks visited */
} Threader;

/* ---- Past one test ---- */

/* The value once control has come along `edge`: a constant, if the edge's target can fold it. */
static Value *evaluate_along(const Edge *edge, Value *value, int depth)
{
    const Quad *def = value->def;
    if (!is_set_in(value, edge->to) || !quad_is_expression(def) || depth == MAX_FOLDING_DEPTH)
        return value_along(edge, value);
    Value *operands[MAX_EXPRESSION_OPERANDS];
    for (int i = 0; i < def->arg_count; i++) {
        operands[i] = evaluate_along(edge, operand(def, i), depth + 1);
        if (!is_constant(operands[i]))
            return value;
    }
    Value *folded = fold_quad(edge->to->function->program, def, operands);
    return folded ? folded : value;
}

/* The ways in which x can stand to y, given the tests on every path that ends with `edge`. */
static Orders possible_orders(const Threader *threader, const Edge *edge, Value *x, Value *y)
{
    Orders orders = orders_after(edge, x, y);
    const Block *block = edge->from;
    bool is_on_every_path = true;
    for (int i = 0; block && i < MAX_EARLIER_BLOCKS; i++) {
        if (is_on_every_path && block->preds.count == 1) {
            orders &= orders_after(block->preds.items[0], x, y);
            block = predecessor(block, 0);
        } else if (block->id < threader->known_blocks) {
            block = immediate_dominator(threader->dominators, block);
            is_on_every_path = block && !threader->was_copied[block->id];
        } else {
            break;
        }
    }
    return orders;
}

/* The edge by which control leaves the target of `edge`, if that is known. */
static Edge *predict(const Threader *threader, const Edge *edge)
{
    const Quad *test = edge->to->last;
    Value *operands[2] = {0};
    for (int i = 0; i < test->arg_count; i++)
        operands[i] = evaluate_along(edge, operand(test, i), 0);
    Edge *taken = edge_taken(test, operands);
    if (taken || test->op != OP_BRANCH)
        return taken;
    /* An earlier test of what this block sets was about the previous time round. */
    if (is_set_in(operands[0], edge->to) || is_set_in(operands[1], edge->to))
        return NULL;
    Orders possible = possible_orders(threader, edge, operands[0], operands[1]);
    if (!(possible & ~orders_of(test->relation)))
        return edge->to->succs.items[0];
    return possible & orders_of(test->relation) ? NULL : edge->to->succs.items[1];
}

/* The `j + 1` that steps a counter and also serves as a subscript. With two copies of
 * it, the loop passes would no longer see that j is a counter. */
static bool is_shared_step(const Quad *quad)
{
    if (quad->op != OP_ADD || !defined_by(arg(quad, 0), OP_PHI) || !is_constant(arg(quad, 1)))
        return false;
    bool is_step = false, is_subscript = false;
    for (const Use *use = quad->result->uses; use; use = use->next) {
        is_step |= use->quad == arg(quad, 0)->def;
        is_subscript |= use->quad->op == OP_ARRAY;
    }
    return is_step && is_subscript;
}

/* A quadruple that only the test reads dies with it. */
static bool is_cheap_to_copy(const PassContext *context, const Block *block)
{
    int allowed = context->level >= LEVEL_2 ? threshold(context, PARAM_THREAD_MAX_SIZE) : 0;
    for (const Quad *quad = block_body(block); quad != block->last; quad = quad->next) {
        bool serves_test = quad_is_expression(quad) && has_one_use(quad->result) &&
                           quad->result->uses->quad == block->last;
        if (quad->op != OP_COPY && !serves_test && (--allowed < 0 || is_shared_step(quad)))
            return false;
    }
    return true;
}

/* In an irreducible graph, folding a branch can make a block the start of a cycle. */
static bool feeds_itself(const Block *block)
{
    for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        for (int i = 0; i < phi->arg_count; i++)
            if (is_set_in(arg(phi, i), block))
                return true;
    return false;
}

/* Gives `entry` a copy of its target, and returns the copy of `onward`, an edge out of that. The
 * blocks that the repair of SSA form visits are taken from the budget. */
static Edge *copy_block_for(Edge *entry, const Edge *onward, int64_t *repair_budget, Arena *arena)
{
    Block *block = entry->to;
    Clone clone = {.arena = arena, .function = block->function};
    for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(&clone, phi->result, arg(phi, entry->index));
    clone_blocks(&clone, &block, 1, entry->from);
    edge_redirect(entry, cloned_block(&clone, block));
    *repair_budget -= repair_uses_after_clone(&clone, &block, 1);
    return cloned_edge(&clone, onward);
}

/* Gives `entries` a copy of their target, which leaves by `exit` without a test. */
static void thread(Threader *threader, EdgeVec entries, const Edge *exit)
{
    Edge *entry = entries.count == 1 ? entries.items[0] : edges_join(entries)->succs.items[0];
    threader->was_copied[exit->from->id] = true;
    edge_make_only(copy_block_for(entry, exit, &threader->repair_budget, threader->context->arena));
}

/* Collects the incoming edges that agree with the first one whose outcome is known. */
static Edge *find_known_entries(const Threader *threader, const Block *block, EdgeVec *entries)
{
    Edge *exit = NULL;
    for (int i = 0; i < block->preds.count; i++) {
        Edge *predicted = predict(threader, block->preds.items[i]);
        if (predicted && (!exit || predicted == exit)) {
            exit = predicted;
            VEC_PUSH(threader->context->arena, entries, block->preds.items[i]);
        }
    }
    return exit;
}

static void thread_through(Threader *threader, Block *block)
{
    PassContext *context = threader->context;
    for (int copies = 0; copies < MAX_COPIES_OF_A_BLOCK; copies++) {
        EdgeVec entries = {0};
        Edge *exit = find_known_entries(threader, block, &entries);
        if (!exit)
            return;
        if (entries.count == block->preds.count) {
            if (may_change(context, block->last, "the outcome is known on every path to this test"))
                edge_make_only(exit);
            return;
        }
        if (threader->repair_budget < 0 || !is_cheap_to_copy(context, block) ||
            feeds_itself(block) ||
            !may_change(context, block->last,
                        "the path from line %d knows the outcome, and skips "
                        "this test",
                        entries.items[0]->from->last->pos.line))
            return;
        thread(threader, entries, exit);
    }
}

/* ---- Out of a loop ---- */

/* The way from where a flag is set to the edge that then leaves the loop. */
typedef struct {
    Edge *edges[MAX_PATH_EDGES];
    bool is_decided[MAX_PATH_EDGES]; /* the edge's source cannot take another */
    int count;
} Path;

/* The edge that the block at the end of the path is known to take, or NULL. */
static Edge *decided_edge(const Path *path, const Block *block)
{
    const Quad *test = block->last;
    if (test->op != OP_BRANCH)
        return test->op == OP_JUMP ? block->succs.items[0] : NULL;
    Value *operands[] = {operand(test, 0), operand(test, 1)};
    for (int i = path->count - 1; i >= 0; i--)
        for (int j = 0; j < COUNT_OF(operands); j++)
            operands[j] = value_along(path->edges[i], operands[j]);
    return edge_taken(test, operands);
}

/* The edge that stays in the loop, if the block's other one leaves it. */
static Edge *only_staying_edge(const Loop *loop, const Block *block)
{
    if (block->last->op != OP_BRANCH ||
        loop_contains(loop, successor(block, 0)) == loop_contains(loop, successor(block, 1)))
        return NULL;
    return block->succs.items[loop_contains(loop, successor(block, 1))];
}

static bool has_passed(const Path *path, const Block *block)
{
    for (int i = 0; i < path->count; i++)
        if (path->edges[i]->from == block)
            return true;
    return false;
}

static bool find_way_out(const PassContext *context, const Loop *loop, Edge *start, Path *path)
{
    *path = (Path){{start}, .count = 1};
    for (const Block *block = start->to; loop_contains(loop, block);) {
        if (path->count >= threshold(context, PARAM_THREAD_MAX_PATH) ||
            innermost_loop(loop->forest, block) != loop || has_passed(path, block) ||
            !is_cheap_to_copy(context, block))
            return false;
        Edge *decided = decided_edge(path, block);
        Edge *next = decided ? decided : only_staying_edge(loop, block);
        if (!next)
            return false;
        path->is_decided[path->count] = decided;
        path->edges[path->count++] = next;
        block = next->to;
    }
    return true;
}

static void copy_path(const Path *path, int64_t *repair_budget, Arena *arena)
{
    Edge *entry = path->edges[0];
    for (int i = 1; i < path->count; i++) {
        entry = copy_block_for(entry, path->edges[i], repair_budget, arena);
        if (path->is_decided[i])
            edge_make_only(entry);
    }
}

static bool sets_flag(const Edge *edge)
{
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->type == TYPE_BOOLEAN && is_constant(operand(phi, edge->index)))
            return true;
    return false;
}

/* An edge that is threaded leaves the list, so that is visited from its end. */
static void thread_entries(PassContext *context, const Loop *loop, const Block *block,
                           int64_t *repair_budget)
{
    for (int i = block->preds.count - 1; i >= 0 && block->preds.count > 1 && *repair_budget >= 0;
         i--) {
        Edge *edge = block->preds.items[i];
        Path path;
        if (loop_contains(loop, edge->from) && sets_flag(edge) &&
            find_way_out(context, loop, edge, &path) &&
            may_change(context, path.edges[path.count - 1]->from->last,
                       "the path from line %d has set a flag, and leaves the loop at once",
                       edge->from->last->pos.line))
            copy_path(&path, repair_budget, context->arena);
    }
}

/* Outer loops come first, since a copy is in no loop as far as the analysis knows. */
static void thread_flags(PassContext *context, int64_t repair_budget)
{
    const LoopForest *forest = loops_find(context->function, context->arena);
    for (int i = forest->shallow.count - 1; i >= 0; i--) {
        const Loop *loop = forest->shallow.items[i];
        for (int j = 0; j < loop->block_count && !loop->has_irregular_cycle; j++)
            thread_entries(context, loop, loop->blocks[j], &repair_budget);
    }
}

static bool merges_booleans(const Block *block)
{
    for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->type == TYPE_BOOLEAN)
            return true;
    return false;
}

void pass_thread_jumps(PassContext *context)
{
    Function *function = context->function;
    BlockOrder order = block_order_find(function, context->arena);
    Threader threader = {
        .context = context,
        .dominators = dominators_find(function, context->arena),
        .known_blocks = function->block_count,
        .was_copied = NEW_ARRAY(context->arena, bool, function->block_count),
        .repair_budget = (int64_t)REPAIR_BUDGET_PER_BLOCK * order.blocks.count,
    };
    bool has_flag = false;
    for (int i = 0; i < order.blocks.count; i++) {
        Block *block = order.blocks.items[i];
        has_flag |= order.starts_cycle[block->id] && merges_booleans(block);
        if (block->succs.count > 1 && !order.starts_cycle[block->id])
            thread_through(&threader, block);
    }
    if (has_flag)
        thread_flags(context, threader.repair_budget);
}
