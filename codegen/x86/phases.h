/* The phases that take one function from quadruples to text, in their order; and what describes
 * or checks their work. */
#ifndef CODEGEN_X86_PHASES_H
#define CODEGEN_X86_PHASES_H

#include "codegen/x86/machine.h"

/* Instructions on virtual registers, in blocks with estimated frequencies. */
MachineFunction *x86_select(Module *module, Function *source, Arena *arena);

/* Replaces virtual registers by physical ones and by slots. */
void x86_allocate(MachineFunction *function);

/* Decides where reals use the VEX encoding, and adds `vzeroupper`. */
void x86_choose_encodings(MachineFunction *function);

/* Gives slots their places, adds the code that makes and frees the frame, and records in the
 * function's symbol what its callers need to know. */
void x86_build_frame(MachineFunction *function);

/* Writes out pseudo-instructions and two-address forms, and drops copies that do nothing. */
void x86_expand(MachineFunction *function);

/* Orders the blocks, and joins them by jumps. */
void x86_lay_out(MachineFunction *function);
void x86_peephole(MachineFunction *function);
void x86_align(MachineFunction *function);
void x86_print_function(Text *out, const MachineFunction *function);

/* One instruction as `op<tab>a, b`, at any stage. */
void x86_print_instr(Text *out, const Instr *instr);

/* ---- dwarf.c: debug information, for -g ---- */

/* Before the first function. */
void dwarf_start(Module *module, Text *out);

/* Notes where the function's variables lie, while its slots are still known. */
void dwarf_add_function(const MachineFunction *function);

/* After the last function. */
void dwarf_finish(Module *module, Text *out);

/* ---- trace.c: the options' CodegenTrace, if there is one ---- */

/* `printed` is what x86_print_function has made of the function. */
void x86_trace_assembly(const MachineFunction *function, const char *printed);

/* ---- verify.c, allocate/check.c: the checks of --verify ---- */

typedef enum {
    STAGE_SELECTED,
    STAGE_ALLOCATED,
    STAGE_FINAL
} MachineStage;

/* What is wrong with the function's instructions, or NULL. */
const char *x86_find_fault(const MachineFunction *function, MachineStage stage);

/* "`problem`: `instr`", in the function's arena. */
const char *x86_describe_fault(const MachineFunction *function, const char *problem,
                               const Instr *instr);

typedef struct {
    Map originals; /* from each instruction to a copy of it */
} AllocationRecord;

AllocationRecord record_before_allocation(const MachineFunction *function);

/* Describes an instruction that no longer reads what it read before allocation, on some path; or
 * returns NULL. */
const char *find_allocation_fault(const MachineFunction *function, const AllocationRecord *record);

#endif
