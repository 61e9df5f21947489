/* The instruction sets that a program may use, as -march chooses them. */
#ifndef IR_MARCH_H
#define IR_MARCH_H

typedef enum {
    MARCH_DISPATCH, /* no -march: any x86-64, with vector loops picked when the program starts */
    MARCH_X86_64,
    MARCH_V3, /* AVX2, BMI */
    MARCH_V4, /* AVX-512 */
} March;

#endif
