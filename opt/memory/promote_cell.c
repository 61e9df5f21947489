/* Turning the loads and stores of one cell of memory into a variable in SSA form. */
#include "opt/edit/ssa_repair.h"
#include "opt/memory/promote.h"

void cell_add_use(Cell *cell, Quad *quad, Role role, Arena *arena)
{
    VEC_PUSH(arena, &cell->uses, ((CellUse){quad, role}));
}

/* What the use sets the variable to, or NULL. */
static Value *value_set(const Cell *cell, CellUse use)
{
    switch (use.role) {
    case ROLE_STORE:
        return arg(use.quad, 1);
    case ROLE_CLEAR:
        return constant_zero(use.quad->block->function->program, cell->type);
    case ROLE_RELOAD:
        return use.quad->result;
    default:
        return NULL;
    }
}

int cell_promote(const Cell *cell)
{
    Arena scratch = {0};
    SsaRepair repair = {.arena = &scratch, .name = cell->name, .type = cell->type};
    for (int i = 0; i < cell->uses.count; i++) {
        Value *value = value_set(cell, cell->uses.items[i]);
        if (value)
            repair_define(&repair, cell->uses.items[i].quad->block, value);
    }
    Block *block = NULL;
    Value *current = NULL;
    for (int i = 0; i < cell->uses.count; i++) {
        CellUse use = cell->uses.items[i];
        Value *value = value_set(cell, use);
        if (value)
            current = value;
        else if (use.quad->block != block)
            current = repair_value_at_start(&repair, use.quad->block);
        block = use.quad->block;
        if (use.role == ROLE_LOAD)
            quad_become_copy(use.quad, current);
        else if (use.role == ROLE_WRITE_BACK)
            quad_set_arg(use.quad, 1, current);
        else if (use.role == ROLE_STORE)
            quad_remove(use.quad);
    }
    arena_free(&scratch);
    return repair.blocks_visited;
}
