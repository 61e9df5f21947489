/* Replacing a call by a copy of blocks. */
#include "opt/calls/expand.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/inlined.h"
#include "opt/edit/clone.h"
#include "target/costs.h"

BlockVec blocks_of(const Function *function, Arena *arena)
{
    BlockVec blocks = {0};
    for (Block *block = function->entry; block; block = block->next)
        VEC_PUSH(arena, &blocks, block);
    return blocks;
}

int blocks_code_size(BlockVec blocks)
{
    int size = 0, free_quads = 0;
    for (int i = 0; i < blocks.count; i++)
        for (const Quad *quad = blocks.items[i]->first; quad; quad = quad->next) {
            size += quad_code_size(quad);
            free_quads += quad_code_size(quad) == 0 && !op_is(quad->op, OP_CHECKS);
        }
    return size + free_quads / 8;
}

static BlockVec copy_blocks(Clone *clone, BlockVec blocks, Block *after)
{
    clone_blocks(clone, blocks.items, blocks.count, after);
    BlockVec copy = {NEW_ARRAY(clone->arena, Block *, blocks.count), blocks.count, blocks.count};
    for (int i = 0; i < blocks.count; i++)
        copy.items[i] = cloned_block(clone, blocks.items[i]);
    return copy;
}

BlockVec copy_for_call(const Quad *call, BlockVec body, Arena *arena)
{
    const Function *callee = call->callee;
    Clone clone = {.arena = arena, .function = call->block->function};
    for (int i = 0; i < call->arg_count; i++)
        clone_replace(&clone, callee->params.items[i].value, arg(call, i));
    for (int i = 0, count = callee->slots.count; i < count; i++)
        clone_slot(&clone, callee->slots.items[i]);
    BlockVec copy = copy_blocks(&clone, body, call->block);
    record_inlining(call, copy, arena);
    return copy;
}

Value *join_returns(BlockVec copy, Block *join, Type type)
{
    Quad *phi = type == TYPE_NONE ? NULL : phi_new(join, NULL, type);
    for (int i = 0; i < copy.count; i++) {
        Quad *last = copy.items[i]->last;
        if (last->op != OP_RETURN)
            continue;
        Builder builder = {.block = copy.items[i], .pos = last->pos};
        Value *returned = phi ? arg(last, 0) : NULL;
        block_remove_terminator(builder.block);
        const Edge *edge = emit_jump(&builder, join);
        if (phi)
            quad_set_arg(phi, edge->index, returned);
    }
    return phi ? phi->result : NULL;
}

void replace_call(Quad *call, BlockVec copy)
{
    Block *head = call->block;
    block_move_after(block_split_before(call), VEC_LAST(&copy));
    edge_redirect(head->succs.items[0], copy.items[0]);
    Value *result = join_returns(copy, call->block, call->result ? call->result->type : TYPE_NONE);
    if (!result) {
        quad_remove(call);
        return;
    }
    quad_replace(call, result);
    if (result->def->arg_count == 1)
        quad_replace(result->def, arg(result->def, 0));
}
