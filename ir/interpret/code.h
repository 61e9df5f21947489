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
    const Quad
        *quad; /* set at least in the first instruction of each, and where its work is done */
    int64_t runs;
} Instruction;

/* For stepping, every quadruple gets an instruction, even a jump to the next one, and a variable
 * with a name keeps its register to itself. The counts are the same. */
typedef enum {
    FOR_RUNNING,
    FOR_STEPPING
} Purpose;

typedef struct {
    int *of_variable; /* by id; 0 for one that no quadruple mentions */
    bool *is_shared;  /* by id: it has its register only from its first mention to its last */
    int first_local, count;
} Registers;

typedef struct {
    VEC(Instruction) code;
    Registers registers; /* kept only for stepping */
    int first_local;     /* the register after the parameters */
    int frame_size;      /* in words */
    int64_t stack_cost;  /* about the bytes that a call takes in machine code */
} Routine;

typedef struct {
    Routine *routines; /* by function id */
    int routine_count;
    Operand *addresses; /* of globals and slots, by object id */
    Routine start;      /* calls the main program, and stops */
    int largest_frame;  /* in words; no instruction writes further than this behind its own frame */
} Image;

static inline int registers_in(Type type)
{
    return is_vector(type) ? LONG_VECTOR / sizeof(Scalar) : type == TYPE_POINTER ? 2 : 1;
}

/* The parameters come first, in their order. */
Registers assign_registers(const Function *function, Purpose purpose, Arena *arena);

/* Also gives the globals their regions in `memory`. */
Image decode_program(const Program *program, Purpose purpose, Memory *memory, Arena *arena);

typedef struct {
    int64_t quads;
    int64_t tallies[TALLY_COUNT];
} Counts;

/* Of what has run so far. */
Counts sum_counts(const Image *image);

/* The report of --stats, on standard error. */
void print_counts(const Image *image);

#endif
