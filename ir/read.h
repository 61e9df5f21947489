/* Reading stored quadruples, as ir/print.h prints them or as a person or a script writes them. */
#ifndef IR_READ_H
#define IR_READ_H

#include "ir/ir.h"
#include "support/diagnostics.h"

/* Whether the text lacks the header of stored quadruples, and so is read as a bare fragment in
 * the course's notation: see ir/fragment.h. */
bool is_fragment_text(const Source *source);

/* Reads and verifies the diagnostics' source. Returns NULL after reporting the first flaw. */
Program *read_program(Arena *arena, Diagnostics *diagnostics);

#endif
