/* The names of registers, and their order as arguments. */
#include "codegen/x86/registers.h"

const char *register_name(int reg, int size)
{
    static const char *const general[][4] = {
        [RAX] = {"al", "ax", "eax", "rax"},      [RCX] = {"cl", "cx", "ecx", "rcx"},
        [RDX] = {"dl", "dx", "edx", "rdx"},      [RSI] = {"sil", "si", "esi", "rsi"},
        [RDI] = {"dil", "di", "edi", "rdi"},     [R8] = {"r8b", "r8w", "r8d", "r8"},
        [R9] = {"r9b", "r9w", "r9d", "r9"},      [R10] = {"r10b", "r10w", "r10d", "r10"},
        [R11] = {"r11b", "r11w", "r11d", "r11"}, [RBX] = {"bl", "bx", "ebx", "rbx"},
        [RBP] = {"bpl", "bp", "ebp", "rbp"},     [R12] = {"r12b", "r12w", "r12d", "r12"},
        [R13] = {"r13b", "r13w", "r13d", "r13"}, [R14] = {"r14b", "r14w", "r14d", "r14"},
        [R15] = {"r15b", "r15w", "r15d", "r15"}, [RSP] = {"spl", "sp", "esp", "rsp"},
    };
    static const char *const sse[] = {"xmm0",  "xmm1",  "xmm2",  "xmm3", "xmm4",  "xmm5",
                                      "xmm6",  "xmm7",  "xmm8",  "xmm9", "xmm10", "xmm11",
                                      "xmm12", "xmm13", "xmm14", "xmm15"};
    static const char *const wide[] = {"ymm0",  "ymm1",  "ymm2",  "ymm3", "ymm4",  "ymm5",
                                       "ymm6",  "ymm7",  "ymm8",  "ymm9", "ymm10", "ymm11",
                                       "ymm12", "ymm13", "ymm14", "ymm15"};
    if (size == WIDE_SIZE)
        return wide[reg - XMM0];
    return is_sse(reg) ? sse[reg - XMM0] : general[reg][__builtin_ctz((unsigned)size)];
}

int next_argument_register(ArgumentOrder *order, RegisterKind kind)
{
    static const int integers[] = {RDI, RSI, RDX, RCX, R8, R9, R10, R11, RBX, R12};
    int integer_limit = order->is_c ? 6 : COUNT_OF(integers);
    int real_limit = order->is_c ? 8 : 12;
    if (kind != KIND_INTEGER)
        return order->real_count < real_limit ? XMM0 + order->real_count++ : NO_REGISTER;
    return order->integer_count < integer_limit ? integers[order->integer_count++] : NO_REGISTER;
}
