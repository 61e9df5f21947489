/* Reading stored quadruples, as ir/print.h prints them or as a person or a script writes them. */
#ifndef IR_READ_H
#define IR_READ_H

#include "ir/ir.h"
#include "support/diagnostics.h"

/* Reads and verifies the diagnostics' source. Returns NULL after reporting the first flaw. */
Program *read_program(Arena *arena, Diagnostics *diagnostics);

#endif
