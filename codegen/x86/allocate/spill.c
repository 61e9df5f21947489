/* Keeping a live range in memory.
 *
 *     add v1, v1, v2    =>    add [v1], v2
 *     mov [v1 + 8], v2  =>    mov t, [v1];  mov [t + 8], v2
 *
 * An instruction takes the memory as an operand if it can. Otherwise it gets a temporary range,
 * which is so short that it always finds a register. */
#include "codegen/x86/allocate/allocator.h"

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
