/* Copying loops: as a second version behind a test, or an iteration at a time. */
#include "opt/loop/duplicate.h"

#include "ir/cfg.h"
#include "opt/edit/loop_form.h"

void branch_on_guard(Block *block, const Guard *guard, Block *if_all_hold, Block *otherwise)
{
    Pos pos = block->last->pos;
    block_remove_terminator(block);
    for (int i = 0; i < guard->conditions.count; i++) {
        const Condition *condition = &guard->conditions.items[i];
        bool is_last = i == guard->conditions.count - 1;
        Block *next = is_last ? if_all_hold : block_new(block->function, block);
        Builder builder = {.block = block, .pos = pos};
        emit_branch(&builder, condition->relation, condition->x, condition->y, next, otherwise);
        block = next;
    }
    if (guard->conditions.count == 0)
        emit_jump(&(Builder){.block = block, .pos = pos}, if_all_hold);
}

Clone loop_duplicate(const Loop *loop, const Guard *guard, Arena *scratch)
{
    loop_close(loop, scratch);
    Block *chooser = loop_preheader(loop);
    Block *preheader = edge_split(loop_entry_edge(loop));

    BlockVec blocks = {0};
    VEC_PUSH(scratch, &blocks, preheader);
    for (int i = 0; i < loop->block_count; i++)
        VEC_PUSH(scratch, &blocks, loop->blocks[i]);
    Clone clone = {.arena = scratch, .function = chooser->function};
    clone_blocks(&clone, blocks.items, blocks.count, VEC_LAST(&blocks));

    branch_on_guard(chooser, guard, preheader, cloned_block(&clone, preheader));
    return clone;
}

Clone clone_first_iteration(const Loop *loop, int block_count, Arena *scratch)
{
    Block *header = loop->header;
    Clone clone = {.arena = scratch, .function = header->function};
    for (Quad *phi = header->first; phi->op == OP_PHI; phi = phi->next)
        clone_replace(&clone, phi->result, entry_value(loop, phi));
    clone_blocks(&clone, loop->blocks, block_count, loop_preheader(loop));
    return clone;
}

void loop_start_after(const Loop *loop, const Clone *iteration)
{
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(phi, loop_entry_edge(loop)->index,
                     cloned_value(iteration, next_value(loop, phi)));
}

Clone loop_peel(const Loop *loop, Arena *scratch)
{
    Clone clone = clone_first_iteration(loop, loop->block_count, scratch);
    Edge *into_copy = loop_entry_edge(loop);
    Block *preheader = edge_split(into_copy);
    block_move_after(preheader, cloned_block(&clone, loop->blocks[loop->block_count - 1]));
    edge_redirect(into_copy, cloned_block(&clone, loop->header));
    edge_redirect(cloned_edge(&clone, loop_back_edge(loop)), preheader);
    loop_start_after(loop, &clone);
    return clone;
}

void loop_peel_staying(const Loop *loop, const ExitTest *test, Arena *scratch)
{
    Clone clone = loop_peel(loop, scratch);
    edge_make_only(cloned_edge(&clone, test->stay));
}

void loop_run_once(const Loop *loop, const ExitTest *test)
{
    for (Quad *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        quad_replace(phi, entry_value(loop, phi));
    edge_make_only(test->exit);
}

void loop_write_out(const Loop *loop, const ExitTest *test, int64_t count, Arena *scratch)
{
    loop_close(loop, scratch);
    for (int i = 0; i < count; i++)
        loop_peel_staying(loop, test, scratch);
    loop_run_once(loop, test);
}
