/* Splitting a live range that fits no register.
 *
 * The range is cut into *parts*: each instruction that mentions it, and the stretches between
 * those and the edges of blocks. The parts are then dealt out among new ranges. */
#include "codegen/x86/allocate/allocator.h"

static const float COPY_COST = 0.4F; /* beside an access to memory */

typedef struct {
    Segment span;
    MachineBlock *block;
    int first_ref, ref_count; /* among the range's */
    bool is_kept;             /* in the register that is being tried */
} Part;

/* The parts that touch a block's two ends. They belong to the range whose id + 1 is `stamp`. */
typedef struct BlockEnds {
    int stamp;
    Part *first, *last;
} BlockEnds;

typedef struct {
    Allocator *allocator;
    LiveRange *range;
    VEC(Part) parts;
} Splitter;

/* ---- Parts ---- */

/* The part that starts at `from`, where the next ref is number `ref`. */
static Part part_at(const Splitter *splitter, int from, int segment_end, int ref)
{
    const LiveRange *range = splitter->range;
    MachineBlock *block = block_at(splitter->allocator, from);
    int end = MIN(segment_end, block_span(splitter->allocator, block).to);
    Part part = {{from, end}, block, ref, 0, false};
    if (ref == range->refs.count)
        return part;
    int instr_start = range->refs.items[ref]->position & ~1;
    part.span.to = MIN(end, instr_start > from ? instr_start : instr_start + 2);
    for (; ref < range->refs.count && range->refs.items[ref]->position < part.span.to; ref++)
        part.ref_count++;
    return part;
}

static Splitter cut_into_parts(Allocator *allocator, LiveRange *range)
{
    Splitter splitter = {.allocator = allocator, .range = range};
    arena_reset(allocator->scratch);
    int ref = 0;
    for (int i = 0; i < range->segments.count; i++) {
        for (Segment rest = range->segments.items[i]; rest.from < rest.to;) {
            Part part = part_at(&splitter, rest.from, rest.to, ref);
            VEC_PUSH(allocator->scratch, &splitter.parts, part);
            ref += part.ref_count;
            rest.from = part.span.to;
        }
    }
    allocator->split_budget -= splitter.parts.count;
    return splitter;
}

static LiveRange *piece_new(const Splitter *splitter)
{
    Web *web = splitter->range->web;
    LiveRange *piece = live_range_new(splitter->allocator, web);
    piece->setbacks = splitter->range->setbacks + 1;
    splitter->range->state = RANGE_REPLACED;
    web->is_split = true;
    VEC_PUSH(splitter->allocator->arena, &web->pieces, piece);
    return piece;
}

/* Makes the piece with its first part. */
static void add_to_piece(const Splitter *splitter, LiveRange **piece, const Part *part)
{
    Arena *arena = splitter->allocator->arena;
    if (!*piece)
        *piece = piece_new(splitter);
    add_segment(arena, &(*piece)->segments, part->span);
    for (int i = 0; i < part->ref_count; i++)
        VEC_PUSH(arena, &(*piece)->refs, splitter->range->refs.items[part->first_ref + i]);
}

/* ---- Around loops ---- */

/* The innermost loop that holds all of the range, or NULL. */
static const MachineLoop *loop_around(Allocator *allocator, const LiveRange *range)
{
    const MachineLoop *loop = block_at(allocator, range->segments.items[0].from)->loop;
    const MachineBlock *last = block_at(allocator, VEC_LAST(&range->segments).to - 1);
    for (; loop && !loop_holds(loop, last); loop = loop->parent)
        allocator->split_budget--;
    return loop;
}

static bool enters_inner_loop(const Allocator *allocator, const LiveRange *range,
                              const MachineLoop *around)
{
    for (int i = 0; i < range->segments.count; i++) {
        Segment segment = range->segments.items[i];
        int last = block_at(allocator, segment.to - 1)->index;
        for (int index = block_at(allocator, segment.from)->index; index <= last; index++)
            if (allocator->function->blocks.items[index]->loop != around)
                return true;
    }
    return false;
}

/* One piece for each outermost loop inside the range, and one for all the rest. */
bool split_around_loops(Allocator *allocator, LiveRange *range)
{
    const MachineLoop *around = loop_around(allocator, range);
    if (!enters_inner_loop(allocator, range, around))
        return false;
    Splitter splitter = cut_into_parts(allocator, range);
    LiveRange *outside = NULL, *inside = NULL;
    const MachineLoop *inner = NULL;
    for (int i = 0; i < splitter.parts.count; i++) {
        const Part *part = &splitter.parts.items[i];
        bool is_inside = part->block->loop != around;
        if (is_inside && !(inner && loop_holds(inner, part->block))) {
            for (inner = part->block->loop; inner->parent != around; inner = inner->parent)
                allocator->split_budget--;
            inside = NULL;
        }
        add_to_piece(&splitter, is_inside ? &inside : &outside, part);
    }
    return true;
}

/* ---- Around what else needs the register ---- */

static bool starts_block(const Splitter *splitter, const Part *part)
{
    return part->span.from == block_span(splitter->allocator, part->block).from;
}

static bool ends_block(const Splitter *splitter, const Part *part)
{
    return part->span.to == block_span(splitter->allocator, part->block).to;
}

