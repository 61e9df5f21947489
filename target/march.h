/* The instruction sets that a program may use, as -march chooses them. */
#ifndef TARGET_MARCH_H
#define TARGET_MARCH_H

#include "ir/opcode.h"

typedef enum {
    MARCH_DISPATCH, /* no -march: any x86-64, with vector loops picked when the program starts */
    MARCH_X86_64,
    MARCH_V3, /* AVX2, BMI */
    MARCH_V4, /* AVX-512 */
} March;

/* The size of the longest vectors that such a program may come to run, or 0. */
static inline int longest_vector(March march)
{
    return march == MARCH_X86_64 ? 0 : march == MARCH_V3 ? SHORT_VECTOR : LONG_VECTOR;
}

#endif
