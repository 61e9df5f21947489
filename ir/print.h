/* Quadruples as text. docs/quadruples.md describes it. Dumps follow the program's `notation`. */
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

/* The stored form, which ir/read.h reads back. No function may be in SSA form. */
void print_program(Text *out, const Program *program);

/* A dump: named blocks, phis, and names that stay the same from pass to pass. */
void dump_function(Text *out, const Function *function);

/* Its first line, without a line end: `unit f(a; b)`. */
void dump_unit_line(Text *out, const Function *function);

typedef struct {
    const Quad *quad;
    const char *text;
    int part; /* 0 for the quadruple's own line. The course gives some quadruples more, some none */
} DumpLine;

typedef VEC(DumpLine) DumpLines;

/* The lines of all the blocks of a dump. Each block has some. */
DumpLines dump_lines(const Function *function, Arena *arena);

/* The operator, in the notation of the quadruple's program. */
void dump_operator(Text *out, const Quad *quad);

/* One quadruple of a dump, on one line and without its number: `+, i.3, 1, $7`. */
void dump_quad(Text *out, const Quad *quad);

/* The same for a comment or a remark: a long list of operands or targets ends in `...`. */
void quote_quad(Text *out, const Quad *quad);

void dump_value(Text *out, const Function *function, const Value *value);

#endif
