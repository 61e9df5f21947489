/* Recurrences, found by one sweep forwards from the phis of loops and one backwards. */
#include "opt/scalar/recurrences.h"

static bool is_set_at_level(const Value *value, const Loop *loop)
{
    return value->def && innermost_loop(loop->forest, value->def->block) == loop;
}

static bool starts_recurrence(const Quad *quad, const Loop *loop)
{
    return quad->op == OP_PHI && quad->block == loop->header;
}

/* `place` is that of the quadruple in its block, which tells the phis of a loop apart. */
static void sweep_forwards(Recurrences *recurrences, const Quad *quad, int place, const Loop *loop)
{
    uint64_t own = starts_recurrence(quad, loop) ? UINT64_C(1) << place % 64 : 0;
    uint64_t inherited = 0;
    for (int i = 0; i < quad->arg_count; i++) {
        if (is_set_at_level(arg(quad, i), loop)) {
            recurrences->feeds[arg(quad, i)->id] |= own;
            inherited |= recurrences->depends_on[arg(quad, i)->id];
        }
    }
    recurrences->depends_on[quad->result->id] = own ? own : inherited;
}

static void sweep_backwards(Recurrences *recurrences, const Quad *quad, const Loop *loop)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (is_set_at_level(arg(quad, i), loop))
            recurrences->feeds[arg(quad, i)->id] |= recurrences->feeds[quad->result->id];
}

Recurrences recurrences_find(const Function *function, Arena *arena)
{
    Recurrences recurrences = {
        .loops = loops_find(function, arena),
        .depends_on = NEW_ARRAY(arena, uint64_t, function->value_count),
        .feeds = NEW_ARRAY(arena, uint64_t, function->value_count),
    };
    BlockVec order = recurrences.loops->order;
    for (int i = 0; i < order.count; i++) {
        const Loop *loop = innermost_loop(recurrences.loops, order.items[i]);
        int place = 0;
        for (const Quad *quad = order.items[i]->first; loop && quad; quad = quad->next)
            if (quad->result)
                sweep_forwards(&recurrences, quad, place++, loop);
    }
    for (int i = order.count - 1; i >= 0; i--) {
        const Loop *loop = innermost_loop(recurrences.loops, order.items[i]);
        for (const Quad *quad = order.items[i]->last; loop && quad; quad = quad->prev)
            if (quad->result && !starts_recurrence(quad, loop))
                sweep_backwards(&recurrences, quad, loop);
    }
    return recurrences;
}

bool is_carried_into(const Recurrences *recurrences, const Value *input, const Value *result)
{
    const Loop *loop = innermost_loop(recurrences->loops, result->def->block);
    return loop && is_set_at_level(input, loop) &&
           (recurrences->depends_on[input->id] & recurrences->feeds[result->id]);
}
