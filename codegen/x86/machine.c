/* Making and editing the machine IR. */
#include "codegen/x86/machine.h"

Operand number_operand(Module *module, int64_t number)
{
    return fits_immediate(number) ? immediate((int32_t)number)
                                  : at_symbol(constant_symbol(module, number));
}

int virtual_new(MachineFunction *function, RegisterKind kind)
{
    VEC_PUSH(function->arena, &function->virtuals, (VirtualRegister){.kind = kind});
    return FIRST_VIRTUAL + function->virtuals.count - 1;
}

RegisterKind register_kind(const MachineFunction *function, int reg)
{
    if (is_virtual(reg))
        return virtual_info(function, reg)->kind;
    return is_sse(reg) ? KIND_REAL : KIND_INTEGER;
}

Symbol *frame_slot_new(MachineFunction *function, int64_t size)
{
    Symbol *slot = NEW(function->arena, Symbol);
    *slot = (Symbol){.kind = SYMBOL_SLOT, .number = function->slots.count, .size = size};
    VEC_PUSH(function->arena, &function->slots, slot);
    return slot;
}

Symbol *local_label_new(MachineFunction *function)
{
    Symbol *label = NEW(function->arena, Symbol);
    *label = (Symbol){.kind = SYMBOL_LABEL, .number = ++function->module->label_count};
    return label;
}

RegisterSet registers_written(const Instr *instr)
{
    RegisterSet written = instr->writes;
    for (int i = 0; i < MAX_OPERANDS && operand_is(instr, i, IS_WRITTEN); i++)
        if (is_register(instr->operands[i]))
            written |= REGISTER_BIT(instr->operands[i].reg);
    return written;
}

void instr_remove(MachineBlock *block, Instr *instr)
{
    *(instr->prev ? &instr->prev->next : &block->first) = instr->next;
    *(instr->next ? &instr->next->prev : &block->last) = instr->prev;
}

Instr *put0(const Cursor *at, InstrOp op)
{
    Instr *instr = NEW(at->function->arena, Instr);
    instr->op = op;
    instr->size = 8;
    instr->quad = at->quad;
    instr->is_zmm = at->is_zmm;
    instr->next = at->before;
    instr->prev = at->before ? at->before->prev : at->block->last;
    *(instr->prev ? &instr->prev->next : &at->block->first) = instr;
    *(instr->next ? &instr->next->prev : &at->block->last) = instr;
    return instr;
}

Instr *put1(const Cursor *at, InstrOp op, Operand a)
{
    Instr *instr = put0(at, op);
    instr->operands[0] = a;
    return instr;
}

Instr *put2(const Cursor *at, InstrOp op, Operand a, Operand b)
{
    Instr *instr = put1(at, op, a);
    instr->operands[1] = b;
    return instr;
}

Instr *put3(const Cursor *at, InstrOp op, Operand a, Operand b, Operand c)
{
    Instr *instr = put2(at, op, a, b);
    instr->operands[2] = c;
    return instr;
}

Instr *put_copy(const Cursor *at, RegisterKind kind, Operand to, Operand from)
{
    static const InstrOp copies[] = {[KIND_INTEGER] = X_MOV,
                                     [KIND_REAL] = X_MOVSD,
                                     [KIND_XMM] = X_MOVUPS,
                                     [KIND_YMM] = X_VMOVUPS,
                                     [KIND_ZMM] = X_VMOVUPS};
    Instr *copy = put2(at, copies[kind], to, from);
    copy->is_zmm = kind == KIND_ZMM;
    return copy;
}

void put_jump_if(const Cursor *at, Condition condition, Symbol *label)
{
    put1(at, X_JCC, to_label(label))->condition = condition;
}

bool machine_may_change(const Module *module, Subject subject, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    bool allowed = journal_allows(module->options->journal, subject, format, args);
    va_end(args);
    return allowed;
}

Subject machine_subject(const char *pass, const Function *function, const Quad *quad)
{
    return (Subject){.pass = pass, .function = function, .pos = quad ? quad->pos : function->pos};
}
