/* The verifier: checks the invariants that ir/ir.h states. */
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/ir.h"

typedef struct {
    const char *message; /* NULL if all is well */
    const Quad *quad;    /* where it is, or NULL */
} Flaw;

/* The first flaw found. Its message is in `arena`. */
Flaw verify_function(const Function *function, Arena *arena);

#endif
