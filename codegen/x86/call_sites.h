/* The table by which a run-time error finds its callers. */
#ifndef CODEGEN_X86_CALL_SITES_H
#define CODEGEN_X86_CALL_SITES_H

#include "codegen/x86/machine.h"

/* `instr` is a call or a sibling call, and has just been printed to `out`. */
void add_call_site(Text *out, const MachineFunction *function, const Instr *instr, bool has_frame);

/* Once every function has been printed. */
void print_call_sites(Module *module, Text *out);

#endif
