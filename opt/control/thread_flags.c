/* Threading for the flag that ends a loop, which is how PCL does without `break`.
 *
 *     while (i < n) and not found do                  while i < n do
 *       if a[i] = x then found := true          =>      if a[i] = x then (found := true, and leave)
 *       else i := i + 1                                 else i := i + 1
 *
 * The way from where the flag is set to the test that then ends the loop is copied. It may pass the
 * loop's header: no edge of the copy leads back in. */
#include "opt/analysis/loops.h"
#include "opt/analysis/match.h"
#include "opt/control/thread_jumps.h"

enum {
    MAX_PATH_EDGES = 6
};

/* It ends with the edge that leaves the loop. */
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
        if (path->count == MAX_PATH_EDGES || innermost_loop(loop->forest, block) != loop ||
            has_passed(path, block) || !is_cheap_to_copy(context, block))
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
void thread_flags(PassContext *context, int64_t repair_budget)
{
    const LoopForest *forest = loops_find(context->function, context->arena);
    for (int i = forest->shallow.count - 1; i >= 0; i--) {
        const Loop *loop = forest->shallow.items[i];
        for (int j = 0; j < loop->block_count && !loop->has_irregular_cycle; j++)
            thread_entries(context, loop, loop->blocks[j], &repair_budget);
    }
}
