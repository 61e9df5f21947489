/* Redundant load elimination.
 *
 *     a[i] := x; y := a[i]                =>   a[i] := x; y := x
 *
 *     while ... do                             $1 := a[i - 1]
 *       a[i] := a[i - 1] + 1;             =>   while ... do
 *       i := i + 1                               $1 := $1 + 1; a[i] := $1; i := i + 1
 *
 * A load goes if every path to it has just stored, loaded or cleared the same place; where the
 * paths bring different values, a phi joins them. If a single edge lacks the value, the load moves
 * to that edge. In the second example that is the way into the loop.
 *
 * A load from a known place in a constant table (see ir/ir.h) needs no search. */
#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/edit/ssa_repair.h"
#include "opt/memory/available.h"
#include "opt/passes.h"

typedef struct {
    PassContext *context;
    Available available;
    bool *is_done; /* by block id. Blocks are taken in reverse postorder */
} LoadElim;

static bool is_forward_edge(const LoadElim *elim, const Edge *edge)
{
    return edge->from->id >= elim->available.table.known_blocks || elim->is_done[edge->from->id];
}

static bool is_loop_header(const LoadElim *elim, const Block *block)
{
    for (int i = 0; i < block->preds.count; i++)
        if (!is_forward_edge(elim, block->preds.items[i]))
            return true;
    return false;
}

static bool finds_a_store(const Available *available)
{
    for (int i = 0; i < available->stops.count; i++)
        if (available->stops.items[i].is_stored)
            return true;
    return false;
}

/* Whether it is safe, and a gain, to load on the one edge that lacks the value. */
static bool can_fill_gap(const LoadElim *elim, const Quad *load, Location *before)
{
    const Available *available = &elim->available;
    *before = available->at_merge;
    if (!is_scalar_access(load) || !is_forward_edge(elim, available->gap) ||
        !location_before_edge(before, available->gap))
        return false;
    if (elim->context->level == LEVEL_S && edge_is_critical(available->gap))
        return false;
    bool is_loop = is_loop_header(elim, available->merge);
    /* To pass a value from load to load ties together iterations that could run side by side, so
     * it waits until the loop passes are through. */
    if (is_loop && elim->context->is_early && !finds_a_store(available))
        return false;
    if (load->block == available->merge && is_sure_to_run(load))
        return true;
    return (is_loop || load->block == available->merge) &&
           can_speculate(available->table.aliases, before, available->gap->from->last);
}

static Value *load_on_edge(Edge *edge, const Location *location, Pos pos)
{
    Builder builder = builder_at_end(edge_is_critical(edge) ? edge_split(edge) : edge->from);
    builder.pos = pos;
    return emit_load(&builder, location->type, emit_address(&builder, location));
}

static Value *without_needless_phi(Quad *phi)
{
    Value *only = only_operand(phi);
    if (!only)
        return phi->result;
    quad_replace(phi, only);
    return only;
}

/* Joins what the stops hold. `filler` is what the gap brings. */
static Value *merged_value(const LoadElim *elim, const Quad *load, int gap_index, Value *filler)
{
    const Available *available = &elim->available;
    Block *merge = available->merge;
    Quad *phi = phi_new(merge, NULL, load->result->type);
    SsaRepair *repairs = NEW_ARRAY(elim->context->arena, SsaRepair, phi->arg_count);
    for (int i = 0; i < phi->arg_count; i++) {
        repairs[i] = (SsaRepair){.arena = elim->context->arena, .type = phi->type};
        if (route_of(available, merge->preds.items[i]) == i)
            repair_define_at_start(&repairs[i], merge, phi->result);
    }
    for (int i = 0; i < available->stops.count; i++) {
        const Stop *stop = &available->stops.items[i];
        if (stop->value)
            repair_define(&repairs[stop->route], stop->block,
                          stop->value == load->result ? phi->result : stop->value);
    }
    for (int i = 0; i < phi->arg_count; i++) {
        const Edge *edge = merge->preds.items[i];
        SsaRepair *repair = &repairs[route_of(available, edge)];
        quad_set_arg(phi, i, i == gap_index ? filler : repair_value_at_end(repair, edge->from));
    }
    return without_needless_phi(phi);
}

static bool eliminate_partly_redundant(const LoadElim *elim, Quad *load)
{
    const Available *available = &elim->available;
    Location before;
    if (!can_fill_gap(elim, load, &before) ||
        !may_change(elim->context, load, "%s",
                    is_loop_header(elim, available->merge)
                        ? "loaded once before the loop, then kept from the iteration before"
                        : "moved to the one path that does not have the value yet"))
        return false;
    int gap_index = available->gap->index;
    Value *filler = load_on_edge(available->gap, &before, load->pos);
    quad_become_copy(load, merged_value(elim, load, gap_index, filler));
    return true;
}

static bool eliminate(const LoadElim *elim, Quad *load)
{
    Value *value = elim->available.only_value;
    if (elim->available.gap)
        return eliminate_partly_redundant(elim, load);
    if (!may_change(elim->context, load, "the value that lies there is already known"))
        return false;
    quad_become_copy(load, value ? value : merged_value(elim, load, -1, NULL));
    return true;
}

static bool read_from_table(PassContext *context, Quad *load, const Location *location)
{
    const Linear *address = &location->address;
    const Object *table = address->base->kind == VALUE_ADDRESS ? address->base->object : NULL;
    int64_t offset = address->constant, word = sizeof(Scalar);
    if (!table || !table->entries || address->term_count > 0 || load->size != word || offset < 0 ||
        offset >= table->size || offset % word != 0)
        return false;
    Value *entry = table->entries[offset / word];
    if ((entry && entry->type != load->result->type) ||
        !may_change(context, load, "this is an entry of a constant table"))
        return false;
    quad_become_copy(load, entry ? entry : constant_zero(context->program, load->result->type));
    return true;
}

void pass_load_elim(PassContext *context)
{
    const Aliases *aliases = aliases_find(context->modref, context->function, context->arena);
    LoadElim elim = {context, available_new(aliases),
                     NEW_ARRAY(context->arena, bool, context->function->block_count)};
    BlockVec order = reverse_postorder(context->function, context->arena);
    bool has_changed = false;
    for (int i = 0; i < order.count; i++) {
        Block *block = order.items[i];
        Accesses accesses = table_accesses(&elim.available.table, block);
        for (int j = 0; j < accesses.count; j++) {
            Quad *quad = accesses.items[j].quad;
            /* An address that was loaded may have turned out to equal an earlier one. */
            if (has_changed && quad->op != OP_CALL)
                accesses.items[j] = access_of(aliases, quad);
            if (quad->op == OP_LOAD && read_from_table(context, quad, &accesses.items[j].location))
                has_changed = true;
            else if (quad->op == OP_LOAD && find_available(&elim.available, block, j))
                has_changed |= eliminate(&elim, quad);
        }
        elim.is_done[block->id] = true;
    }
}
