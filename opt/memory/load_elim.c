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
 * to that edge. In the second example that is the way into the loop. */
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
    if (is_loop && !elim->context->is_late && !finds_a_store(available))
        return false;
    if (load->block == available->merge && is_sure_to_run(load))
        return true;
    return (is_loop || load->block == available->merge) &&
           is_safe_to_load(available->table.aliases, before);
}

static void fill_gap(SsaRepair *repair, Edge *gap, const Location *location, Pos pos)
{
    Builder builder = builder_at_end(edge_is_critical(gap) ? edge_split(gap) : gap->from);
    builder.pos = pos;
    Value *address = emit_address(&builder, location);
    repair_define(repair, builder.block, emit_load(&builder, location->type, address));
}

static bool eliminate(LoadElim *elim, Quad *load)
{
    PassContext *context = elim->context;
    const Available *available = &elim->available;
    SsaRepair repair = {.arena = context->arena, .type = load->result->type};
    if (available->gap) {
        Location before;
        if (!can_fill_gap(elim, load, &before) ||
            !may_change(context, load, "%s",
                        is_loop_header(elim, available->merge)
                            ? "loaded once before the loop, then kept from the iteration before"
                            : "moved to the one path that does not have the value yet"))
            return false;
        fill_gap(&repair, available->gap, &before, load->pos);
    } else if (!may_change(context, load, "the value that lies there is already known")) {
        return false;
    }
    for (int i = 0; i < available->stops.count; i++)
        if (available->stops.items[i].value)
            repair_define(&repair, available->stops.items[i].block,
                          available->stops.items[i].value);
    Value *value = available->local_value;
    quad_become_copy(load, value ? value : repair_value_at_start(&repair, load->block));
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
            if (quad->op == OP_LOAD && find_available(&elim.available, block, j))
                has_changed |= eliminate(&elim, quad);
        }
        elim.is_done[block->id] = true;
    }
}
