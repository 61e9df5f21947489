/* The instruction table. */
#include "codegen/x86/instructions.h"

enum {
    R = MAY_BE_REGISTER,
    M = MAY_BE_MEMORY,
    I = MAY_BE_IMMEDIATE,
    LABEL = MAY_BE_LABEL,
    OUT = IS_WRITTEN,
    LATE = IS_READ_LATE,
    ARITHMETIC = TWO_ADDRESS | SETS_FLAGS | FLAGS_TELL_RESULT,
};

/* clang-format off */
#define COMMUTING  {{OUT | R | M}, {R | M}, {R | M | I}}
#define UNARY      {{OUT | R | M}, {R | M}}
#define SHIFT      {{OUT | R | M}, {R | M | I}, {R | I | LATE, WIDTH_8}}
#define REALS(role) {{OUT | R, WIDTH_REAL}, {R | M, WIDTH_REAL}, {role, WIDTH_REAL}}

const InstrInfo instr_table[X_COUNT] = {
    [X_MOV]       = {"mov",   COPIES, {{OUT | R | M}, {R | M | I}}},
    [X_MOVZX]     = {"movzx", 0, {{OUT | R, WIDTH_32}, {R | M}}},
    [X_LEA]       = {"lea",   0, {{OUT | R}, {M, WIDTH_ADDRESS}}},
    [X_XCHG]      = {"xchg",  0, {{OUT | R}, {OUT | R}}},
    [X_ADD]       = {"add",   ARITHMETIC | COMMUTES, COMMUTING},
    [X_SUB]       = {"sub",   ARITHMETIC, {{OUT | R | M}, {R | M | I}, {R | M | I | LATE}}},
    [X_AND]       = {"and",   ARITHMETIC | COMMUTES, COMMUTING},
    [X_OR]        = {"or",    ARITHMETIC | COMMUTES, COMMUTING},
    [X_XOR]       = {"xor",   ARITHMETIC | COMMUTES, COMMUTING},
    [X_NEG]       = {"neg",   ARITHMETIC, UNARY},
    [X_INC]       = {"inc",   ARITHMETIC, UNARY},
    [X_DEC]       = {"dec",   ARITHMETIC, UNARY},
    [X_SHL]       = {"shl",   TWO_ADDRESS | SETS_FLAGS, SHIFT},
    [X_SHR]       = {"shr",   TWO_ADDRESS | SETS_FLAGS, SHIFT},
    [X_SAR]       = {"sar",   TWO_ADDRESS | SETS_FLAGS, SHIFT},
    [X_IMUL]      = {"imul",  TWO_ADDRESS | SETS_FLAGS | COMMUTES, {{OUT | R}, {R | M}, {R | M}}},
    [X_IMUL_BY]   = {"imul",  SETS_FLAGS, {{OUT | R}, {R | M}, {I}}},
    [X_IMUL_WIDE] = {"imul",  SETS_FLAGS, {{R | M}}},
    [X_MUL_WIDE]  = {"mul",   SETS_FLAGS, {{R | M}}},
    [X_CQO]       = {"cqo",   0, {{0}}},
    [X_IDIV]      = {"idiv",  SETS_FLAGS, {{R | M}}},
    [X_DIV]       = {"div",   SETS_FLAGS, {{R | M}}},
    [X_CMP]       = {"cmp",   SETS_FLAGS, {{R | M}, {R | M | I}}},
    [X_TEST]      = {"test",  SETS_FLAGS, {{R | M}, {R | I}}},
    [X_SET]       = {"set",   CONDITIONAL, {{OUT | R, WIDTH_8}}},
    [X_CMOV]      = {"cmov",  TWO_ADDRESS | COMMUTES | CONDITIONAL, {{OUT | R}, {R | M}, {R | M}}},

    [X_MOVSD]         = {"movsd",  COPIES, {{OUT | R | M, WIDTH_REAL}, {R | M, WIDTH_REAL}}},
    [X_MOVUPS]        = {"movups", COPIES, {{OUT | R | M, WIDTH_VECTOR}, {R | M, WIDTH_VECTOR}}},
    [X_MOVAPS]        = {"movaps", COPIES, {{OUT | R, WIDTH_VECTOR}, {R, WIDTH_VECTOR}}},
    [X_MOVQ_TO_SSE]   = {"movq",   0, {{OUT | R, WIDTH_REAL}, {R | M, WIDTH_64}}},
    [X_MOVQ_FROM_SSE] = {"movq",   0, {{OUT | R, WIDTH_64}, {R, WIDTH_REAL}}},
    [X_ADDSD]     = {"addsd",    TWO_ADDRESS | COMMUTES, REALS(R | M)},
    [X_SUBSD]     = {"subsd",    TWO_ADDRESS, REALS(R | M | LATE)},
    [X_MULSD]     = {"mulsd",    TWO_ADDRESS | COMMUTES, REALS(R | M)},
    [X_DIVSD]     = {"divsd",    TWO_ADDRESS, REALS(R | M | LATE)},
    [X_MINSD]     = {"minsd",    TWO_ADDRESS, REALS(R | M | LATE)},
    [X_MAXSD]     = {"maxsd",    TWO_ADDRESS, REALS(R | M | LATE)},
    [X_SQRTSD]    = {"sqrtsd",   0, REALS(0)},
    [X_ANDPS]     = {"andps",    TWO_ADDRESS, REALS(R | LATE)},
    [X_ANDNPS]    = {"andnps",   TWO_ADDRESS, REALS(R | LATE)},
    [X_ORPS]      = {"orps",     TWO_ADDRESS, REALS(R | LATE)},
    [X_XORPS]     = {"xorps",    TWO_ADDRESS, REALS(R | LATE)},
    [X_CMPEQSD]   = {"cmpeqsd",  TWO_ADDRESS | COMMUTES, REALS(R | M)},
    [X_CMPNEQSD]  = {"cmpneqsd", TWO_ADDRESS | COMMUTES, REALS(R | M)},
    [X_CMPLTSD]   = {"cmpltsd",  TWO_ADDRESS, REALS(R | M | LATE)},
    [X_CMPLESD]   = {"cmplesd",  TWO_ADDRESS, REALS(R | M | LATE)},
    [X_UCOMISD]   = {"ucomisd",  SETS_FLAGS, {{R, WIDTH_REAL}, {R | M, WIDTH_REAL}}},
    [X_CVTSI2SD]  = {"cvtsi2sd",  0, {{OUT | R, WIDTH_REAL}, {R | M, WIDTH_64}}},
    [X_CVTTSD2SI] = {"cvttsd2si", 0, {{OUT | R, WIDTH_64}, {R | M, WIDTH_REAL}}},

    [X_PUSH]      = {"push",  0, {{R}}},
    [X_POP]       = {"pop",   0, {{OUT | R}}},
    [X_LEAVE]     = {"leave", 0, {{0}}},
    [X_CALL]      = {"call",  SETS_FLAGS, {{LABEL}}},
    [X_RET]       = {"ret",   ENDS_BLOCK, {{0}}},
    [X_TAIL_CALL] = {"jmp",   ENDS_BLOCK, {{LABEL}}},
    [X_JMP]       = {"jmp",   0, {{LABEL | M}}},
    [X_JCC]       = {"j",     CONDITIONAL, {{LABEL}}},
    [X_LABEL]     = {"label", SETS_FLAGS, {{LABEL}}},

    [X_SWAP]       = {"swap",   IS_PSEUDO, {{OUT | R}, {OUT | R}}},
    [X_DIVIDE]     = {"divide", IS_PSEUDO | SETS_FLAGS, {{R | M | LATE}}},
    [X_CHECK]      = {"check",  IS_PSEUDO | SETS_FLAGS, {{R | M}, {R | M | I}}},
    [X_CHECK_REAL] = {"check",  IS_PSEUDO | SETS_FLAGS, {{R, WIDTH_REAL}, {R | M, WIDTH_REAL}}},
    [X_GOTO]       = {"goto",   IS_PSEUDO | ENDS_BLOCK, {{0}}},
    [X_BRANCH]     = {"branch", IS_PSEUDO | ENDS_BLOCK | CONDITIONAL, {{0}}},
    [X_SWITCH]     = {"switch", IS_PSEUDO | ENDS_BLOCK | SETS_FLAGS, {{R}}},
};
/* clang-format on */

const char *condition_suffix(Condition condition)
{
    static const char *const suffixes[] = {"e",  "ne", "l", "ge", "le", "g",  "b",   "ae",
                                           "be", "a",  "s", "ns", "p",  "np", ".eq", ".ne"};
    return suffixes[condition];
}
