/* Copying regions of blocks. */
#include "opt/edit/clone.h"

#include "ir/cfg.h"
#include "opt/edit/ssa_repair.h"

static void *copy_of(const Clone *clone, const void *original)
{
    return map_get(&clone->copies, pointer_key(original));
}

void clone_replace(Clone *clone, const Value *original, Value *replacement)
{
    map_put(clone->arena, &clone->copies, pointer_key(original), replacement);
}

void clone_slot(Clone *clone, const Object *slot)
{
    Object *copy = slot_new(clone->function, slot->name, slot->size);
    copy->stays_in_memory = slot->stays_in_memory;
    clone_replace(clone, slot->address, copy->address);
}

Value *cloned_value(const Clone *clone, Value *value)
{
    Value *copy = copy_of(clone, value);
    return copy ? copy : value;
}

Block *cloned_block(const Clone *clone, Block *block)
{
    Block *copy = copy_of(clone, block);
    return copy ? copy : block;
}

Edge *cloned_edge(const Clone *clone, const Edge *edge)
{
    int index = 0;
    while (edge->from->succs.items[index] != edge)
        index++;
    return cloned_block(clone, edge->from)->succs.items[index];
}

/* A copy with a result of its own, and no operands yet. */
static Quad *copy_operator(Clone *clone, const Quad *quad, int arg_count)
{
    Quad *copy = quad_new_like(clone->function, quad, arg_count);
    if (quad->result) {
        quad_set_result(copy,
                        variable_new(clone->function, quad->result->name, quad->result->type));
        clone_replace(clone, quad->result, copy->result);
    }
    return copy;
}

static void copy_operands(const Clone *clone, const Quad *quad, Quad *copy)
{
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(copy, i, cloned_value(clone, arg(quad, i)));
}

Quad *clone_quad(Clone *clone, const Quad *quad, Quad *before)
{
    Quad *copy = copy_operator(clone, quad, quad->arg_count);
    copy_operands(clone, quad, copy);
    quad_insert(copy, before->block, before);
    return copy;
}

/* A phi starts without operands, and gets one with each edge. */
static void copy_operators(Clone *clone, const Block *block, Block *copy)
{
    for (const Quad *quad = block->first; quad; quad = quad->next) {
        if (quad->op != OP_PHI)
            quad_insert(copy_operator(clone, quad, quad->arg_count), copy, NULL);
        else if (!copy_of(clone, quad->result))
            quad_insert(copy_operator(clone, quad, 0), copy, NULL);
    }
}

static void copy_edge(const Clone *clone, const Edge *edge, Block *from)
{
    Edge *copy = edge_add(from, cloned_block(clone, edge->to));
    copy->percent = edge->percent;
    copy->counts = edge->counts;
    Quad *target = copy->to->first;
    for (Quad *phi = edge->to->first; phi && phi->op == OP_PHI; phi = phi->next) {
        bool was_left_out = copy->to != edge->to &&
                            (target->op != OP_PHI || copy_of(clone, phi->result) != target->result);
        if (was_left_out)
            continue;
        quad_set_arg(target, copy->index, cloned_value(clone, arg(phi, edge->index)));
        target = target->next;
    }
}

/* Operands come in a second round, since a phi may read what a later block sets. */
void clone_blocks(Clone *clone, Block *const *blocks, int count, Block *after)
{
    for (int i = 0; i < count; i++) {
        after = block_new(clone->function, after);
        after->is_cold = blocks[i]->is_cold;
        after->is_vectorized = blocks[i]->is_vectorized;
        after->is_brief = blocks[i]->is_brief;
        map_put(clone->arena, &clone->copies, pointer_key(blocks[i]), after);
        copy_operators(clone, blocks[i], after);
    }
    for (int i = 0; i < count; i++) {
        Block *block = blocks[i], *copy = cloned_block(clone, block);
        Quad *twin = block_body(copy);
        for (const Quad *quad = block_body(block); quad; quad = quad->next, twin = twin->next)
            copy_operands(clone, quad, twin);
        for (int j = 0; j < block->succs.count; j++)
            copy_edge(clone, block->succs.items[j], copy);
    }
}

/* The uses that the copy may reach too: all but those that follow the definition in its own
 * block, and those in the copy itself, where the value can only be another's replacement. */
static int repair_value(const Clone *clone, Value *value, const Map *is_copy)
{
    Block *home = value->def->block;
    VEC(Use *) uses = {0};
    for (Use *use = value->uses; use; use = use->next)
        if (use_block(use) != home && !map_get(is_copy, pointer_key(use_block(use))))
            VEC_PUSH(clone->arena, &uses, use);
    if (uses.count == 0)
        return 0;
    SsaRepair repair = {.arena = clone->arena, .name = value->name, .type = value->type};
    repair_define(&repair, home, value);
    repair_define(&repair, cloned_block(clone, home), cloned_value(clone, value));
    for (int i = 0; i < uses.count; i++)
        repair_use(&repair, uses.items[i]);
    return uses.count + repair.blocks_visited;
}

int repair_uses_after_clone(const Clone *clone, Block *const *blocks, int count)
{
    Map is_copy = {0};
    ValueVec values = {0};
    for (int i = 0; i < count; i++) {
        map_put(clone->arena, &is_copy, pointer_key(cloned_block(clone, blocks[i])), blocks[i]);
        for (Quad *quad = blocks[i]->first; quad; quad = quad->next)
            if (quad->result)
                VEC_PUSH(clone->arena, &values, quad->result);
    }
    int cost = 0;
    for (int i = 0; i < values.count; i++)
        cost += repair_value(clone, values.items[i], &is_copy);
    return cost;
}
