/* Editing the control-flow graph. */
#include "ir/cfg.h"

#include "ir/arithmetic.h"
#include "ir/builder.h"
#include "ir/graph_memo.h"

#include <assert.h>

static Arena *arena_of(const Block *block)
{
    return &block->function->program->graph_arena;
}

static bool is_phi(const Quad *quad)
{
    return quad && quad->op == OP_PHI;
}

Quad *block_body(const Block *block)
{
    Quad *quad = block->first;
    while (is_phi(quad))
        quad = quad->next;
    return quad;
}

/* ---- The list of blocks ---- */

static void link_block(Block *block, Block *after)
{
    Function *function = block->function;
    block->prev = after;
    block->next = after ? after->next : NULL;
    *(after ? &after->next : &function->entry) = block;
    *(block->next ? &block->next->prev : &function->last_block) = block;
}

static void unlink_block(Block *block)
{
    assert(block->prev && "the entry stays first");
    block->prev->next = block->next;
    *(block->next ? &block->next->prev : &block->function->last_block) = block->prev;
}

Block *block_new(Function *function, Block *after)
{
    Block *block = NEW(&function->program->graph_arena, Block);
    block->id = function->block_count++;
    block->function = function;
    graph_changed(function);
    link_block(block, after ? after : function->last_block);
    return block;
}

void block_move_after(Block *block, Block *after)
{
    if (block == after)
        return;
    unlink_block(block);
    link_block(block, after);
}

/* ---- Edges ---- */

/* A phi's room for operands doubles, so a block with n predecessors is built in O(n). */
static void add_phi_arg(Quad *phi)
{
    if (phi->arg_count >= phi->room) {
        phi->room = 2 * phi->arg_count + 1;
        Use *args = NEW_ARRAY(phi->block->function->arena, Use, phi->room);
        for (int i = 0; i < phi->room; i++)
            args[i].quad = phi;
        for (int i = 0; i < phi->arg_count; i++) {
            use_set(&args[i], arg(phi, i));
            use_set(&phi->args[i], NULL);
        }
        phi->args = args;
    }
    phi->arg_count++;
}

static void attach(Edge *edge, Block *to)
{
    graph_changed(to->function);
    edge->to = to;
    edge->index = to->preds.count;
    VEC_PUSH(arena_of(to), &to->preds, edge);
    for (Quad *phi = to->first; is_phi(phi); phi = phi->next)
        add_phi_arg(phi);
}

static void detach(const Edge *edge)
{
    Block *to = edge->to;
    graph_changed(edge->from->function);
    Edge *last = VEC_POP(&to->preds);
    for (Quad *phi = to->first; is_phi(phi); phi = phi->next) {
        quad_set_arg(phi, edge->index, arg(phi, last->index));
        quad_set_arg(phi, last->index, NULL);
        phi->arg_count--;
    }
    last->index = edge->index;
    to->preds.items[last->index] = last;
}

Edge *edge_add(Block *from, Block *to)
{
    Edge *edge = NEW(arena_of(from), Edge);
    edge->from = from;
    VEC_PUSH(arena_of(from), &from->succs, edge);
    attach(edge, to);
    return edge;
}

void edge_redirect(Edge *edge, Block *to)
{
    detach(edge);
    attach(edge, to);
}

void edge_copy_phi_args(Edge *edge, const Edge *model)
{
    assert(edge->to == model->to);
    for (Quad *phi = edge->to->first; is_phi(phi); phi = phi->next)
        quad_set_arg(phi, edge->index, arg(phi, model->index));
}

/* A block on the way along `edge`, printed where it is most likely to be fallen through. */
static Block *block_on_the_way(const Edge *edge)
{
    Block *from = edge->from, *to = edge->to;
    bool falls_into_target = !to->prev->last || to->prev->succs.count == 0 || to->prev == from;
    return block_new(from->function, falls_into_target ? to->prev : from);
}

Block *edge_split(Edge *edge)
{
    Block *middle = block_on_the_way(edge);
    Pos pos = edge->from->last ? edge->from->last->pos : (Pos){0};
    quad_insert(quad_new(middle->function, OP_JUMP, TYPE_NONE, 0, pos), middle, NULL);

    /* The new edge takes over the old one's index, so the target's phis need no change. */
    Edge *onward = NEW(arena_of(middle), Edge);
    *onward = (Edge){middle, edge->to, .index = edge->index};
    VEC_PUSH(arena_of(middle), &middle->succs, onward);
    edge->to->preds.items[edge->index] = onward;
    attach(edge, middle);
    return middle;
}

static bool edges_agree(const Quad *phi, EdgeVec edges)
{
    for (int i = 1; i < edges.count; i++)
        if (arg(phi, edges.items[i]->index) != arg(phi, edges.items[0]->index))
            return false;
    return true;
}

/* What `phi` gets from `edges` once they all pass through `join`. A new phi there is made for the
 * edges that `join` is about to have. */
static Value *joined_value(const Quad *phi, EdgeVec edges, Block *join)
{
    if (edges_agree(phi, edges))
        return arg(phi, edges.items[0]->index);
    Quad *merge = quad_new(join->function, OP_PHI, phi->type, edges.count, phi->pos);
    for (int i = 0; i < edges.count; i++)
        quad_set_arg(merge, i, arg(phi, edges.items[i]->index));
    quad_set_result(merge, variable_new(join->function, phi->result->name, phi->type));
    quad_insert(merge, join, join->last);
    return merge->result;
}

