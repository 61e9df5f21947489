/* Where each register is live.
 *
 * There is no set of registers for each block. Each virtual register is traced by itself, from its
 * uses back to its definitions, which costs only as much as its range is long. */
#include "codegen/x86/allocate/allocator.h"

#include "support/bitset.h"

/* Far more registers than the machine has may be live through far more blocks than any loop has.
 * Tracing them all would be quadratic, so past both of these limits one just stays in memory. */
enum {
    MAX_LIVE_INTO_BLOCK = 64,
    BLOCKS_ALWAYS_TRACED = 48
};

/* ---- Numbers and refs ---- */

static int count_refs(const Instr *instr)
{
    int count = 0;
    for (int i = 0; i < MAX_OPERANDS; i++)
        count += is_virtual(instr->operands[i].reg) + is_virtual(instr->operands[i].index);
    return count;
}

/* Also makes room for the refs. */
static void number_instructions(Allocator *allocator)
{
    MachineBlockVec blocks = allocator->function->blocks;
    allocator->block_spans = NEW_ARRAY(allocator->arena, Segment, blocks.count);
    VEC(Instr *) instrs = {0};
    for (int i = 0; i < blocks.count; i++) {
        allocator->block_spans[i].from = 2 * instrs.count;
        for (Instr *instr = blocks.items[i]->first; instr; instr = instr->next) {
            instr->number = instrs.count;
            VEC_PUSH(allocator->scratch, &instrs, instr);
            allocator->refs.count += count_refs(instr);
        }
        allocator->block_spans[i].to = 2 * instrs.count;
    }
    allocator->instr_count = instrs.count;
    allocator->instrs = NEW_ARRAY(allocator->arena, Instr *, instrs.count);
    allocator->block_of = NEW_ARRAY(allocator->arena, MachineBlock *, instrs.count);
    for (int number = 0, i = 0; number < instrs.count; number++) {
        while (2 * number >= allocator->block_spans[i].to)
            i++;
        allocator->instrs[number] = instrs.items[number];
        allocator->block_of[number] = blocks.items[i];
    }
    allocator->refs.items = NEW_ARRAY(allocator->arena, Ref, allocator->refs.count);
    arena_free(allocator->scratch);
}

static bool writes_operand(const Instr *instr, int operand)
{
    return operand_is(instr, operand, IS_WRITTEN) && is_register(instr->operands[operand]);
}

/* Refs are found from the last to the first. Takes the newest so far, and returns the newest. */
static Ref *add_ref(Allocator *allocator, Ref *later, Instr *instr, int operand, bool is_index)
{
    int reg = is_index ? instr->operands[operand].index : instr->operands[operand].reg;
    if (!is_virtual(reg))
        return later;
    Web *web = &allocator->webs[reg - FIRST_VIRTUAL];
    later[-1] = (Ref){
        .instr = instr,
        .next = web->first_ref,
        .position = 2 * instr->number + writes_operand(instr, operand),
        .reg = reg,
        .operand = operand,
        .is_index = is_index,
        .is_late = operand_is(instr, operand, IS_READ_LATE),
    };
    web->first_ref = later - 1;
    return web->first_ref;
}

/* ---- Physical registers ---- */

typedef struct {
    RegisterSet live;
    int end[FIRST_VIRTUAL];
} PhysicalLiveness;

static void note_read(PhysicalLiveness *state, int reg, int end)
{
    if (!(state->live & REGISTER_BIT(reg)))
        state->end[reg] = end;
    state->live |= REGISTER_BIT(reg);
}

static void reserve_for_instruction(Allocator *allocator, PhysicalLiveness *state,
                                    const Instr *instr)
{
    int position = 2 * instr->number;
    RegisterSet written = instr->writes;
    if (writes_operand(instr, 0) && !is_virtual(instr->operands[0].reg))
        written |= REGISTER_BIT(instr->operands[0].reg);
    while (written) {
        int reg = take_register(&written);
        note_read(state, reg, position + 2);
        reserve_register(allocator->occupancy, reg, (Segment){position + 1, state->end[reg]});
        state->live &= ~REGISTER_BIT(reg);
    }
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Operand operand = instr->operands[i];
        if (is_register(operand) && !is_virtual(operand.reg) && !writes_operand(instr, i))
            note_read(state, operand.reg, position + 1 + operand_is(instr, i, IS_READ_LATE));
    }
    for (RegisterSet read = instr->reads; read;)
        note_read(state, take_register(&read), position + 1);
}

/* One walk backwards collects the refs and reserves the physical registers. */
static void scan_instructions(Allocator *allocator)
{
    PhysicalLiveness state = {0};
    Ref *ref = allocator->refs.items + allocator->refs.count;
    for (int i = allocator->instr_count - 1; i >= 0; i--) {
        Instr *instr = allocator->instrs[i];
        for (int operand = 0; operand < MAX_OPERANDS; operand++) {
            ref = add_ref(allocator, ref, instr, operand, false);
            ref = add_ref(allocator, ref, instr, operand, true);
        }
        reserve_for_instruction(allocator, &state, instr);
    }
    while (state.live) {
        int argument = take_register(&state.live);
        reserve_register(allocator->occupancy, argument, (Segment){0, state.end[argument]});
    }
}

/* ---- Virtual registers ---- */

/* Each but the count holds the last virtual register for which it was true. */
typedef struct {
    int is_set, is_live_in, is_live_out;
    int live_in_count;
} BlockMarks;

typedef struct {
    Allocator *allocator;
    BlockMarks *marks; /* by index */
    MachineBlockVec worklist;
    Bitset touched; /* the blocks in which the register at hand is live or mentioned */
    int first_touched, touched_count;
} Tracer;

