/* Choosing registers, by priority: Chow and Hennessy's scheme, with eviction as in LLVM.
 *
 * Long ranges choose first, and short ones fill the holes. A range that finds no free register
 * evicts lighter ones, which then choose again. If it is itself the lightest, it is split: first
 * at the edges of loops, so that each loop weighs it by what it is worth there; later, when all
 * others have chosen, to fit the room that is left. What remains goes to memory. */
#include "codegen/x86/allocate/allocator.h"

#include <math.h>

enum {
    /* These four bound the work for one range. */
    MAX_RETRIES = 16,
    MAX_VICTIMS = 12,
    MAX_REFS_ASKED = 16,
    MAX_SEGMENTS_ASKED = 4,
    LENGTH_BIAS = 50, /* keeps a short cold range from outweighing a long hot one */
};

/* Of a range in the queue, the lowest first. Among equals the longer range goes first. */
typedef enum {
    PRIORITY_UNUSED, /* no instruction in the range mentions it */
    PRIORITY_DEFERRED,
    PRIORITY_ORDINARY,
    PRIORITY_TEMPORARY,
} Priority;

typedef struct {
    Allocator *allocator;
    /* A heap of priority, length and id, the greatest first. */
    VEC(uint64_t) queue;
    int queued_count; /* the ranges below this id have been in the queue, or need not be */
} Assigner;

/* ---- Ranges ---- */

LiveRange *live_range_new(Allocator *allocator, Web *web)
{
    LiveRange *range = NEW(allocator->arena, LiveRange);
    range->web = web;
    range->id = allocator->ranges.count;
    VEC_PUSH(allocator->arena, &allocator->ranges, range);
    return range;
}

static int length_of(const LiveRange *range)
{
    int length = 0;
    for (int i = 0; i < range->segments.count; i++)
        length += range->segments.items[i].to - range->segments.items[i].from;
    return length;
}

static void weigh(const Allocator *allocator, LiveRange *range)
{
    float runs = 0;
    for (int i = 0; i < range->refs.count; i++)
        runs += block_at(allocator, range->refs.items[i]->position)->frequency;
    if (holds_constant(range->web))
        runs /= 2;
    range->weight =
        range->state == RANGE_TEMPORARY ? INFINITY : runs / (length_of(range) + LENGTH_BIAS);
}

static bool copies_within_web(const Allocator *allocator, const Instr *instr)
{
    Operand to = instr->operands[0], from = instr->operands[1];
    return is_whole_copy(instr) && is_register(to) && is_register(from) && is_virtual(to.reg) &&
           is_virtual(from.reg) && web_of(allocator, to.reg) == web_of(allocator, from.reg);
}

static bool is_void(const Ref *ref)
{
    return !ref->instr->operands[ref->operand].kind;
}

/* The refs are counted first, so that each range's list is made once, at its full size. */
static void make_whole_ranges(Allocator *allocator)
{
    for (int i = 0; i < allocator->refs.count; i++) {
        Ref *ref = &allocator->refs.items[i];
        if (copies_within_web(allocator, ref->instr))
            make_void(ref->instr);
        if (is_void(ref))
            continue;
        Web *web = web_of(allocator, ref->reg);
        if (!web->whole) {
            web->whole = live_range_new(allocator, web);
            web->whole->segments = web->segments;
        }
        web->whole->refs.capacity++;
    }
    for (int i = 0; i < allocator->ranges.count; i++) {
        LiveRange *range = allocator->ranges.items[i];
        range->refs.items = NEW_ARRAY(allocator->arena, Ref *, range->refs.capacity);
    }
    for (int i = 0; i < allocator->refs.count; i++) {
        Ref *ref = &allocator->refs.items[i];
        if (!is_void(ref))
            VEC_PUSH(allocator->arena, &web_of(allocator, ref->reg)->whole->refs, ref);
    }
}

/* ---- The queue ---- */

enum {
    ID_BITS = 31,
    PRIORITY_SHIFT = 62
};

static Priority priority_of(const LiveRange *range)
{
    if (range->state == RANGE_TEMPORARY)
        return PRIORITY_TEMPORARY;
    if (range->refs.count == 0)
        return PRIORITY_UNUSED;
    return range->state == RANGE_DEFERRED ? PRIORITY_DEFERRED : PRIORITY_ORDINARY;
}

