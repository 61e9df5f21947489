/* What the x86 back end tells an onlooker, such as `pclc explore`, about each function. */
#ifndef CODEGEN_TRACE_H
#define CODEGEN_TRACE_H

#include "ir/ir.h"

typedef struct {
    const char *text;
    const Quad *quad; /* what the instruction was made for, or NULL */
} TracedLine;

typedef VEC(TracedLine) TracedLines;

/* A stretch of `selected` during which a value stays in one place. Instruction i reads at position
 * 2i and writes at 2i + 1; `to` is just past the end. */
typedef struct {
    int holder;        /* a virtual register */
    const char *place; /* a register's name, or NULL for the frame */
    int from, to;
} TracedStay;

typedef struct {
    TracedLines selected; /* on the virtual registers v0, v1, ... */
    StringVec holds;      /* by virtual register: its variable as dumps name it, or NULL */
    VEC(TracedStay) stays;
    TracedLines assembly; /* every line as it is printed */
} FunctionTrace;

typedef struct {
    Arena *arena;
    FunctionTrace *functions; /* by function id; the onlooker provides them, zeroed */
} CodegenTrace;

#endif
