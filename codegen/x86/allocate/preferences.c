/* Which registers a live range would like: those that spare it a copy, or a move at its edges. */
#include "codegen/x86/allocate/allocator.h"

enum {
    MAX_REFS_ASKED = 16,
    MAX_SEGMENTS_ASKED = 4,
};

int preferred_register(const Allocator *allocator, const Ref *ref)
{
    const Instr *instr = ref->instr;
    if (!instr_is(instr, COPIES | TWO_ADDRESS) || !is_register(instr->operands[ref->operand]) ||
        (ref->operand == 2 && !instr_is(instr, COMMUTES)))
        return NO_REGISTER;
    Operand other = instr->operands[ref->operand == 0 ? 1 : 0];
    if (!is_register(other))
        return NO_REGISTER;
    if (!is_virtual(other.reg))
        return other.reg;
    const Web *web = web_of(allocator, other.reg);
    return web == web_of(allocator, ref->reg) ? NO_REGISTER : web->last_register;
}

/* The register that holds the web at a position, or NO_REGISTER. */
static int register_at(const Allocator *allocator, const Web *web, int position)
{
    if (position < 0 || position >= 2 * allocator->instr_count)
        return NO_REGISTER;
    for (RegisterSet left = registers_for(allocator, web); left;) {
        int reg = take_register(&left);
        Holder holder = first_holder(allocator->occupancy, reg, (Segment){position, position + 1});
        if (holder.range && holder.range->web == web && holder.range->state != RANGE_TEMPORARY)
            return reg;
    }
    return NO_REGISTER;
}

static void prefer(Preferences *preferences, int reg, float gain)
{
    if (!reg)
        return;
    preferences->gain[reg] = gain_from(preferences, reg) + gain;
    preferences->wanted |= REGISTER_BIT(reg);
}

static void prefer_neighbour(const Allocator *allocator, Preferences *preferences, const Web *web,
                             int position)
{
    int reg = register_at(allocator, web, position);
    if (reg)
        prefer(preferences, reg, block_at(allocator, position)->frequency);
}

void prefer_neighbours(const Allocator *allocator, const LiveRange *range, Preferences *preferences)
{
    if (!range->web->is_split || range->state == RANGE_TEMPORARY)
        return;
    for (int i = 0; i < MIN(range->segments.count, MAX_SEGMENTS_ASKED); i++) {
        prefer_neighbour(allocator, preferences, range->web, range->segments.items[i].from - 1);
        prefer_neighbour(allocator, preferences, range->web, range->segments.items[i].to);
    }
}

void find_preferences(const Allocator *allocator, const LiveRange *range, Preferences *preferences)
{
    preferences->wanted = 0;
    for (int i = 0; i < MIN(range->refs.count, MAX_REFS_ASKED); i++) {
        const Ref *ref = range->refs.items[i];
        prefer(preferences, preferred_register(allocator, ref),
               block_at(allocator, ref->position)->frequency);
    }
    prefer_neighbours(allocator, range, preferences);
}
