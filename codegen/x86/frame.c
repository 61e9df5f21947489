/* The stack frame, and the pass leaf:
 *
 *     push rbp;  mov rbp, rsp;  lea rax, [rdi + 1];  leave;  ret    =>    lea rax, [rdi + 1];  ret
 *
 * With the pass there is no frame pointer, so rbp is free for variables. A function that calls
 * nothing keeps its slots in the red zone below rsp. Any other makes its frame only on the paths
 * that need one, so the base case of a recursion just returns. */
#include "codegen/x86/phases.h"

#include "runtime/runtime.h"
#include "support/bitset.h"

#include <stdlib.h>

enum {
    RED_ZONE_SIZE = 128,
    PROBE_INTERVAL = PCL_GUARD_SIZE / 2,
    /* A frame of this size cannot be made, so what would lie beyond it needs no true offset. */
    MAX_FRAME_SIZE = PCL_STACK_SIZE + PCL_GUARD_SIZE,
};

typedef struct {
    MachineFunction *function;
    bool has_pointer;
    bool makes_calls;
    int32_t size;  /* by which rsp is lowered */
    Bitset framed; /* the blocks that run inside the frame */
} Frame;

/* ---- What the function does ---- */

static bool needs_frame(const Instr *instr)
{
    return instr->op == X_CALL || has_symbol(instr->operands[0], SYMBOL_SLOT) ||
           has_symbol(instr->operands[1], SYMBOL_SLOT) ||
           has_symbol(instr->operands[2], SYMBOL_SLOT);
}

/* Finds the blocks that need the frame, and what callers must know. A call of the function itself
 * adds nothing to what it writes or needs. */
static void survey(Frame *frame)
{
    MachineFunction *function = frame->function;
    Symbol *self = routine_symbol(function->module, function->source);
    RegisterSet writes = 0;
    bool needs_aligned_stack = false;
    for (int i = 0; i < function->blocks.count; i++) {
        for (const Instr *instr = function->blocks.items[i]->first; instr; instr = instr->next) {
            bool calls = instr->op == X_CALL || instr->op == X_TAIL_CALL;
            if (!calls || instr->operands[0].symbol != self) {
                writes |= registers_written(instr);
                needs_aligned_stack |= calls && instr->operands[0].symbol->needs_aligned_stack;
            }
            frame->makes_calls |= instr->op == X_CALL;
            if (needs_frame(instr))
                bitset_add(frame->framed, i);
        }
    }
    self->writes = writes;
    self->needs_aligned_stack = needs_aligned_stack;
}

/* ---- Slots ---- */

static int compare_slots(const void *left, const void *right)
{
    const Symbol *a = *(Symbol *const *)left, *b = *(Symbol *const *)right;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size) : a->number - b->number;
}

/* Small slots lie nearest to the base register, where offsets take one byte. Returns the total. */
static int32_t place_slots(const Frame *frame)
{
    SymbolVec slots = frame->function->slots;
    if (!slots.items)
        return 0;
    qsort(slots.items, (size_t)slots.count, sizeof(Symbol *), compare_slots);
    int64_t total = 0;
    for (int i = 0; i < slots.count; i++) {
        int64_t end = MIN(total + align_up(slots.items[i]->size, 8), MAX_FRAME_SIZE);
        slots.items[i]->offset = frame->has_pointer ? -end : total;
        total = end;
    }
    return (int32_t)total;
}

static void address_slots(const Frame *frame, int32_t shift)
{
    MachineBlockVec blocks = frame->function->blocks;
    for (int i = 0; i < blocks.count; i++) {
        for (Instr *instr = blocks.items[i]->first; instr; instr = instr->next) {
            for (int j = 0; j < MAX_OPERANDS; j++) {
                Operand *operand = &instr->operands[j];
                if (has_symbol(*operand, SYMBOL_SLOT)) {
                    operand->reg = frame->has_pointer ? RBP : RSP;
                    operand->value += (int32_t)operand->symbol->offset + shift;
                }
            }
        }
    }
}

/* ---- Making and freeing the frame ---- */

static void change_stack_pointer(const Cursor *at, InstrOp op, int32_t bytes)
{
    if (bytes > 0)
        put3(at, op, in_register(RSP), in_register(RSP), immediate(bytes));
}

/* Touches a large frame from the top, so that it cannot step over the guard below the stack. No
 * argument is passed in rax. */
static void probe(const Cursor *at, int32_t steps)
{
    Operand counter = in_register(RAX);
    Symbol *again = local_label_new(at->function);
    put2(at, X_MOV, counter, immediate(steps));
    put1(at, X_LABEL, to_label(again));
    change_stack_pointer(at, X_SUB, PROBE_INTERVAL);
    put2(at, X_MOV, at_sum(RSP, NO_REGISTER, 0, 0), counter);
    put2(at, X_DEC, counter, counter);
    put_jump_if(at, CC_NE, again);
    routine_symbol(at->function->module, at->function->source)->writes |= REGISTER_BIT(RAX);
}

