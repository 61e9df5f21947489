/* The names of registers, and their order as arguments. */
#include "codegen/x86/registers.h"

#define TEN(name)                                                                             \
    name "0", name "1", name "2", name "3", name "4", name "5", name "6", name "7", name "8", \
        name "9"
#define THIRTY_TWO(name)                                              \
    {                                                                 \
        TEN(name), TEN(name "1"), TEN(name "2"), name "30", name "31" \
    }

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
    static const char *const sse[][32] = {THIRTY_TWO("xmm"), THIRTY_TWO("ymm"), THIRTY_TWO("zmm")};
    return is_sse(reg) ? sse[size / YMM_SIZE][reg - XMM0]
                       : general[reg][__builtin_ctz((unsigned)size)];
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
