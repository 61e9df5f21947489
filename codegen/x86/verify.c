/* The verifier of the machine IR: each instruction has a form that the table and the machine allow,
 * and finds the flags that it reads. In finished code each jump also has a place to go. */
#include "codegen/x86/phases.h"

const char *x86_describe_fault(const MachineFunction *function, const char *problem,
                               const Instr *instr)
{
    Text text = {0};
    x86_print_instr(&text, instr);
    const char *description = arena_printf(function->arena, "%s: %s", problem, text_string(&text));
    text_free(&text);
    return description;
}

/* ---- Instructions ---- */

static bool is_general(const MachineFunction *function, int reg)
{
    return register_kind(function, reg) == KIND_INTEGER;
}

static const char *operand_fault(const MachineFunction *function, const Instr *instr, int index,
                                 MachineStage stage)
{
    Operand operand = instr->operands[index];
    if (operand.kind ? !operand_is(instr, index, operand.kind) : operand_is(instr, index, ~0U))
        return "an operand is of the wrong kind";
    if (stage != STAGE_SELECTED && (is_virtual(operand.reg) || is_virtual(operand.index)))
        return "a virtual register is left";
    Width width = instr_table[instr->op].operands[index].width;
    bool wants_sse = width >= WIDTH_FOUR_BYTES;
    if (is_register(operand) && instr->op != X_SWAP &&
        is_general(function, operand.reg) == wants_sse)
        return "a register is of the wrong class";
    if (!is_memory(operand))
        return NULL;
    if (!is_general(function, operand.reg) || !is_general(function, operand.index) ||
        operand.index == RSP || (!operand.reg && !operand.index && !operand.symbol) ||
        (operand.index && __builtin_popcount(operand.scale & 15) != 1))
        return "an address is malformed";
    return NULL;
}

static const char *form_fault(const Instr *instr, MachineStage stage)
{
    const Operand *operands = instr->operands;
    int memory_count = is_memory(operands[0]) + is_memory(operands[1]) + is_memory(operands[2]);
    if (!instr_is(instr, TWO_ADDRESS))
        return memory_count > 1 ? "two operands are in memory" : NULL;
    bool is_in_place = same_operand(operands[0], operands[1]);
    if (stage == STAGE_FINAL && !is_in_place && !(instr->is_vex && is_register(operands[1])))
        return "the result is not the first operand";
    is_in_place |= instr_is(instr, COMMUTES) && same_operand(operands[0], operands[2]);
    if (is_memory(operands[0]) && (!is_in_place || memory_count != 2))
        return "memory is not changed in place";
    return NULL;
}

static bool overwrites_late_operand(const Instr *instr)
{
    RegisterSet written = registers_written(instr);
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (operand_is(instr, i, IS_READ_LATE) &&
            (written &
             (REGISTER_BIT(instr->operands[i].reg) | REGISTER_BIT(instr->operands[i].index))))
            return true;
    return false;
}

static const char *instruction_fault(const MachineFunction *function, const Instr *instr,
                                     MachineStage stage)
{
    if (stage == STAGE_ALLOCATED && instr->op == X_MOV && !instr->operands[0].kind)
        return NULL;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const char *fault = operand_fault(function, instr, i, stage);
        if (fault)
            return fault;
    }
    if (stage == STAGE_ALLOCATED && overwrites_late_operand(instr))
        return "an operand is overwritten before it is read";
    if (stage == STAGE_FINAL && instr_is(instr, IS_PSEUDO))
        return "a pseudo-instruction is left";
    if (stage != STAGE_FINAL && instr_is(instr, ENDS_BLOCK) != !instr->next)
        return "a block does not end in its only terminator";
    return form_fault(instr, stage);
}

/* `has_flags` says whether they are set when the block begins, and then when it ends. */
static const char *block_fault(const MachineFunction *function, const MachineBlock *block,
                               MachineStage stage, bool *has_flags)
{
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        const char *fault = instruction_fault(function, instr, stage);
        if (!fault && instr_is(instr, CONDITIONAL) && !*has_flags)
            fault = "nothing has set the flags";
        if (fault)
            return x86_describe_fault(function, fault, instr);
        if (instr_is(instr, SETS_FLAGS))
            *has_flags = instr->op != X_CALL && instr->op != X_LABEL;
    }
    return NULL;
}

/* ---- Labels ---- */

/* The blocks as they are printed: the rare paths count as one more, behind the others. */
static const MachineBlock *printed_block(const MachineFunction *function, int number)
{
    return number < function->blocks.count ? function->blocks.items[number] : function->rare_paths;
}

static Map printed_labels(const MachineFunction *function)
{
    Map labels = {0};
    for (int i = 0; i <= function->blocks.count; i++) {
        const MachineBlock *block = printed_block(function, i);
        if (block->label)
            map_put(function->arena, &labels, pointer_key(block->label), block->label);
        for (const Instr *instr = block->first; instr; instr = instr->next)
            if (instr->op == X_LABEL)
                map_put(function->arena, &labels, pointer_key(instr->operands[0].symbol),
                        instr->operands[0].symbol);
    }
    for (int i = 0; i < function->jump_tables.count; i++) {
        Symbol *label = function->jump_tables.items[i].label;
        map_put(function->arena, &labels, pointer_key(label), label);
    }
    return labels;
}

static const char *label_fault(const MachineFunction *function)
{
    Map labels = printed_labels(function);
    for (int i = 0; i <= function->blocks.count; i++)
        for (const Instr *instr = printed_block(function, i)->first; instr; instr = instr->next)
            if (has_symbol(instr->operands[0], SYMBOL_LABEL) &&
                !map_get(&labels, pointer_key(instr->operands[0].symbol)))
                return x86_describe_fault(function, "a jump names a label that is gone", instr);
    for (int i = 0; i < function->jump_tables.count; i++) {
        SymbolVec targets = function->jump_tables.items[i].targets;
        for (int j = 0; j < targets.count; j++)
            if (!map_get(&labels, pointer_key(targets.items[j])))
                return "a jump table names a label that is gone";
    }
    return NULL;
}

/* ---- The function ---- */

const char *x86_find_fault(const MachineFunction *function, MachineStage stage)
{
    bool has_flags = false;
    for (int i = 0; i <= function->blocks.count; i++) {
        const MachineBlock *block = printed_block(function, i);
        has_flags &= stage == STAGE_FINAL && !block->label;
        const char *fault = block_fault(function, block, stage, &has_flags);
        if (fault)
            return fault;
    }
    return stage == STAGE_FINAL ? label_fault(function) : NULL;
}