static void make_frame(const Frame *frame, MachineBlock *block, Instr *before)
{
    Cursor at = {frame->function, block, .before = before};
    if (frame->has_pointer) {
        put1(&at, X_PUSH, in_register(RBP))->frame = FRAME_POINTER_PUSHED;
        put2(&at, X_MOV, in_register(RBP), in_register(RSP))->frame = FRAME_MADE;
    }
    if (frame->size >= PROBE_INTERVAL)
        probe(&at, frame->size / PROBE_INTERVAL);
    change_stack_pointer(&at, X_SUB, frame->size % PROBE_INTERVAL);
    before->prev->frame = FRAME_MADE;
}

static void free_frame(const Frame *frame, MachineBlock *block, Instr *before)
{
    Cursor at = cursor_before(frame->function, block, before);
    if (frame->has_pointer)
        put0(&at, X_LEAVE);
    else
        change_stack_pointer(&at, X_ADD, frame->size);
    before->prev->frame = FRAME_ABSENT;
}

/* The blocks that can be reached from those in `start`, with or against the edges. */
static Bitset reachable(const MachineFunction *function, Bitset start, bool goes_forward)
{
    Bitset reached = bitset_new(function->arena, function->blocks.count);
    bitset_add_all(reached, start);
    MachineBlockVec worklist = {0};
    for (int i = bitset_next(start, 0); i >= 0; i = bitset_next(start, i + 1))
        VEC_PUSH(function->arena, &worklist, function->blocks.items[i]);
    while (worklist.count > 0) {
        const MachineBlock *block = VEC_POP(&worklist);
        MachineBlockVec next = goes_forward ? block->succs : block->preds;
        for (int i = 0; i < next.count; i++) {
            if (!bitset_has(reached, next.items[i]->index))
                VEC_PUSH(function->arena, &worklist, next.items[i]);
            bitset_add(reached, next.items[i]->index);
        }
    }
    return reached;
}

/* Shrink-wrapping: the frame lasts from the first block that needs it to the last, so no path makes
 * it twice. */
static void shrink_wrap(Frame *frame)
{
    Bitset after = reachable(frame->function, frame->framed, true);
    Bitset before = reachable(frame->function, frame->framed, false);
    for (int i = bitset_next(after, 0); i >= 0; i = bitset_next(after, i + 1))
        if (bitset_has(before, i))
            bitset_add(frame->framed, i);
}

/* Makes the frame on each edge into the framed blocks, and frees it on each edge out of them. No
 * edge is critical, so one of its two ends can take the code. */
static void put_frame_code(const Frame *frame, MachineBlock *block)
{
    bool is_framed = bitset_has(frame->framed, block->index);
    if (is_framed && block->index == 0)
        make_frame(frame, block, block->first);
    if (is_framed && block->succs.count == 0)
        free_frame(frame, block, block->last);
    for (int i = 0; i < block->succs.count; i++) {
        MachineBlock *next = block->succs.items[i];
        bool is_at_end = block->last->op == X_GOTO;
        next->frame = bitset_has(frame->framed, is_at_end ? next->index : block->index)
                          ? FRAME_MADE
                          : FRAME_ABSENT;
        if (is_framed == bitset_has(frame->framed, next->index))
            continue;
        MachineBlock *host = is_at_end ? block : next;
        (is_framed ? free_frame : make_frame)(frame, host, is_at_end ? host->last : host->first);
    }
}

static bool may_trim_frame(const Frame *frame, const char *how)
{
    const Function *source = frame->function->source;
    return !frame->has_pointer &&
           machine_may_change(frame->function->module, machine_subject("leaf", source, NULL),
                              "%s %s", source->name, how);
}

void x86_build_frame(MachineFunction *function)
{
    Module *module = function->module;
    Frame frame = {.function = function, .has_pointer = module->keeps_frame_pointer};
    frame.framed = bitset_new(function->arena, function->blocks.count);
    survey(&frame);
    frame.size = place_slots(&frame);
    if (!frame.makes_calls && frame.size <= RED_ZONE_SIZE &&
        may_trim_frame(&frame, "calls nothing, and needs no frame")) {
        address_slots(&frame, -frame.size);
        return;
    }
    address_slots(&frame, 0);

    /* Before a call, the return address, rbp and the slots together take a multiple of 16 bytes. */
    int pushed = frame.has_pointer ? 16 : 8;
    if (frame.makes_calls && routine_symbol(module, function->source)->needs_aligned_stack)
        frame.size = (int32_t)align_up(frame.size + pushed, 16) - pushed;
    function->frame_size = frame.size;
    if (frame.size == 0 && !frame.has_pointer)
        return;
    if (!bitset_has(frame.framed, 0) && frame.size < PROBE_INTERVAL &&
        !module->options->prefer_size &&
        may_trim_frame(&frame, "makes its frame only on the paths that need it")) {
        shrink_wrap(&frame);
    } else {
        for (int i = 0; i < function->blocks.count; i++)
            bitset_add(frame.framed, i);
    }
    for (int i = 0; i < function->blocks.count; i++)
        put_frame_code(&frame, function->blocks.items[i]);
}
