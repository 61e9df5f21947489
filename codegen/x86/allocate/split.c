/* What becomes of a live range that fits no register: it is split, or at last spilled to memory.
 *
 * To split it, the range is cut into *parts*: each instruction that mentions it, and the stretches
 * between those and the edges of blocks. The parts are then dealt out among new ranges. */
#include "codegen/x86/allocate/allocator.h"

static const float COPY_COST = 0.4F; /* where an access to memory costs 1 */
static const float MOSTLY = 0.6F;    /* of the runs of a block */

typedef struct {
    Segment span;
    MachineBlock *block;
    int first_ref, ref_count; /* among the range's */
    bool starts_block, ends_block;
    RegisterSet free; /* all through it */
    bool is_kept;     /* in the register that is being tried */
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
    Part part = {{from, end}, block, .first_ref = ref};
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
    piece->retries = splitter->range->retries + 1;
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

static BlockEnds *ends_of(const Splitter *splitter, const MachineBlock *block)
{
    BlockEnds *ends = &splitter->allocator->ends[block->index];
    if (ends->stamp != splitter->range->id + 1)
        *ends = (BlockEnds){.stamp = splitter->range->id + 1};
    return ends;
}

/* Finds what is the same for every register that is tried. */
static void study_parts(const Splitter *splitter)
{
    Allocator *allocator = splitter->allocator;
    if (!allocator->ends)
        allocator->ends = NEW_ARRAY(allocator->arena, BlockEnds, allocator->function->blocks.count);
    RegisterSet registers = registers_for(allocator, splitter->range->web);
    for (int i = 0; i < splitter->parts.count; i++) {
        Part *part = &splitter->parts.items[i];
        Segment span = block_span(allocator, part->block);
        part->starts_block = part->span.from == span.from;
        part->ends_block = part->span.to == span.to;
        part->free = free_during(allocator->occupancy, registers, part->span);
        if (part->starts_block)
            ends_of(splitter, part->block)->first = part;
        if (part->ends_block)
            ends_of(splitter, part->block)->last = part;
    }
}

/* How often the value comes into the part from one that is not kept, and so must be loaded. */
static float loads_into(const Splitter *splitter, const Part *part)
{
    if (!part->starts_block) {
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
    if (!part->ends_block) {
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

/* Marks the parts that would keep the value in `reg`. They are those where it is free, less two
 * kinds that gain nothing: a part without a use that would mostly be entered by a load, and a part
 * after which the value leaves the register anyway, unless it has a use that needs no new load. */
static void choose_kept_parts(const Splitter *splitter, int reg)
{
    Part *parts = splitter->parts.items;
    for (int i = 0; i < splitter->parts.count; i++)
        parts[i].is_kept = parts[i].free & REGISTER_BIT(reg);
    for (int i = 0; i < splitter->parts.count; i++)
        if (parts[i].is_kept && parts[i].ref_count == 0)
            parts[i].is_kept =
                loads_into(splitter, &parts[i]) <= MOSTLY * parts[i].block->frequency;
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

/* No other register can gain anything. */
static RegisterSet free_at_a_ref(const Splitter *splitter)
{
    RegisterSet registers = 0;
    for (int i = 0; i < splitter->parts.count; i++)
        if (splitter->parts.items[i].ref_count > 0)
            registers |= splitter->parts.items[i].free;
    return registers;
}

/* One piece takes the register that is free where it helps most; the other has all the rest. */
bool split_around_conflicts(Allocator *allocator, LiveRange *range)
{
    Splitter splitter = cut_into_parts(allocator, range);
    study_parts(&splitter);
    Preferences neighbours = {0};
    prefer_neighbours(allocator, range, &neighbours);
    int best = NO_REGISTER;
    float best_gain = 0;
    for (RegisterSet left = free_at_a_ref(&splitter); left;) {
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

/* ---- Spilling ----
 *
 *     add v1, v1, v2    =>    add [v1], v2
 *     mov [v1 + 8], v2  =>    mov t, [v1];  mov [t + 8], v2
 *
 * An instruction takes the memory as an operand if it can. Otherwise it gets a temporary range,
 * which is so short that it always finds a register. */

Operand home_of(Allocator *allocator, Web *web)
{
    if (!web->home) {
        MachineFunction *function = allocator->function;
        web->home = frame_slot_new(function, kind_size(web->kind));
        VirtualRegister *info = &function->virtuals.items[web - allocator->webs];
        web->home->name = info->variable ? info->variable->name : NULL;
        if (web->stays_in_memory)
            info->home = web->home;
    }
    return at_symbol(web->home);
}

void make_void(Instr *instr)
{
    instr->op = X_MOV;
    instr->operands[0] = instr->operands[1] = (Operand){0};
}

static bool has_memory_operand(const Instr *instr)
{
    return is_memory(instr->operands[0]) || is_memory(instr->operands[1]) ||
           is_memory(instr->operands[2]);
}

static bool may_be_memory(const Ref *ref)
{
    return is_register(ref->instr->operands[ref->operand]) &&
           operand_is(ref->instr, ref->operand, MAY_BE_MEMORY);
}

/* `refs` are all those of the range in one instruction, the one that writes last. */
static bool can_use_memory(Ref *const *refs, int count)
{
    const Instr *instr = refs[0]->instr;
    if (!may_be_memory(refs[0]))
        return false;
    if (count == 2)
        return instr_is(instr, TWO_ADDRESS) && ref_writes(refs[1]) && may_be_memory(refs[1]) &&
               (refs[0]->operand == 1 || instr_is(instr, COMMUTES)) && !has_memory_operand(instr);
    if (count > 2)
        return false;
    if (ref_writes(refs[0]))
        return is_whole_copy(instr) && !has_memory_operand(instr);
    /* The first source of a two-address instruction is loaded by an instruction of its own. */
    return instr_is(instr, TWO_ADDRESS) ? !is_memory(instr->operands[0])
                                        : !has_memory_operand(instr);
}

static void add_temporary(Allocator *allocator, Web *web, Ref **refs, int count)
{
    LiveRange *range = live_range_new(allocator, web);
    range->state = RANGE_TEMPORARY;
    range->refs.items = refs;
    range->refs.count = count;
    for (int i = 0; i < count; i++)
        add_segment(allocator->arena, &range->segments,
                    (Segment){refs[i]->position, ref_end(refs[i])});
}

static void spill_refs(Allocator *allocator, Web *web, Ref **refs, int count)
{
    Operand home = home_of(allocator, web);
    Instr *instr = refs[0]->instr;
    bool is_one_lane = holds_constant(web) && is_wide(web->kind);
    if (holds_constant(web) && ref_writes(refs[0])) {
        make_void(instr);
    } else if (can_use_memory(refs, count) && (!is_one_lane || instr_is(instr, COPIES))) {
        for (int i = 0; i < count; i++)
            instr->operands[refs[i]->operand] = home;
    } else {
        add_temporary(allocator, web, refs, count);
    }
}

void spill_range(Allocator *allocator, LiveRange *range)
{
    range->state = RANGE_IN_MEMORY;
    Ref **refs = range->refs.items;
    for (int first = 0, end = 0; first < range->refs.count; first = end) {
        while (end < range->refs.count && refs[end]->instr == refs[first]->instr)
            end++;
        spill_refs(allocator, range->web, &refs[first], end - first);
    }
}
