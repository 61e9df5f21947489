/* Which processor a call compiles for and which back end it uses, where the options leave that
 * open; and the combinations that make no sense. */
#ifndef DRIVER_MACHINE_H
#define DRIVER_MACHINE_H

#include "driver/options.h"

/* Finds the processor that a name such as "arm64" or "aarch64-linux-gnu" means. */
bool target_find(const char *name, Target *target);

/* That of --target, else the one that --backend=x86 implies, else the host's. */
Target target_of(const Options *options);

/* Whether LLVM makes the machine code, by choice or because no other back end can. */
bool uses_llvm(const Options *options);

/* For a command that shows code and does not run it: unless the options ask for something else,
 * it shows that of pclc's own back end on every host. */
void prefer_own_back_end(Options *options);

/* Reports a back end or an instruction set that is not the target's. */
Status check_machine(const Options *options, bool makes_machine_code);

/* Reports a target whose programs this machine cannot run. */
Status check_runs_here(const Options *options);

#endif
