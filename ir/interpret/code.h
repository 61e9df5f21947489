/* The form in which the interpreter runs a program: each function is an array of instructions,
 * whose operands are registers in the frame of a call.
 *
 * A frame is an array of words: a header, two words of zero, the parameters, the other registers.
 * A pointer takes two registers, its offset and then its region, and a vector four. The next frame
 * starts right behind, so a call's arguments are plain copies into it. */
#ifndef IR_INTERPRET_CODE_H
#define IR_INTERPRET_CODE_H

#include "ir/interpret/memory.h"

enum {
    ZERO_REGISTER = 1,
    FIRST_PARAMETER = 3
};

/* The commonest quadruples have a code of their own. Other codes look at the quadruple. */
typedef enum {
    DO_COPY,
    DO_COPY_POINTER,
    DO_COPY_VECTOR,
    DO_ADD,
    DO_SUB,
    DO_MUL,
    DO_DIVISION,
    DO_ARITHMETIC,
    DO_COMPARE,
    DO_SELECT,
    DO_ARRAY,
    DO_DISTANCE,
    DO_LOAD_WORD,
    DO_LOAD_POINTER,
    DO_LOAD_BYTES,
    DO_STORE_WORD,
    DO_STORE_POINTER,
    DO_STORE_BYTES,
    DO_MEMORY, /* clear, move, new and dispose */
    DO_VECTOR,
    DO_VECTOR_ACCESS,
    DO_CHECK_BOUNDS,
    DO_CHECK,
    DO_JUMP,
    DO_BRANCH_INTEGER,
    DO_BRANCH,
    DO_SWITCH, /* a jump for each edge follows it */
    DO_CALL,
    DO_LIBRARY,
    DO_BEGIN_SLOT,
    DO_END_SLOTS, /* `size` of them, whose pointers start at x */
    DO_RETURN,
    DO_STOP,
} Code;

/* What --stats counts besides quadruples. */
typedef enum {
    TALLY_NONE,
    TALLY_BOUNDS_CHECKS,
    TALLY_LOADS,
    TALLY_STORES,
    TALLY_BRANCHES,
    TALLY_CALLS,
    TALLY_COUNT,
} Tally;

/* A register plus a constant, one of which is zero: so fetching either kind needs no test. */
typedef struct {
    int reg;
    RegionId region;
    int64_t bits;
} Operand;

typedef struct {
    uint8_t code;
    uint8_t orders; /* on which a branch is taken: bit 0 is "less", 1 "equal", 2 "greater" */
    uint8_t lines;  /* how many lines of stored quadruples it stands for */
    uint8_t tally;
    int result;
    Operand x, y;
    union {
        int64_t size;
        int64_t distance; /* to the target of a jump or branch */
        int condition;    /* the register of a third operand */
        const Object *slot;
        struct {
            int callee; /* a function's id */
            int frame_size;
        };
    };
    const Quad *quad;
    int64_t runs;
} Instruction;

typedef struct {
    VEC(Instruction) code;
    int first_local;    /* the register after the parameters */
    int frame_size;     /* in words */
    int64_t stack_cost; /* about the bytes that a call takes in machine code */
} Routine;

typedef struct {
    Routine *routines; /* by function id */
    int routine_count;
    Routine start;     /* calls the main program, and stops */
    int largest_frame; /* in words; no instruction writes further than this behind its own frame */
} Image;

static inline int registers_in(Type type)
{
    return is_vector(type) ? LONG_VECTOR / sizeof(Scalar) : type == TYPE_POINTER ? 2 : 1;
}

typedef struct {
    int *of_variable; /* by id */
    int first_local, count;
} Registers;

/* The parameters come first, in their order. */
Registers assign_registers(const Function *function, Arena *arena);

/* Also gives the globals their regions in `memory`. */
Image decode_program(const Program *program, Memory *memory, Arena *arena);

/* The report of --stats, on standard error. */
void print_counts(const Image *image);

#endif