static void touch(Tracer *tracer, const MachineBlock *block)
{
    tracer->touched_count += !bitset_has(tracer->touched, block->index);
    bitset_add(tracer->touched, block->index);
    tracer->first_touched = MIN(tracer->first_touched, block->index);
}

static void mark_live_in(Tracer *tracer, MachineBlock *block, int reg)
{
    BlockMarks *marks = &tracer->marks[block->index];
    if (marks->is_set != reg && marks->is_live_in != reg) {
        marks->is_live_in = reg;
        VEC_PUSH(tracer->allocator->arena, &tracer->worklist, block);
    }
}

/* Returns false if it gives up. */
static bool trace_blocks(Tracer *tracer, const Ref *first_ref)
{
    int reg = first_ref->reg;
    tracer->worklist.count = 0;
    tracer->first_touched = INT32_MAX;
    for (const Ref *ref = first_ref; ref; ref = ref->next) {
        MachineBlock *block = block_at(tracer->allocator, ref->position);
        touch(tracer, block);
        if (ref_writes(ref))
            tracer->marks[block->index].is_set = reg;
        else
            mark_live_in(tracer, block, reg);
    }
    for (int steps = 0; tracer->worklist.count > 0; steps++) {
        const MachineBlock *block = VEC_POP(&tracer->worklist);
        if (++tracer->marks[block->index].live_in_count > MAX_LIVE_INTO_BLOCK &&
            MAX(steps, block->preds.count) > BLOCKS_ALWAYS_TRACED)
            return false;
        for (int i = 0; i < block->preds.count; i++) {
            MachineBlock *pred = block->preds.items[i];
            touch(tracer, pred);
            tracer->marks[pred->index].is_live_out = reg;
            mark_live_in(tracer, pred, reg);
        }
    }
    return true;
}

void add_segment(Arena *arena, SegmentVec *segments, Segment segment)
{
    if (segments->count > 0 && VEC_LAST(segments).to >= segment.from)
        VEC_LAST(segments).to = MAX(VEC_LAST(segments).to, segment.to);
    else
        VEC_PUSH(arena, segments, segment);
}

/* Adds the web's segments in one block, and returns its first ref after that block. */
static const Ref *add_block_segments(Tracer *tracer, Web *web, int index, const Ref *ref)
{
    Arena *arena = tracer->allocator->arena;
    Segment span = tracer->allocator->block_spans[index];
    int from = span.from;
    for (; ref && ref->position < span.to; ref = ref->next) {
        if (ref_writes(ref))
            from = ref->position;
        add_segment(arena, &web->segments, (Segment){from, ref_end(ref)});
    }
    if (tracer->marks[index].is_live_out == web->first_ref->reg)
        add_segment(arena, &web->segments, (Segment){from, span.to});
    return ref;
}

/* As most temporaries are. Such a register is live in no other block. */
static bool is_set_and_used_in_one_block(const Allocator *allocator, const Ref *first_ref)
{
    const Ref *last_ref = first_ref;
    while (last_ref->next)
        last_ref = last_ref->next;
    return ref_writes(first_ref) &&
           block_at(allocator, first_ref->position) == block_at(allocator, last_ref->position);
}

static void trace_register(Tracer *tracer, Web *web)
{
    const Allocator *allocator = tracer->allocator;
    if (is_set_and_used_in_one_block(allocator, web->first_ref)) {
        add_block_segments(tracer, web, block_at(allocator, web->first_ref->position)->index,
                           web->first_ref);
        return;
    }
    web->stays_in_memory = !trace_blocks(tracer, web->first_ref);
    const Ref *ref = web->first_ref;
    for (int index = tracer->first_touched; tracer->touched_count > 0; tracer->touched_count--) {
        index = bitset_next(tracer->touched, index);
        bitset_remove(tracer->touched, index);
        if (!web->stays_in_memory)
            ref = add_block_segments(tracer, web, index, ref);
    }
}

static bool is_used_in_loop(const Allocator *allocator, const Web *web)
{
    for (const Ref *ref = web->first_ref; ref; ref = ref->next)
        if (block_at(allocator, ref->position)->loop)
            return true;
    return false;
}

static void trace_registers(Allocator *allocator)
{
    const MachineFunction *function = allocator->function;
    Tracer tracer = {
        .allocator = allocator,
        .marks = NEW_ARRAY(allocator->arena, BlockMarks, function->blocks.count),
        .touched = bitset_new(allocator->arena, function->blocks.count),
    };
    /* Those that loops use come first, so they are the last to be given up. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < function->virtuals.count; i++) {
            Web *web = &allocator->webs[i];
            if (web->first_ref && !web->stays_in_memory && web->segments.count == 0 &&
                (round == 1 || is_used_in_loop(allocator, web)))
                trace_register(&tracer, web);
        }
    }
}

void find_liveness(Allocator *allocator)
{
    const MachineFunction *function = allocator->function;
    allocator->webs = NEW_ARRAY(allocator->arena, Web, function->virtuals.count);
    for (int i = 0; i < function->virtuals.count; i++) {
        const VirtualRegister *info = &function->virtuals.items[i];
        allocator->webs[i].kind = info->kind;
        allocator->webs[i].home = info->home;
        allocator->webs[i].stays_in_memory =
            (allocator->keeps_variables_in_memory && info->variable && info->variable->name) ||
            (info->home && info->home->kind == SYMBOL_SLOT);
    }
    number_instructions(allocator);
    allocator->occupancy = occupancy_new(allocator->arena, 2 * allocator->instr_count);
    scan_instructions(allocator);
    trace_registers(allocator);
}
