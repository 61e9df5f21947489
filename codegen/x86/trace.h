/* Filling in the options' CodegenTrace. Each function does nothing if there is none. */
#ifndef CODEGEN_X86_TRACE_H
#define CODEGEN_X86_TRACE_H

#include "codegen/x86/allocate/allocator.h"

/* Once registers are chosen, and before they are written into the instructions. */
void x86_trace_allocation(const Allocator *allocator);

/* `printed` is what x86_print_function has made of the function. */
void x86_trace_assembly(const MachineFunction *function, const char *printed);

#endif
