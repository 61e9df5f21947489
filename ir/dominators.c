/* Dominators, by Lengauer and Tarjan's method in its simple form.
 *
 * The textbook's iteration is shorter, but it is quadratic where one block has thousands of
 * predecessors, as after a long `else if` chain. Here blocks go by their number in a depth-first
 * walk. A block's semidominator is the earliest block from which a path reaches it through later
 * blocks only; its immediate dominator follows from the semidominators on its path in the walk. */
#include "ir/dominators.h"

#include "ir/cfg.h"
#include "ir/graph_memo.h"

/* Number 0 is no block. */
typedef struct {
    Block *block;
    int parent; /* in the walk */
    int edges_tried;
    int semi, dominator;
    int ancestor, best; /* a shortcut up the walk, and the least semidominator's owner below it */
    int first_waiting, next_waiting; /* the blocks whose semidominator this is */
} Vertex;

typedef struct {
    Vertex *vertices;
    int count;
    int *number; /* by block id */
    int *path;
} Search;

static int visit(Search *search, Block *block, int parent)
{
    int v = search->number[block->id] = ++search->count;
    search->vertices[v] = (Vertex){.block = block, .parent = parent, .semi = v, .best = v};
    return v;
}

static void number_blocks(Search *search, Block *entry)
{
    for (int v = visit(search, entry, 0); v != 0;) {
        Vertex *vertex = &search->vertices[v];
        if (vertex->edges_tried == vertex->block->succs.count) {
            v = vertex->parent;
            continue;
        }
        Block *next = successor(vertex->block, vertex->edges_tried++);
        if (!search->number[next->id])
            v = visit(search, next, v);
    }
}

/* Of v and its ancestors that are done, the one with the least semidominator. Shortens the path
 * for the next time. */
static int best_ancestor(Search *search, int v)
{
    Vertex *vertices = search->vertices;
    int length = 0;
    for (int u = v; vertices[vertices[u].ancestor].ancestor; u = vertices[u].ancestor)
        search->path[length++] = u;
    while (length > 0) {
        Vertex *below = &vertices[search->path[--length]], *above = &vertices[below->ancestor];
        if (vertices[above->best].semi < vertices[below->best].semi)
            below->best = above->best;
        below->ancestor = above->ancestor;
    }
    return vertices[v].best;
}

static void find_semidominator(Search *search, int v)
{
    Vertex *vertices = search->vertices, *vertex = &vertices[v];
    for (int i = 0; i < vertex->block->preds.count; i++) {
        int u = search->number[predecessor(vertex->block, i)->id];
        if (u == 0)
            continue;
        int semi = vertices[best_ancestor(search, u)].semi;
        vertex->semi = MIN(vertex->semi, semi);
    }
    vertex->next_waiting = vertices[vertex->semi].first_waiting;
    vertices[vertex->semi].first_waiting = v;
    vertex->ancestor = vertex->parent;
}

static void find_immediate_dominators(Search *search)
{
    Vertex *vertices = search->vertices;
    for (int v = search->count; v > 1; v--) {
        find_semidominator(search, v);
        int parent = vertices[v].parent;
        for (int w = vertices[parent].first_waiting; w; w = vertices[w].next_waiting) {
            int best = best_ancestor(search, w);
            vertices[w].dominator = vertices[best].semi < vertices[w].semi ? best : parent;
        }
        vertices[parent].first_waiting = 0;
    }
    /* Where that is not the semidominator, it names a block with the same dominator. */
    for (int v = 2; v <= search->count; v++)
        if (vertices[v].dominator != vertices[v].semi)
            vertices[v].dominator = vertices[vertices[v].dominator].dominator;
}

/* Links each block to its parent. Until number_tree, `last` counts the blocks below it. */
static void link_tree(Dominators *tree, const Search *search)
{
    for (int i = tree->reverse_postorder.count - 1; i > 0; i--) {
        Block *block = tree->reverse_postorder.items[i];
        DomNode *node = &tree->nodes[block->id];
        const Vertex *vertex = &search->vertices[search->number[block->id]];
        node->parent = search->vertices[vertex->dominator].block;
        DomNode *parent = &tree->nodes[node->parent->id];
        node->next_sibling = parent->first_child;
        parent->first_child = block;
        parent->last += node->last + 1;
    }
}

static void number_tree(Dominators *tree)
{
    for (int i = 0; i < tree->reverse_postorder.count; i++) {
        Block *block = tree->reverse_postorder.items[i];
        const DomNode *node = &tree->nodes[block->id];
        tree->preorder.items[node->first] = block;
        int place = node->first + 1;
        for (Block *child = node->first_child; child; child = tree->nodes[child->id].next_sibling) {
            DomNode *below = &tree->nodes[child->id];
            below->depth = node->depth + 1;
            below->first = place;
            below->last += place;
            place = below->last + 1;
        }
    }
}

static Dominators *build_tree(const Function *function, Arena *arena)
{
    Dominators *tree = NEW(arena, Dominators);
    tree->nodes = NEW_ARRAY(arena, DomNode, function->block_count);
    tree->reverse_postorder = reverse_postorder(function, arena);
    int count = tree->reverse_postorder.count;
    tree->preorder = (BlockVec){NEW_ARRAY(arena, Block *, count), count, count};

    Search search = {.vertices = NEW_ARRAY(arena, Vertex, count + 1),
                     .number = NEW_ARRAY(arena, int, function->block_count),
                     .path = NEW_ARRAY(arena, int, count)};
    number_blocks(&search, function->entry);
    find_immediate_dominators(&search);
    link_tree(tree, &search);
    number_tree(tree);
    for (int id = 0; id < function->block_count; id++)
        if (!search.number[id])
            tree->nodes[id].first = tree->nodes[id].last = -1;
    return tree;
}

Dominators *dominators_find(const Function *function, Arena *arena)
{
    GraphMemo *memo = memo_or(function, &(GraphMemo){.arena = arena});
    if (!memo->dominators)
        memo->dominators = build_tree(function, memo->arena);
    return memo->dominators;
}
