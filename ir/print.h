/* Quadruples as text, in the course's notation. docs/quadruples.md describes it. */
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

/* The stored form, which ir/read.h reads back. No function may be in SSA form. */
void print_program(Text *out, const Program *program);

/* A dump: named blocks, phis, and names that stay the same from pass to pass. */
void dump_function(Text *out, const Function *function);

/* One quadruple of a dump, on one line and without its number: `+, i.3, 1, $7`. */
void dump_quad(Text *out, const Quad *quad);

/* The same for a comment or a remark: a long list of operands or targets ends in `...`. */
void quote_quad(Text *out, const Quad *quad);

void dump_value(Text *out, const Function *function, const Value *value);

#endif
