/* PCL's arithmetic, defined once. Constant folding and the interpreter both compute here, so they
 * cannot disagree. */
#ifndef IR_ARITHMETIC_H
#define IR_ARITHMETIC_H

#include "ir/ir.h"

/* Holds any product of two integers. */
__extension__ typedef __int128 Int128;

static inline int64_t wrapping_add(int64_t x, int64_t y)
{
    return (int64_t)((uint64_t)x + (uint64_t)y);
}

static inline int64_t wrapping_sub(int64_t x, int64_t y)
{
    return (int64_t)((uint64_t)x - (uint64_t)y);
}

static inline int64_t wrapping_mul(int64_t x, int64_t y)
{
    return (int64_t)((uint64_t)x * (uint64_t)y);
}

/* The result of an operator from OP_COPY to OP_CHR on operands of `type`. A unary one ignores y,
 * and a divisor is not 0. */
Scalar arithmetic_apply(Opcode op, Type type, Scalar x, Scalar y);

bool relation_holds(Relation relation, Type type, Scalar x, Scalar y);
bool check_holds(Opcode check, Scalar x, Scalar y);

/* What `quad` would give with `args`, constants all, as its operands; NULL if that is not known
 * before the program runs, as for a load or a division by zero. */
Value *fold_quad(Program *program, const Quad *quad, Value *const *args);

#endif
