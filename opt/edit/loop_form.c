/* Putting loops into loop form, and closing them. */
#include "opt/edit/loop_form.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/graph_memo.h"
#include "opt/edit/ssa_repair.h"

/* The edges into `block` from inside the loop, or else those from outside. */
static EdgeVec edges_from(const Loop *loop, bool inside, const Block *block, Arena *arena)
{
    EdgeVec edges = {0};
    for (int i = 0; i < block->preds.count; i++)
        if (loop_contains(loop, predecessor(block, i)) == inside)
            VEC_PUSH(arena, &edges, block->preds.items[i]);
    return edges;
}

/* Gives the header one edge from a preheader and one from a latch. */
static void join_header_edges(const Loop *loop, Arena *arena)
{
    Block *header = loop->header;
    EdgeVec entries = edges_from(loop, false, header, arena);
    EdgeVec back_edges = edges_from(loop, true, header, arena);
    if (entries.count != 1 || entries.items[0]->from->succs.count > 1)
        block_move_after(edges_join(entries), header->prev);
    if (back_edges.count > 1)
        edges_join(back_edges);
}

/* Gives the target of each of a loop's exits only predecessors in the loop. Inner loops have been
 * done, so an edge that leaves them too may by now lead to a new block, whose own edge is the exit;
 * the next round deals with that. */
static void separate_exits(EdgeVec exits, Arena *arena)
{
    Map to_target = {0};
    for (int i = 0; i < exits.count; i++) {
        const Block *target = exits.items[i]->to;
        if (target->preds.count == 1)
            continue;
        if (!map_get(&to_target, (uint64_t)target->id))
            map_put(arena, &to_target, (uint64_t)target->id, NEW(arena, EdgeVec));
        EdgeVec *group = map_get(&to_target, (uint64_t)target->id);
        VEC_PUSH(arena, group, exits.items[i]);
    }
    for (int i = 0; i < exits.count; i++) {
        Block *target = exits.items[i]->to;
        EdgeVec *group = map_get(&to_target, (uint64_t)target->id);
        if (group && group->count < target->preds.count)
            edges_join(*group);
    }
}

/* The exits are listed first, while the analysis still knows every block. */
static void mend_loops(LoopVec loops, Arena *arena)
{
    EdgeVec *exits = NEW_ARRAY(arena, EdgeVec, loops.count);
    for (int i = 0; i < loops.count; i++)
        exits[i] = loop_exits(loops.items[i], arena);
    for (int i = 0; i < loops.count; i++)
        join_header_edges(loops.items[i], arena);
    for (int i = 0; i < loops.count; i++)
        separate_exits(exits[i], arena);
}

LoopForest *loops_normalize(Function *function, Arena *arena)
{
    LoopForest *forest = loops_find(function, arena);
    GraphMemo *memo = memo_or(function, &(GraphMemo){.arena = arena});
    while (!memo->is_in_loop_form) {
        mend_loops(forest->shallow, arena);
        if (function->block_count > forest->known_blocks)
            forest = loops_find(function, arena);
        else
            memo->is_in_loop_form = true;
    }
    return forest;
}

/* ---- Closing ---- */

typedef VEC(Use *) UseVec;

static Quad *exit_phi(Block *exit, Value *value)
{
    Quad *phi = phi_new(exit, value->name, value->type);
    for (int i = 0; i < phi->arg_count; i++)
        quad_set_arg(phi, i, value);
    return phi;
}

static bool is_set_on_every_way_to(const Loop *loop, const Value *value, const Block *exit)
{
    for (int i = 0; i < exit->preds.count; i++)
        if (!loop_contains(loop, predecessor(exit, i)) ||
            !dominates(loop->forest->dominators, value->def->block, predecessor(exit, i)))
            return false;
    return true;
}

static void close_value(const Loop *loop, BlockVec exits, Value *value, Arena *scratch)
{
    UseVec outside = {0};
    for (Use *use = value->uses; use; use = use->next)
        if (!loop_contains(loop, use_block(use)))
            VEC_PUSH(scratch, &outside, use);
    if (outside.count == 0)
        return;

    SsaRepair repair = {.arena = scratch, .name = value->name, .type = value->type};
    QuadVec phis = {0};
    for (int i = 0; i < exits.count; i++) {
        if (!is_set_on_every_way_to(loop, value, exits.items[i]))
            continue;
        VEC_PUSH(scratch, &phis, exit_phi(exits.items[i], value));
        repair_define_at_start(&repair, exits.items[i], VEC_LAST(&phis)->result);
    }
    for (int i = 0; i < outside.count; i++) {
        /* A single way out dominates every use, and the walk back to it can be saved. */
        if (phis.count == 1)
            use_set(outside.items[i], phis.items[0]->result);
        else
            repair_use(&repair, outside.items[i]);
    }
}

void loop_close(const Loop *loop, Arena *scratch)
{
    BlockVec exits = loop_exit_blocks(loop, scratch);
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->result)
                close_value(loop, exits, quad->result, scratch);
}
