/* The instructions that the back end uses.
 *
 * One table gives each one's mnemonic, operands and effects. The allocator, the peephole pass, the
 * verifier and the printer all read it. */
#ifndef CODEGEN_X86_INSTRUCTIONS_H
#define CODEGEN_X86_INSTRUCTIONS_H

#include "support/base.h"

typedef enum {
    X_MOV,
    X_MOVZX,
    X_LEA,
    X_XCHG,
    X_ADD,
    X_SUB,
    X_AND,
    X_OR,
    X_XOR,
    X_NEG,
    X_INC,
    X_DEC,
    X_SHL,
    X_SHR,
    X_SAR,
    X_IMUL,
    X_IMUL_BY, /* an immediate */
    X_IMUL_WIDE,
    X_MUL_WIDE,
    X_CQO,
    X_IDIV,
    X_DIV,
    X_CMP,
    X_TEST,
    X_SET,
    X_CMOV,
    X_LZCNT,
    X_TZCNT,
    X_POPCNT,

    /* SSE. Where the processor is known to have AVX, each is printed in its VEX form. */
    X_MOVSD,
    X_MOVUPS,
    X_MOVAPS,
    X_MOVQ_TO_SSE,
    X_MOVQ_FROM_SSE,
    X_ADDSD,
    X_SUBSD,
    X_MULSD,
    X_DIVSD,
    X_MINSD,
    X_MAXSD,
    X_SQRTSD,
    X_ANDPS,
    X_ANDNPS,
    X_ORPS,
    X_XORPS,
    X_CMPEQSD,
    X_CMPNEQSD,
    X_CMPLTSD,
    X_CMPLESD,
    X_UCOMISD,
    X_CVTSI2SD,
    X_CVTTSD2SI,

    /* AVX2. Those up to X_VPBROADCASTB take zmm registers too. */
    X_VMOVUPS,
    X_VPADDQ,
    X_VPADDB,
    X_VPSUBQ,
    X_VPSUBB,
    X_VPMULUDQ,
    X_VPAND,
    X_VPANDN,
    X_VPOR,
    X_VPXOR,
    X_VADDPD,
    X_VSUBPD,
    X_VMULPD,
    X_VDIVPD,
    X_VMINPD,
    X_VMAXPD,
    X_VSQRTPD,
    X_VPSLLQ,
    X_VPSRLQ,
    X_VPBROADCASTQ,
    X_VPBROADCASTB,
    X_VPMINUB,
    X_VPCMPEQQ,
    X_VPCMPEQB,
    X_VPCMPGTQ,
    X_VPSHUFB,
    X_VPUNPCKLWD,
    X_VCMPEQPD,
    X_VCMPNEQPD,
    X_VCMPLTPD,
    X_VCMPLEPD,
    X_VPERMQ,
    X_VPERM2I128,
    X_VPALIGNR,
    X_VPBLENDD,
    X_VPBLENDVB,
    X_VBLENDVPD,
    X_VPMOVZXBQ,
    X_VMOVMSKPD,
    X_VPMOVMSKB,
    X_MASKED_LOAD,
    X_MASKED_STORE,
    X_VZEROUPPER,

    /* AVX-512. */
    X_VPMULLQ,
    X_VPSRAQ,
    X_VPABSQ,
    X_VPMINSQ,
    X_VPMAXSQ,
    X_VCVTQQ2PD,
    X_VALIGNQ,
    X_VSHUFI64X2,
    X_VPSHUFD,
    X_WIDEN_BYTES,
    X_VPMOVQB,
    X_VPCMPQ,
    X_VPCMPUB,
    X_VCMPPD,
    X_VPMOVQ2M,
    X_VPMOVB2M,
    X_VPMOVM2Q,
    X_VPMOVM2B,
    X_VPBLENDMQ,
    X_VPBLENDMB,
    X_KEEP_WORDS,
    X_KEEP_BYTES,
    X_STORE_WORDS,
    X_KAND,
    X_KOR,
    X_KXOR,
    X_KNOT,
    X_KMOVB_FROM,
    X_KMOVQ_FROM,
    X_KMOVB_TO,

    X_PUSH,
    X_LEAVE,
    X_CALL,
    X_RET,
    X_TAIL_CALL,
    X_JMP,
    X_JCC,
    X_LABEL, /* of a jump inside a block */

    /* These stand for several instructions, until expand.c writes them out. */
    X_SWAP,       /* two registers of one class */
    X_DIVIDE,     /* rax by the operand into rax and rdx, also the least integer by -1 */
    X_CHECK,      /* compares, and fails its quadruple's check if the condition holds */
    X_CHECK_REAL, /* likewise */

    /* These lead to the block's successors, until layout.c makes jumps of them. */
    X_GOTO,
    X_BRANCH,  /* to successor 0 if the condition holds, else to successor 1 */
    X_SWITCH,  /* like OP_SWITCH */
    X_DECIDED, /* a branch that always goes to the successor whose number is its operand */
    X_COUNT,
} InstrOp;

