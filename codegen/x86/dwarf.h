/* Debug information, for -g. The assembler makes the tables of lines and of frames from directives
 * among the instructions; the description of subprograms, variables and types is written here. */
#ifndef CODEGEN_X86_DWARF_H
#define CODEGEN_X86_DWARF_H

#include "codegen/x86/machine.h"

/* Before the first function. */
void dwarf_start(Module *module, Text *out);

/* Notes where the function's variables lie, while its slots are still known. */
void dwarf_add_function(const MachineFunction *function);

/* After the last function. */
void dwarf_finish(Module *module, Text *out);

#endif
