/* The registers of x86-64, and which of them carry arguments.
 *
 * Between PCL functions no register is saved by the callee. Instead callees are compiled first,
 * and a caller knows exactly which registers each one writes. */
#ifndef CODEGEN_X86_REGISTERS_H
#define CODEGEN_X86_REGISTERS_H

#include "support/base.h"

/* In the order in which the allocator takes them. Those that C functions keep come last, so they
 * are left for values that live across a call. Higher numbers are virtual registers. */
enum {
    NO_REGISTER,
    RAX,
    RCX,
    RDX,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    RBX,
    RBP,
    R12,
    R13,
    R14,
    R15,
    RSP,
    XMM0,
    XMM15 = XMM0 + 15,
    ZMM16, /* only long vectors go into these, since only AVX-512 has them */
    ZMM31 = ZMM16 + 15,
    FIRST_VIRTUAL,
};

typedef uint64_t RegisterSet;

#define REGISTER_BIT(reg) ((RegisterSet)1 << (reg))
#define REGISTERS_BETWEEN(first, last) (2 * REGISTER_BIT(last) - REGISTER_BIT(first))
#define GENERAL_REGISTERS REGISTERS_BETWEEN(RAX, R15)
#define SSE_REGISTERS REGISTERS_BETWEEN(XMM0, XMM15)
#define AVX512_REGISTERS REGISTERS_BETWEEN(ZMM16, ZMM31)
#define C_SCRATCH_REGISTERS (REGISTERS_BETWEEN(RAX, R11) | SSE_REGISTERS)

/* What a virtual register holds. That decides where it may go and how it is copied. */
typedef enum {
    KIND_INTEGER, /* also pointers; chars and booleans are extended with zeros to 64 bits */
    KIND_REAL,
    KIND_XMM, /* 16 bytes of memory on their way */
    KIND_YMM, /* a short vector of the quadruples */
    KIND_ZMM, /* a long one */
    KIND_COUNT,
} RegisterKind;

enum {
    XMM_SIZE = 16,
    YMM_SIZE = 32,
    ZMM_SIZE = 64
};

static inline bool is_wide(RegisterKind kind)
{
    return kind >= KIND_YMM;
}

static inline int kind_size(RegisterKind kind)
{
    return kind >= KIND_XMM ? XMM_SIZE << (kind - KIND_XMM) : 8;
}

static inline bool is_virtual(int reg)
{
    return reg >= FIRST_VIRTUAL;
}

static inline bool is_sse(int reg)
{
    return reg >= XMM0 && reg <= ZMM31;
}

/* Removes the first register from a set that is not empty, and returns it. */
static inline int take_register(RegisterSet *set)
{
    int reg = __builtin_ctzll(*set);
    *set &= *set - 1;
    return reg;
}

/* The name of the lowest `size` bytes of a physical register. */
const char *register_name(int reg, int size);

/* Hands out argument registers from left to right. */
typedef struct {
    bool is_c; /* the System V convention, rather than the one between PCL functions */
    int integer_count, real_count;
} ArgumentOrder;

/* NO_REGISTER once they have run out. */
int next_argument_register(ArgumentOrder *order, RegisterKind kind);

static inline int result_register(RegisterKind kind)
{
    return kind == KIND_INTEGER ? RAX : XMM0;
}

#endif