static void enqueue(Assigner *assigner, const LiveRange *range)
{
    uint64_t key = (uint64_t)priority_of(range) << PRIORITY_SHIFT |
                   (uint64_t)length_of(range) << ID_BITS | (uint64_t)(INT32_MAX - range->id);
    VEC_PUSH(assigner->allocator->arena, &assigner->queue, key);
    uint64_t *heap = assigner->queue.items;
    int place = assigner->queue.count - 1;
    for (; place > 0 && heap[(place - 1) / 2] < key; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = key;
}

static LiveRange *dequeue(Assigner *assigner)
{
    uint64_t *heap = assigner->queue.items;
    uint64_t first = heap[0], last = VEC_POP(&assigner->queue);
    int place = 0;
    for (int child = 1; child < assigner->queue.count; child = 2 * place + 1) {
        child += child + 1 < assigner->queue.count && heap[child + 1] > heap[child];
        if (heap[child] < last)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
    return assigner->allocator->ranges.items[INT32_MAX - (int)(first & INT32_MAX)];
}

static void enqueue_new_ranges(Assigner *assigner)
{
    Allocator *allocator = assigner->allocator;
    for (; assigner->queued_count < allocator->ranges.count; assigner->queued_count++) {
        LiveRange *range = allocator->ranges.items[assigner->queued_count];
        weigh(allocator, range);
        if (!range->reg)
            enqueue(assigner, range);
    }
}

/* ---- Preferences: the registers that spare a range a copy, or a move at its ends ---- */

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
    for (RegisterSet left = web->given; left;) {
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

static void find_preferences(const Allocator *allocator, const LiveRange *range,
                             Preferences *preferences)
{
    preferences->wanted = 0;
    for (int i = 0; i < MIN(range->refs.count, MAX_REFS_ASKED); i++) {
        const Ref *ref = range->refs.items[i];
        prefer(preferences, preferred_register(allocator, ref),
               block_at(allocator, ref->position)->frequency);
    }
    prefer_neighbours(allocator, range, preferences);
}

/* ---- One range ---- */

RegisterSet registers_for(const Allocator *allocator, const Web *web)
{
    if (web->kind != KIND_INTEGER)
        return web->kind == KIND_ZMM ? SSE_REGISTERS | AVX512_REGISTERS : SSE_REGISTERS;
    return allocator->function->module->keeps_frame_pointer ? GENERAL_REGISTERS & ~REGISTER_BIT(RBP)
                                                            : GENERAL_REGISTERS;
}

/* The free register that spares the range most moves, if that is more than `best` does. */
static int find_better_register(const Allocator *allocator, const LiveRange *range,
                                const Preferences *preferences, int best)
{
    for (RegisterSet left = registers_for(allocator, range->web) & preferences->wanted; left;) {
        int reg = take_register(&left);
        if (preferences->gain[reg] > gain_from(preferences, best) &&
            is_free_for(allocator->occupancy, reg, range))
            best = reg;
    }
    return best;
}

static int find_free_register(const Allocator *allocator, const LiveRange *range)
{
    Preferences preferences;
    find_preferences(allocator, range, &preferences);
    int best = find_better_register(allocator, range, &preferences, NO_REGISTER);
    /* Holding an unused value pays only if that spares its neighbours a store and a load. */
    if (range->refs.count == 0 && (!preferences.wanted || holds_constant(range->web)))
        return best;
    RegisterSet left = registers_for(allocator, range->web) & ~preferences.wanted;
    while (left && !best) {
        int reg = take_register(&left);
        if (is_free_for(allocator->occupancy, reg, range))
            best = reg;
    }
    return best;
}

typedef struct {
    LiveRange *ranges[MAX_VICTIMS];
    int count;
    float weight; /* the greatest */
} Victims;

static bool add_victim(Victims *victims, LiveRange *range)
{
    for (int i = 0; i < victims->count; i++)
        if (victims->ranges[i] == range)
            return true;
    if (victims->count == MAX_VICTIMS)
        return false;
    victims->ranges[victims->count++] = range;
    victims->weight = MAX(victims->weight, range->weight);
    return true;
}

/* Finds those that keep `range` out of `reg`, if they are few and all lighter than `limit`. */
static bool find_victims(const Allocator *allocator, const LiveRange *range, int reg, float limit,
                         Victims *victims)
{
    victims->count = 0;
    victims->weight = 0;
    for (int i = 0; i < range->segments.count; i++) {
        for (Segment rest = range->segments.items[i]; rest.from < rest.to;) {
            Holder holder = first_holder(allocator->occupancy, reg, rest);
            if (holder.from < 0)
                break;
            if (!holder.range || holder.range->weight >= limit ||
                !add_victim(victims, holder.range))
                return false;
            rest.from = holder.to;
        }
    }
    return true;
}

static int evict_for(Assigner *assigner, const LiveRange *range)
{
    Allocator *allocator = assigner->allocator;
    Victims best = {.weight = range->weight}, victims;
    int best_register = NO_REGISTER;
    for (RegisterSet left = registers_for(allocator, range->web); left;) {
        int reg = take_register(&left);
        if (find_victims(allocator, range, reg, best.weight, &victims)) {
            best = victims;
            best_register = reg;
        }
    }
    for (int i = 0; i < best.count; i++) {
        take_register_back(allocator->occupancy, best.ranges[i]);
        best.ranges[i]->retries++;
        enqueue(assigner, best.ranges[i]);
    }
    return best_register;
}

static void split_or_spill(Assigner *assigner, LiveRange *range)
{
    Allocator *allocator = assigner->allocator;
    bool may_split =
        range->refs.count > 0 && range->retries < MAX_RETRIES && allocator->split_budget > 0;
    if (may_split && range->state == RANGE_NEW) {
        if (!split_around_loops(allocator, range)) {
            range->state = RANGE_DEFERRED;
            enqueue(assigner, range);
        }
    } else if (!may_split || !split_around_conflicts(allocator, range)) {
        spill_range(allocator, range);
    }
    enqueue_new_ranges(assigner);
}

static void place_range(Assigner *assigner, LiveRange *range)
{
    int reg = find_free_register(assigner->allocator, range);
    if (!reg && range->refs.count > 0 && range->retries < MAX_RETRIES)
        reg = evict_for(assigner, range);
    if (reg)
        give_register(assigner->allocator->occupancy, range, reg);
    else if (range->state == RANGE_TEMPORARY)
        internal_error("an instruction needs more registers than there are");
    else
        split_or_spill(assigner, range);
}

static void place_queued(Assigner *assigner, Priority lowest)
{
    while (assigner->queue.count > 0 && assigner->queue.items[0] >> PRIORITY_SHIFT >= lowest)
        place_range(assigner, dequeue(assigner));
}

/* A piece may have chosen before its neighbours did. */
static void reconsider_pieces(Allocator *allocator)
{
    for (int i = 0; i < allocator->ranges.count; i++) {
        LiveRange *range = allocator->ranges.items[i];
        if (!range->reg || !range->web->is_split)
            continue;
        Preferences preferences;
        find_preferences(allocator, range, &preferences);
        int reg = find_better_register(allocator, range, &preferences, range->reg);
        if (reg != range->reg) {
            take_register_back(allocator->occupancy, range);
            give_register(allocator->occupancy, range, reg);
        }
    }
}

static bool stays_in_one_block(const Allocator *allocator, const LiveRange *range)
{
    return block_at(allocator, range->segments.items[0].from) ==
           block_at(allocator, VEC_LAST(&range->segments).to - 1);
}

/* Ranges inside one block, which most are, skip the queue. Taken in the order in which they start,
 * they need no more registers than are live at once. */
void choose_registers(Allocator *allocator)
{
    make_whole_ranges(allocator);
    int whole_count = allocator->ranges.count;
    Assigner assigner = {.allocator = allocator};
    LiveRangeVec local = {0};
    for (int i = 0; i < whole_count; i++)
        if (allocator->ranges.items[i]->web->stays_in_memory)
            spill_range(allocator, allocator->ranges.items[i]);
    assigner.queued_count = allocator->ranges.count;
    for (int i = 0; i < assigner.queued_count; i++) {
        LiveRange *range = allocator->ranges.items[i];
        if (range->state == RANGE_IN_MEMORY)
            continue;
        weigh(allocator, range);
        if (stays_in_one_block(allocator, range))
            VEC_PUSH(allocator->arena, &local, range);
        else
            enqueue(&assigner, range);
    }
    place_queued(&assigner, PRIORITY_ORDINARY);
    for (int i = 0; i < local.count; i++) {
        place_range(&assigner, local.items[i]);
        place_queued(&assigner, PRIORITY_ORDINARY);
    }
    place_queued(&assigner, PRIORITY_UNUSED);
    reconsider_pieces(allocator);
}