Block *edges_join(EdgeVec edges)
{
    if (edges.count == 1)
        return edge_split(edges.items[0]);
    Block *target = edges.items[0]->to;
    Block *join = block_on_the_way(VEC_LAST(&edges));
    Builder builder = {.block = join, .pos = VEC_LAST(&edges)->from->last->pos};
    Edge *onward = emit_jump(&builder, target);
    for (Quad *phi = target->first; is_phi(phi); phi = phi->next)
        quad_set_arg(phi, onward->index, joined_value(phi, edges, join));
    for (int i = 0; i < edges.count; i++) {
        Edge *edge = edges.items[i];
        detach(edge);
        *edge = (Edge){edge->from, join, i, edge->percent, edge->counts};
        VEC_PUSH(arena_of(join), &join->preds, edge);
    }
    return join;
}

/* ---- Terminators ---- */

int edge_with_vectors(const Quad *branch)
{
    if (branch->op != OP_BRANCH || !branch->block->function->in_ssa ||
        !defined_by(arg(branch, 0), OP_SUPPORTS) || !is_constant(arg(branch, 1)) ||
        (branch->relation != REL_EQ && branch->relation != REL_NE))
        return -1;
    return !relation_holds(branch->relation, TYPE_BOOLEAN, (Scalar){.integer = true},
                           arg(branch, 1)->constant);
}

static void remove_edges_except(Block *block, Edge *kept)
{
    for (int i = 0; i < block->succs.count; i++)
        if (block->succs.items[i] != kept)
            detach(block->succs.items[i]);
    block->succs.count = 0;
    if (kept)
        VEC_PUSH(arena_of(block), &block->succs, kept);
}

void block_remove_terminator(Block *block)
{
    remove_edges_except(block, NULL);
    quad_remove(block->last);
}

void edge_make_only(Edge *edge)
{
    Block *block = edge->from;
    Quad *jump = quad_new(block->function, OP_JUMP, TYPE_NONE, 0, block->last->pos);
    remove_edges_except(block, edge);
    quad_remove(block->last);
    quad_insert(jump, block, NULL);
}

void branch_swap_edges(Block *block)
{
    graph_changed(block->function);
    Edge *first = block->succs.items[0];
    block->succs.items[0] = block->succs.items[1];
    block->succs.items[1] = first;
}

/* ---- Whole blocks ---- */

/* Moves `first`, what follows it and the outgoing edges to the end of `to`. */
static void move_tail(Quad *first, Block *to)
{
    Block *from = first->block;
    for (Quad *quad = first, *next; quad; quad = next) {
        next = quad->next;
        quad_insert(quad, to, NULL);
    }
    to->succs = from->succs;
    from->succs = (EdgeVec){0};
    for (int i = 0; i < to->succs.count; i++)
        to->succs.items[i]->from = to;
}

Block *block_split_before(Quad *quad)
{
    Block *head = quad->block;
    Block *tail = block_new(head->function, head);
    move_tail(quad, tail);
    emit_jump(&(Builder){.block = head, .pos = quad->pos}, tail);
    return tail;
}

void block_absorb_successor(Block *block)
{
    Block *next = successor(block, 0);
    assert(block->succs.count == 1 && next->preds.count == 1 && next != block);
    while (is_phi(next->first))
        quad_replace(next->first, arg(next->first, 0));
    block_remove_terminator(block);
    move_tail(next->first, block);
    block_remove(next);
}

void block_remove(Block *block)
{
    remove_edges_except(block, NULL);
    while (block->first)
        quad_remove(block->first);
    graph_changed(block->function);
    unlink_block(block);
    block->function = NULL;
}

/* ---- Walking ---- */

/* Successors are tried last first, so that the order follows the source where it can. */
static BlockVec walk_blocks(const Function *function, Arena *arena)
{
    int size = function->block_count;
    /* The stack grows from the start of one array, and the finished blocks from its end. */
    Block **blocks = NEW_ARRAY(arena, Block *, size);
    int *edges_tried = NEW_ARRAY(arena, int, size);
    bool *seen = NEW_ARRAY(arena, bool, size);
    int depth = 0, finished = size;

    blocks[depth++] = function->entry;
    while (depth > 0) {
        Block *block = blocks[depth - 1];
        if (edges_tried[block->id] == block->succs.count) {
            depth--;
            blocks[--finished] = block;
            continue;
        }
        Block *next = successor(block, block->succs.count - ++edges_tried[block->id]);
        if (!seen[next->id]) {
            seen[next->id] = true;
            blocks[depth++] = next;
        }
    }
    return (BlockVec){blocks + finished, size - finished, size - finished};
}

BlockVec reverse_postorder(const Function *function, Arena *arena)
{
    GraphMemo *memo = memo_or(function, &(GraphMemo){.arena = arena});
    if (memo->reverse_postorder.count == 0)
        memo->reverse_postorder = walk_blocks(function, memo->arena);
    return memo->reverse_postorder;
}

bool remove_unreachable_blocks(Function *function, Arena *scratch)
{
    BlockVec order = reverse_postorder(function, scratch);
    bool *reached = NEW_ARRAY(scratch, bool, function->block_count);
    for (int i = 0; i < order.count; i++)
        reached[order.items[i]->id] = true;

    bool removed = false;
    for (Block *block = function->entry; block; block = block->next) {
        if (!reached[block->id]) {
            block_remove(block);
            removed = true;
        }
    }
    return removed;
}