static inline bool has_vex_form(InstrOp op)
{
    return op >= X_MOVSD && op <= X_CVTTSD2SI;
}

static inline bool needs_avx(InstrOp op)
{
    return op >= X_VMOVUPS && op <= X_KMOVB_TO;
}

/* A condition and its negation differ in the lowest bit. */
typedef enum {
    CC_E,
    CC_NE,
    CC_L,
    CC_GE,
    CC_LE,
    CC_G,
    CC_B,
    CC_AE,
    CC_BE,
    CC_A,
    CC_S,
    CC_NS,
    CC_P,
    CC_NP,
    /* For X_BRANCH alone, which takes two jumps for them: NaN sets both "equal" and "parity". */
    CC_REAL_E,
    CC_REAL_NE,
} Condition;

static inline Condition condition_negated(Condition condition)
{
    return (Condition)(condition ^ 1);
}

const char *condition_suffix(Condition condition);

typedef enum {
    MAY_BE_REGISTER = 1 << 0,
    MAY_BE_MEMORY = 1 << 1,
    MAY_BE_IMMEDIATE = 1 << 2,
    MAY_BE_LABEL = 1 << 3,
    MAY_BE_MASK = 1 << 4,
    IS_WRITTEN = 1 << 5,   /* and not read */
    IS_READ_LATE = 1 << 6, /* so it shares no register with what the instruction writes */
} OperandRole;

typedef enum {
    WIDTH_OWN, /* the instruction's `size` */
    WIDTH_8,
    WIDTH_32,
    WIDTH_64,
    WIDTH_ADDRESS, /* memory that is not read */
    /* From here on: an SSE register, or so much memory. */
    WIDTH_FOUR_BYTES,
    WIDTH_REAL,
    WIDTH_XMM,  /* 16 bytes */
    WIDTH_WIDE, /* a ymm or a zmm register, as the instruction says */
} Width;

typedef enum {
    /* `op a, b` is held as a := a op b, with three operands. Until expand.c the first two may
     * differ, which leaves the allocator free and spares most copies. */
    TWO_ADDRESS = 1 << 0,
    COMMUTES = 1 << 1, /* with its condition negated, if it has one */
    COPIES = 1 << 2,
    SETS_FLAGS = 1 << 3,
    FLAGS_TELL_RESULT = 1 << 4, /* "zero" and "sign" are those of the result */
    CONDITIONAL = 1 << 5,       /* it reads the flags, and its mnemonic ends in the condition */
    ENDS_BLOCK = 1 << 6,
    IS_PSEUDO = 1 << 7,
    KEEPS_UPPER_HALF = 1 << 8, /* of its target, which the VEX form names a second time */
    ZMM_ADDS_Q = 1 << 9,       /* to its mnemonic */
    MASKED = 1 << 10,          /* a mask register picks the lanes */
    ZEROES = 1 << 11,          /* the lanes that it does not pick */
} InstrFlag;

enum {
    MAX_OPERANDS = 4
};

typedef struct {
    const char *mnemonic;
    unsigned flags; /* InstrFlags */
    struct {
        uint8_t role; /* OperandRoles; 0 if there is no such operand */
        uint8_t width;
    } operands[MAX_OPERANDS];
} InstrInfo;

extern const InstrInfo instr_table[X_COUNT];

#endif
