/* Finding natural loops.
 *
 * Headers are taken from the bottom of the dominator tree, so inner loops come first. From each
 * back edge a walk goes backwards to the header, and steps over a loop found earlier as if it were
 * one block. Each block is so visited once, however deep the nest. */
#include "opt/analysis/loops.h"

#include "ir/cfg.h"
#include "ir/graph_memo.h"

typedef struct {
    LoopForest *forest;
    Arena *arena;
    LoopVec top; /* by loop id: a shortcut towards the outermost loop found around it so far */
    BlockVec work;
} Finder;

static Loop *outermost_so_far(Finder *finder, Loop *loop)
{
    Loop **top = finder->top.items;
    while (top[loop->id] != loop) {
        top[loop->id] = top[top[loop->id]->id];
        loop = top[loop->id];
    }
    return loop;
}

/* Queues the predecessors that `header` dominates. */
static void queue_predecessors(Finder *finder, const Block *block, const Block *header)
{
    for (int i = 0; i < block->preds.count; i++)
        if (dominates(finder->forest->dominators, header, predecessor(block, i)))
            VEC_PUSH(finder->arena, &finder->work, predecessor(block, i));
}

static void add_to_loop(Finder *finder, Loop *loop, Block *block)
{
    Loop **owner = &finder->forest->innermost[block->id];
    if (!*owner) {
        *owner = loop;
        loop->block_count++;
        queue_predecessors(finder, block, loop->header);
        return;
    }
    Loop *inner = outermost_so_far(finder, *owner);
    if (inner == loop)
        return;
    inner->parent = finder->top.items[inner->id] = loop;
    loop->block_count += inner->block_count;
    loop->height = MAX(loop->height, inner->height + 1);
    queue_predecessors(finder, inner->header, loop->header);
}

static void find_loop_at(Finder *finder, Block *header)
{
    queue_predecessors(finder, header, header);
    if (finder->work.count == 0)
        return;
    LoopForest *forest = finder->forest;
    Loop *loop = NEW(finder->arena, Loop);
    *loop = (Loop){.id = forest->all.count, .forest = forest, .header = header, .block_count = 1};
    forest->innermost[header->id] = loop;
    VEC_PUSH(finder->arena, &forest->all, loop);
    VEC_PUSH(finder->arena, &finder->top, loop);
    while (finder->work.count > 0)
        add_to_loop(finder, loop, VEC_POP(&finder->work));
    if (loop->height <= MAX_LOOP_HEIGHT)
        VEC_PUSH(finder->arena, &forest->shallow, loop);
}

/* Deals the blocks out in reverse postorder. A header reserves room for its whole loop. */
static void order_blocks(LoopForest *forest, Arena *arena)
{
    BlockVec blocks = forest->dominators->reverse_postorder;
    int *next_place = NEW_ARRAY(arena, int, forest->all.count), next_outside = 0;
    forest->order = (BlockVec){NEW_ARRAY(arena, Block *, blocks.count), blocks.count, blocks.count};
    for (int i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        Loop *loop = forest->innermost[block->id];
        if (loop && loop->header == block) {
            int *around = loop->parent ? &next_place[loop->parent->id] : &next_outside;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            loop->blocks = &forest->order.items[*around];
            next_place[loop->id] = *around;
            *around += loop->block_count;
        }
        int place = loop ? next_place[loop->id]++ : next_outside++;
        forest->place[block->id] = place;
        forest->order.items[place] = block;
    }
}

/* An edge that goes backwards, but not to a dominator, closes a cycle with two ways in. */
static void mark_irregular_cycles(LoopForest *forest)
{
    for (int place = 0; place < forest->order.count; place++) {
        Block *block = forest->order.items[place];
        for (int i = 0; i < block->succs.count; i++) {
            Block *target = successor(block, i);
            if (forest->place[target->id] > place || dominates(forest->dominators, target, block))
                continue;
            Loop *loop = forest->innermost[target->id];
            if (loop && loop->header == target)
                loop = loop->parent;
            for (; loop && !loop->has_irregular_cycle; loop = loop->parent)
                loop->has_irregular_cycle = true;
        }
    }
}

static LoopForest *build_forest(const Function *function, Arena *arena)
{
    LoopForest *forest = NEW(arena, LoopForest);
    forest->dominators = dominators_find(function, arena);
    forest->known_blocks = function->block_count;
    forest->innermost = NEW_ARRAY(arena, Loop *, function->block_count);
    forest->place = NEW_ARRAY(arena, int, function->block_count);
    for (int id = 0; id < function->block_count; id++)
        forest->place[id] = -1;

    Finder finder = {.forest = forest, .arena = arena};
    BlockVec preorder = forest->dominators->preorder;
    for (int i = preorder.count - 1; i > 0; i--)
        find_loop_at(&finder, preorder.items[i]);
    order_blocks(forest, arena);
    mark_irregular_cycles(forest);
    return forest;
}

LoopForest *loops_find(const Function *function, Arena *arena)
{
    GraphMemo *memo = memo_or(function, &(GraphMemo){.arena = arena});
    if (!memo->loops)
        memo->loops = build_forest(function, memo->arena);
    return memo->loops;
}

EdgeVec loop_exits(const Loop *loop, Arena *arena)
{
    EdgeVec exits = {0};
    for (int i = 0; i < loop->block_count; i++) {
        EdgeVec succs = loop->blocks[i]->succs;
        for (int j = 0; j < succs.count; j++)
            if (!loop_contains(loop, succs.items[j]->to))
                VEC_PUSH(arena, &exits, succs.items[j]);
    }
    return exits;
}

int loop_size(const Loop *loop)
{
    int size = 0;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            size += quad->op != OP_PHI && quad->op != OP_JUMP;
    return size;
}

Edge *loop_entry_edge(const Loop *loop)
{
    Edge **edges = loop->header->preds.items;
    return edges[loop_contains(loop, edges[0]->from)];
}

Edge *loop_back_edge(const Loop *loop)
{
    Edge **edges = loop->header->preds.items;
    return edges[!loop_contains(loop, edges[0]->from)];
}

/* The first edge into each block stands for it. */
BlockVec loop_exit_blocks(const Loop *loop, Arena *arena)
{
    EdgeVec exits = loop_exits(loop, arena);
    BlockVec blocks = {0};
    for (int i = 0; i < exits.count; i++)
        if (exits.items[i]->index == 0)
            VEC_PUSH(arena, &blocks, exits.items[i]->to);
    return blocks;
}
