/* Which blocks use the VEX encoding for reals, and where the wide registers are cleared.
 *
 * On many processors an SSE instruction is slow while the upper halves of the registers are in use.
 * So once a vector instruction has run, which shows that the processor has them, reals use the VEX
 * forms too. `vzeroupper` ends that state before a call, a return, or code that any processor may
 * reach. No vector is in a register there: calls keep none, and the other paths have made none. */
#include "codegen/x86/phases.h"

static bool uses_wide(const Instr *instr)
{
    return needs_avx(instr->op) || (instr->op == X_SWAP && instr->size >= YMM_SIZE);
}

static bool has_wide_instruction(const MachineBlock *block)
{
    for (const Instr *instr = block->first; instr; instr = instr->next)
        if (uses_wide(instr))
            return true;
    return false;
}

/* Unmarks the blocks that can be reached without running a vector instruction. */
static void find_vex_blocks(MachineFunction *function)
{
    for (int i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->uses_vex = true;
    MachineBlockVec worklist = {0};
    VEC_PUSH(function->arena, &worklist, function->blocks.items[0]);
    while (worklist.count > 0) {
        MachineBlock *block = VEC_POP(&worklist);
        if (!block->uses_vex || has_wide_instruction(block))
            continue;
        block->uses_vex = false;
        for (int i = 0; i < block->succs.count; i++)
            VEC_PUSH(function->arena, &worklist, block->succs.items[i]);
    }
}

static bool leaves_vex_code(const MachineBlock *block, const Instr *instr)
{
    return instr->op == X_CALL || instr->op == X_RET || instr->op == X_TAIL_CALL ||
           (instr->op == X_GOTO && !block->succs.items[0]->uses_vex);
}

/* `ends_clean` is known for the blocks before this one, and false for the others. */
static void clear_upper_halves(MachineFunction *function, MachineBlock *block, bool *ends_clean)
{
    bool is_clean = true;
    for (int i = 0; i < block->preds.count; i++)
        is_clean &= ends_clean[block->preds.items[i]->index] || !block->preds.items[i]->uses_vex;
    for (Instr *instr = block->first; instr; instr = instr->next) {
        is_clean &= !uses_wide(instr);
        if (!is_clean && leaves_vex_code(block, instr)) {
            Cursor at = cursor_before(function, block, instr);
            put0(&at, X_VZEROUPPER);
            is_clean = true;
        }
    }
    ends_clean[block->index] = is_clean;
}

void x86_choose_encodings(MachineFunction *function)
{
    MachineBlockVec blocks = function->blocks;
    if (function->has_vectors) {
        find_vex_blocks(function);
        bool *ends_clean = NEW_ARRAY(function->arena, bool, blocks.count);
        for (int i = 0; i < blocks.count; i++)
            if (blocks.items[i]->uses_vex)
                clear_upper_halves(function, blocks.items[i], ends_clean);
    }
    for (int i = 0; function->module->options->march >= MARCH_V3 && i < blocks.count; i++)
        blocks.items[i]->uses_vex = true;
}
