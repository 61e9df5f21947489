/* What the selection of AVX2 and of AVX-512 instructions have in common. All of it works on vectors
 * of the size that the selector's cursor says. */
#ifndef CODEGEN_X86_SELECT_VECTORS_H
#define CODEGEN_X86_SELECT_VECTORS_H

#include "codegen/x86/select/selector.h"

static inline RegisterKind vector_kind(const Selector *selector)
{
    return selector->at.is_zmm ? KIND_ZMM : KIND_YMM;
}

/* ---- vectors.c ---- */

Operand fresh_vector(Selector *selector);

/* A new vector, made by `op` of x and y. */
Operand combine(Selector *selector, InstrOp op, Operand x, Operand y);

Operand in_every_lane(Selector *selector, int64_t bits);
void put_splat(Selector *selector, Operand result, Type type, const Value *value);

/* The OP_LANE whose result an OP_SPLAT spreads over a vector of the same type, or NULL. */
const Quad *lane_behind(const Selector *selector, const Quad *splat);

/* The source of an OP_WIDEN, and the count of a shift. */
Operand packed_bytes(Selector *selector, const Quad *widening);
Operand shift_count(Selector *selector, const Quad *shift);

/* For the OP_LANE of an integer or a byte, which lies in the lowest eight bytes of x. */
void take_from_lowest_word(Selector *selector, const Quad *quad, Operand x, Operand result);

/* The bytes before the lane that the quadruple's last operand names. */
int32_t lane_offset(const Quad *quad);

/* Whether each lane is known to be from 0 to 2^32 - 1. */
bool has_only_lower_halves(const Selector *selector, const Value *value);

/* For `vpmuludq`, which ignores the upper halves: the value before they were cleared. */
const Value *half_factor(const Selector *selector, const Value *value);

/* Whether each lane is known to hold these bits. */
bool is_splat_of(const Selector *selector, const Value *value, int64_t bits);

/* Makes the instruction `least` or `greatest` of an OP_SELECT that is one, and returns whether it
 * is. */
bool select_extreme(Selector *selector, const Quad *quad, Operand result, InstrOp least,
                    InstrOp greatest);

/* The operators for which both instruction sets have the same instructions. */
void select_common(Selector *selector, const Quad *quad, Operand result);

/* ---- avx2.c, avx512.c ---- */

void select_avx2(Selector *selector, const Quad *quad, Operand result);
void select_avx512(Selector *selector, const Quad *quad, Operand result);

#endif