static BlockEnds *ends_of(const Splitter *splitter, const MachineBlock *block)
{
    BlockEnds *ends = &splitter->allocator->ends[block->index];
    if (ends->stamp != splitter->range->id + 1)
        *ends = (BlockEnds){.stamp = splitter->range->id + 1};
    return ends;
}

static void find_block_ends(const Splitter *splitter)
{
    Allocator *allocator = splitter->allocator;
    if (!allocator->ends)
        allocator->ends = NEW_ARRAY(allocator->arena, BlockEnds, allocator->function->blocks.count);
    for (int i = 0; i < splitter->parts.count; i++) {
        Part *part = &splitter->parts.items[i];
        if (starts_block(splitter, part))
            ends_of(splitter, part->block)->first = part;
        if (ends_block(splitter, part))
            ends_of(splitter, part->block)->last = part;
    }
}

/* How often the value comes into the part from one that is not kept, and so must be loaded. */
static float loads_into(const Splitter *splitter, const Part *part)
{
    if (!starts_block(splitter, part)) {
        bool follows = part > splitter->parts.items && part[-1].span.to == part->span.from;
        return follows && !part[-1].is_kept ? part->block->frequency : 0;
    }
    float loads = 0;
    for (int i = 0; i < part->block->preds.count; i++) {
        const MachineBlock *pred = part->block->preds.items[i];
        const Part *before = ends_of(splitter, pred)->last;
        if (before && !before->is_kept)
            loads += edge_frequency(pred, part->block);
    }
    return loads;
}

/* Whether a kept part comes next. If another range of the web does, that is taken to be kept. */
static bool leads_to_kept(const Splitter *splitter, const Part *part)
{
    if (!ends_block(splitter, part)) {
        bool precedes = part < &VEC_LAST(&splitter->parts) && part[1].span.from == part->span.to;
        return !precedes || part[1].is_kept;
    }
    bool stays_in_range = false;
    for (int i = 0; i < part->block->succs.count; i++) {
        const Part *after = ends_of(splitter, part->block->succs.items[i])->first;
        if (after && after->is_kept)
            return true;
        stays_in_range |= after != NULL;
    }
    return !stays_in_range;
}

/* A value that has left the register does not come back before it is needed, except on a seldom
 * taken path into a block; and it leaves as soon as no use lies ahead. */
static void choose_kept_parts(const Splitter *splitter, int reg)
{
    Part *parts = splitter->parts.items;
    for (int i = 0; i < splitter->parts.count; i++)
        parts[i].is_kept = is_free_during(splitter->allocator->occupancy, reg, parts[i].span);
    for (int i = 0; i < splitter->parts.count; i++)
        if (parts[i].is_kept && parts[i].ref_count == 0)
            parts[i].is_kept = loads_into(splitter, &parts[i]) <= 0.6F * parts[i].block->frequency;
    for (int i = splitter->parts.count - 1; i >= 0; i--) {
        Part *part = &parts[i];
        if (!part->is_kept)
            continue;
        bool is_last_use = part->span.to & 1, is_definition = part->span.from & 1;
        if (is_last_use || !leads_to_kept(splitter, part))
            part->is_kept = part->ref_count > 0 && !is_definition &&
                            loads_into(splitter, part) < part->block->frequency;
    }
}

/* The accesses to memory that the register would save. */
static float gain_of_kept_parts(const Splitter *splitter, int reg)
{
    float gain = 0;
    for (int i = 0; i < splitter->parts.count; i++) {
        const Part *part = &splitter->parts.items[i];
        if (!part->is_kept)
            continue;
        gain -= loads_into(splitter, part);
        for (int j = 0; j < part->ref_count; j++) {
            const Ref *ref = splitter->range->refs.items[part->first_ref + j];
            bool spares_copy = preferred_register(splitter->allocator, ref) == reg;
            gain += part->block->frequency * (1 + spares_copy * COPY_COST);
        }
    }
    return gain;
}

/* One piece takes the register that is free where it helps most; the other has all the rest. */
bool split_around_conflicts(Allocator *allocator, LiveRange *range)
{
    Splitter splitter = cut_into_parts(allocator, range);
    find_block_ends(&splitter);
    Preferences neighbours = {0};
    prefer_neighbours(allocator, range, &neighbours);
    int best = NO_REGISTER;
    float best_gain = 0;
    for (RegisterSet left = registers_for(allocator, range->web); left;) {
        int reg = take_register(&left);
        choose_kept_parts(&splitter, reg);
        float gain = gain_of_kept_parts(&splitter, reg);
        gain += gain > 0 ? COPY_COST * gain_from(&neighbours, reg) : 0;
        if (gain > best_gain) {
            best = reg;
            best_gain = gain;
        }
    }
    if (!best)
        return false;
    choose_kept_parts(&splitter, best);
    LiveRange *kept = piece_new(&splitter), *rest = NULL;
    for (int i = 0; i < splitter.parts.count; i++) {
        const Part *part = &splitter.parts.items[i];
        add_to_piece(&splitter, part->is_kept ? &kept : &rest, part);
    }
    give_register(allocator->occupancy, kept, best);
    return true;
}
