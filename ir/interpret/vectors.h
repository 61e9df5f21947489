/* What the vector operators compute. */
#ifndef IR_INTERPRET_VECTORS_H
#define IR_INTERPRET_VECTORS_H

#include "ir/ir.h"

/* The value of any operand or result of such an operator. A scalar is the first word. */
typedef union {
    Scalar words[LONG_VECTOR / sizeof(Scalar)];
    uint8_t bytes[LONG_VECTOR];
} Lanes;

/* For an expression that needs vectors. `args` are its operands in order. */
Lanes vector_apply(const Quad *quad, const Lanes args[3]);

#endif
