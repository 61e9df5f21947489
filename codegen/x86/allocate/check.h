/* An independent check of register allocation, for --verify. */
#ifndef CODEGEN_X86_ALLOCATE_CHECK_H
#define CODEGEN_X86_ALLOCATE_CHECK_H

#include "codegen/x86/machine.h"

typedef struct {
    Map originals; /* from each instruction to a copy of it */
} AllocationRecord;

/* Call this before allocation. */
AllocationRecord record_before_allocation(const MachineFunction *function);

/* Describes an instruction that no longer reads what it read before allocation, on some path; or
 * returns NULL. */
const char *find_allocation_fault(const MachineFunction *function, const AllocationRecord *record);

#endif
