/* The rows of a table of pointers that a loop reaches only under an `if`. */
#include "opt/checks/version_rows.h"

#include "opt/analysis/speculation.h"

enum {
    MAX_ROW_LOADS = 32
};

static bool has_known_size(const Value *base)
{
    return base->kind == VALUE_ADDRESS || defined_by(base, OP_NEW);
}

RowLoads find_row_loads(const Loop *loop, const Aliases *aliases, Arena *arena)
{
    Inductions inductions = {.arena = arena, .loop = loop};
    const LoopMemory *memory = NULL;
    RowLoads loads = {0};
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            if (quad->op != OP_LOAD || (quad->type != TYPE_POINTER && quad->type != TYPE_LENGTH))
                continue;
            const Affine *address = affine_of(&inductions, arg(quad, 0));
            Location place = location_of(aliases, quad);
            if (!address || !affine_is_invariant(address) || !has_known_size(place.address.base))
                continue;
            if (!memory)
                memory = loop_memory_find(aliases, loop);
            if (loop_may_access(memory, &place, ACCESS_WRITE))
                continue;
            if (loads.count == MAX_ROW_LOADS ||
                !array_exists(aliases, place.address.base, loop_preheader(loop)->last))
                return loads;
            VEC_PUSH(arena, &loads, ((RowLoad){quad, &address->first, place.address.base}));
        }
    return loads;
}

/* The first of the loads that is `distance` bytes before the one with this index, if there is one
 * before it in the list; else NULL. */
static const RowLoad *earlier_load(RowLoads loads, int index, int64_t distance)
{
    for (int i = 0; i < index; i++) {
        int64_t found;
        if (linear_distance(loads.items[index].address, loads.items[i].address, &found) &&
            found == distance)
            return &loads.items[i];
    }
    return NULL;
}

static Value *emit_table_size(Builder *builder, const Value *table)
{
    Program *program = builder_program(builder);
    if (!table->def)
        return constant_integer(program, table->object->size);
    return emit_folded(builder, OP_MUL, arg(table->def, 0),
                       constant_integer(program, table->def->size));
}

/* A length lies in the same element as the pointer before it. */
Guard emit_row_guard(RowLoads loads, Builder *builder, Arena *arena)
{
    Guard guard = {.arena = arena};
    for (int i = 0; i < loads.count; i++) {
        const RowLoad *row = &loads.items[i];
        if (earlier_load(loads, i, 0) ||
            (row->load->type == TYPE_LENGTH && earlier_load(loads, i, type_size(TYPE_POINTER))))
            continue;
        Value *offset =
            emit_binary(builder, OP_DISTANCE, emit_linear(builder, row->address), row->table);
        guard_require(&guard, REL_GE, offset, constant_integer(builder_program(builder), 0));
        guard_require(&guard, REL_LT, offset, emit_table_size(builder, row->table));
    }
    return guard;
}

void hoist_row_loads(RowLoads loads, Builder *builder)
{
    for (int i = 0; i < loads.count; i++) {
        Quad *load = loads.items[i].load;
        const RowLoad *same = earlier_load(loads, i, 0);
        if (same) {
            quad_replace(load, same->load->result);
        } else {
            quad_set_arg(load, 0, emit_linear(builder, loads.items[i].address));
            quad_insert(load, builder->block, builder->before);
        }
    }
}
