/* align-functions and align-loops: code starts where the processor fetches it in fewer steps.
 *
 *     L1: add rax, [rdi + rcx*8]; ...; jl L1    =>    .p2align 6,,15;  L1: ...
 *
 * The processor fetches from one line of 64 bytes at a time. A loop is moved to the start of a line
 * only if it would otherwise cross into the next, since the padding has to be run too. */
#include "codegen/x86/phases.h"

enum {
    LINE_SIZE = 64,
    /* A loop of this estimated size may still fit in one line. One more line matters less to a
     * larger one, which gets little padding. */
    MAX_SMALL_LOOP_SIZE = LINE_SIZE + LINE_SIZE / 4,
    LITTLE_PADDING = 15,
    MIN_ITERATIONS = 4, /* a shorter loop loses more in its padding than it gains */
};

static int number_size(int32_t number, bool is_address)
{
    return is_address || number < INT8_MIN || number > INT8_MAX ? 4 : 1;
}

static int operand_size(const Instr *instr, Operand operand)
{
    bool is_address = operand.symbol && operand.symbol->kind != SYMBOL_SLOT;
    if (operand.kind == OPERAND_IMMEDIATE && has_symbol(operand, SYMBOL_CONSTANT))
        return 7;
    if (operand.kind == OPERAND_IMMEDIATE)
        return number_size(operand.value, is_address || instr->op == X_MOV);
    if (is_memory(operand))
        return (operand.index || operand.reg == RSP) +
               (operand.value || is_address ? number_size(operand.value, is_address) : 0);
    return 0;
}

/* In bytes, and rather too many than too few. A jump back is short; any other is taken to be long.
 */
static int estimated_size(const Instr *instr, const MachineBlock *top)
{
    if (instr->operands[0].kind == OPERAND_LABEL)
        return instr->op == X_LABEL ? 0 : instr->operands[0].symbol == top->label ? 2 : 6;
    bool is_longer = instr->op == X_MOVZX || instr->op == X_CMOV || instr->op == X_IMUL;
    int size =
        3 + is_longer + 2 * (has_vex_form(instr->op) || needs_avx(instr->op)) + instr->is_zmm;
    for (int i = instr_is(instr, TWO_ADDRESS); i < MAX_OPERANDS; i++)
        size += operand_size(instr, instr->operands[i]);
    return size;
}

/* Of the blocks of one loop that stand together from number `first` on. */
static int loop_bytes(MachineBlockVec blocks, int first)
{
    const MachineBlock *top = blocks.items[first];
    int size = 0;
    for (int i = first; i < blocks.count && blocks.items[i]->loop == top->loop; i++)
        for (const Instr *instr = blocks.items[i]->first; instr; instr = instr->next)
            size += estimated_size(instr, top);
    return size;
}

static void align_if_loop_top(const MachineFunction *function, int number)
{
    MachineBlock *block = function->blocks.items[number];
    const MachineLoop *loop = block->loop;
    if (!loop || !loop->is_innermost || function->blocks.items[number - 1]->loop == loop ||
        block->frequency < loop->header->frequency / 2 || loop->header->source->is_cold ||
        loop->iterations < MIN_ITERATIONS)
        return;
    int size = loop_bytes(function->blocks, number);

    Subject subject = machine_subject("align-loops", function->source, loop->header->source->last);
    if (machine_may_change(function->module, subject,
                           "the loop takes up as few lines of 64 bytes as it can"))
        block->most_padding =
            size <= MAX_SMALL_LOOP_SIZE ? MIN(size, LINE_SIZE) - 1 : LITTLE_PADDING;
}

void x86_align(MachineFunction *function)
{
    const Module *module = function->module;
    function->is_aligned =
        module->options->align_functions &&
        machine_may_change(module, machine_subject("align-functions", function->source, NULL),
                           "%s starts at a multiple of 16 bytes", function->source->name);
    for (int i = 1; module->options->align_loops && i < function->blocks.count; i++)
        align_if_loop_top(function, i);
}
