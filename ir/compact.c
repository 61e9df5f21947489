/* Compaction. Whatever points to a block, a quadruple or a variable can be found from it, so each
 * moves by itself: it is copied, and its neighbours are told. */
#include "ir/compact.h"

#include "ir/graph_memo.h"

#include <assert.h>

/* ---- Blocks and edges ---- */

static EdgeVec copy_edge_list(Arena *arena, EdgeVec old)
{
    EdgeVec edges = {NEW_ARRAY(arena, Edge *, old.count), old.count, old.count};
    for (int i = 0; i < old.count; i++)
        edges.items[i] = old.items[i];
    return edges;
}

/* With its outgoing edges. Its quadruples learn of it when they move. */
static void move_block(Arena *arena, const Block *old)
{
    Block *block = NEW(arena, Block);
    *block = *old;
    block->id = block->function->block_count++;
    *(block->prev ? &block->prev->next : &block->function->entry) = block;
    *(block->next ? &block->next->prev : &block->function->last_block) = block;
    block->preds = copy_edge_list(arena, old->preds);
    for (int i = 0; i < block->preds.count; i++)
        block->preds.items[i]->to = block;
    block->succs = copy_edge_list(arena, old->succs);
    for (int i = 0; i < block->succs.count; i++) {
        Edge *edge = NEW(arena, Edge);
        *edge = *old->succs.items[i];
        edge->from = block;
        block->succs.items[i] = edge->to->preds.items[edge->index] = edge;
    }
}

/* ---- Quadruples and variables ---- */

static Value *move_variable(Arena *arena, const Value *old, Quad *def)
{
    Value *variable = NEW(arena, Value);
    *variable = *old;
    variable->def = def;
    if (variable->uses)
        variable->uses->link_to_this = &variable->uses;
    for (Use *use = variable->uses; use; use = use->next)
        use->value = variable;
    return variable;
}

static void move_use(Use *use, const Use *old, Quad *quad)
{
    *use = *old;
    use->quad = quad;
    if (!use->link_to_this)
        return;
    *use->link_to_this = use;
    if (use->next)
        use->next->link_to_this = &use->next;
}

static void move_quad(Arena *arena, Quad *quad, const Quad *old, Block *block)
{
    *quad = *old;
    quad->block = block;
    *(quad->prev ? &quad->prev->next : &block->first) = quad;
    *(quad->next ? &quad->next->prev : &block->last) = quad;
    if (quad->op == OP_PHI)
        quad->room = 0;
    quad->args = NEW_ARRAY(arena, Use, quad->arg_count);
    for (int i = 0; i < quad->arg_count; i++)
        move_use(&quad->args[i], &old->args[i], quad);
    if (quad->result)
        quad->result = move_variable(arena, old->result, quad);
}

void function_compact(Function *function)
{
    assert(function->in_ssa);
    Arena *old_arena = function->arena;
    Arena *arena = function->arena = arena_child(function->program->arena);
    graph_changed(function);
    function->block_count = 0;
    for (const Block *block = function->entry; block; block = block->next)
        move_block(arena, block);
    for (int i = 0; i < function->params.count; i++) {
        Param *param = &function->params.items[i];
        param->value = move_variable(arena, param->value, NULL);
    }
    /* Many walks look for a few operators, so the quadruples lie apart from their operands. */
    Arena quads = {.parent = arena};
    for (Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            move_quad(arena, NEW(&quads, Quad), quad, block);
    if (old_arena != function->program->arena)
        arena_free(old_arena);
}
