/* The types and operators of quadruples.
 *
 * One table, in opcode.c, gives each operator's spelling, operand types and effects. The printer,
 * the reader, the verifier and the passes all read it, and keep no lists of their own. */
#ifndef IR_OPCODE_H
#define IR_OPCODE_H

#include "support/base.h"

typedef enum {
    TYPE_NONE, /* no value; in memory, "any type" */
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_BOOLEAN,
    TYPE_CHAR,
    TYPE_POINTER,
    /* In memory only: the second word of a `^array of t`. It is an integer once loaded, but no
     * integer store can change it. */
    TYPE_LENGTH,
    /* Vectors, first the short ones and then the long. Lane 0 is the one that lies first in memory.
     * A vector is never a parameter or a result, and never a constant. */
    TYPE_INTEGER4,
    TYPE_REAL4,
    TYPE_BYTE32, /* chars or booleans; one lane by itself is an integer from 0 to 255 */
    TYPE_INTEGER8,
    TYPE_REAL8,
    TYPE_BYTE64,
    TYPE_COUNT,
} Type;

/* The sizes of vectors, in bytes: a register of AVX2, and one of AVX-512. */
enum {
    SHORT_VECTOR = 32,
    LONG_VECTOR = 64
};

/* Below, x, y and w are the operands in order, and z is the result. */
typedef enum {
    OP_COPY, /* z := x */

    /* Integers wrap around. */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_NEG,
    OP_ABS,
    OP_DIVIDE, /* of reals */
    OP_DIV,    /* y is not 0; the least integer div -1 is itself */
    OP_MOD,

    /* What the optimiser makes of products, quotients and conditions. */
    OP_MUL_HIGH,          /* the upper 64 bits of the signed product */
    OP_MUL_HIGH_UNSIGNED, /* and of the unsigned one */
    OP_SHIFT_LEFT,        /* by y modulo 64 */
    OP_SHIFT_RIGHT,       /* keeping the sign */
    OP_SHIFT_RIGHT_UNSIGNED,
    OP_AND, /* of booleans, or of integers bit by bit */
    OP_OR,
    OP_XOR,
    OP_NOT, /* of a boolean */

    OP_SQRT,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ARCTAN,
    OP_EXP,
    OP_LN,

    OP_TO_REAL,
    OP_TRUNC, /* gives the least integer where check-integer would fail */
    OP_ROUND, /* likewise */
    OP_ORD,   /* of a char or a boolean */
    OP_CHR,   /* the lowest byte */

    OP_COMPARE, /* z := x `relation` y */
    OP_SELECT,  /* z := x if w, else y */

    /* The operators above that opcode.c allows on vectors work lane by lane, though a shift has one
     * count for all. Comparing vectors gives a mask, and selecting takes one: a vector of integers,
     * or of bytes for bytes, with all the bits of a true lane set and none of a false one. */
    OP_SPLAT,      /* z := x in every lane; of bytes, its lowest byte */
    OP_LANE,       /* z := lane y of x, where y is a constant */
    OP_SET_LANE,   /* z := x with y in lane w, where w is a constant */
    OP_SLIDE,      /* z := x from lane w on, then the first w lanes of y; w is a constant above 0 */
    OP_REVERSE,    /* z := x with its lanes in the opposite order */
    OP_BIT_CAST,   /* z := the bits of the integers x as reals, or of the reals x as integers */
    OP_WIDEN,      /* lane k of z := byte k of the integer x, from 0 to 255 */
    OP_NARROW,     /* byte k of the integer z := the lowest byte of lane k of x; the rest is 0 */
    OP_MASK_BITS,  /* bit k of the integer z := lane k of the mask x; the rest is 0 */
    OP_LOWEST_BIT, /* z := the number of the lowest bit of x that is set, or 64 */
    OP_HIGHEST_BIT, /* and of the highest, or -1 */
    OP_COUNT_BITS,  /* z := how many bits of x are set */
    /* z := whether this processor runs vectors of x bytes, where x is a constant. If it runs
     * long ones, it runs short ones too. A quadruple on vectors must run only if it does. */
    OP_SUPPORTS,

    /* An address computed from x may stray outside x's object, but is used only inside it. */
    OP_ARRAY,    /* z := x + y * `size`. See also has_length in ir/ir.h */
    OP_FIELD,    /* z := the address of `field` in the frame record at x */
    OP_DISTANCE, /* z := the bytes from y up to x. Separate objects never overlap */

    OP_LOAD,  /* z := the `size` bytes at x */
    OP_STORE, /* the `size` bytes at x := y */
    /* These two touch only the lanes of the vector at x in which the mask, their last operand, is
     * true. The other lanes may lie outside the object, and are loaded as zero. */
    OP_LOAD_MASKED,
    OP_STORE_MASKED, /* of y */
    OP_CLEAR,        /* zeroes the `size` bytes at x */
    OP_MOVE,         /* copies `size` bytes from y to x: the same place, or disjoint ones */
    OP_NEW,          /* z := x > 0 zeroed elements of `size` bytes each, or "out of memory" */
    OP_DISPOSE,      /* frees x, which is y elements of `size` bytes */

    /* Each ends the program with a run-time error unless its condition holds. */
    OP_CHECK_BOUNDS,  /* 0 <= x < y, where y is a length: from 0 to 2^47 */
    OP_CHECK_NIL,     /* x <> nil */
    OP_CHECK_DIVISOR, /* x <> 0 */
    OP_CHECK_SIZE,    /* x >= 1 */
    OP_CHECK_CHAR,    /* 0 <= x <= 255 */
    OP_CHECK_INTEGER, /* the real x is at least -2^63 and below 2^63 */

    OP_CALL, /* [z :=] `callee`(operands); printed as `par`s and a `call` */
    OP_PHI,  /* z := the operand whose index is that of the edge just taken */

    /* Terminators. Their targets are the block's outgoing edges. */
    OP_JUMP,
    OP_BRANCH, /* edge 0 if x `relation` y, else edge 1 */
    OP_SWITCH, /* edge x + 1 if there is one and x >= 0, else edge 0 */
    OP_RETURN, /* with the result as its operand, in a function */
    OP_COUNT,
} Opcode;

/* Pointers are ordered as signed addresses, chars and booleans by their `ord`. */
typedef enum {
    REL_EQ,
    REL_NE,
    REL_LT,
    REL_LE,
    REL_GT,
    REL_GE,
    REL_COUNT
} Relation;

typedef enum {
    OP_READS = 1 << 0,      /* memory */
    OP_WRITES = 1 << 1,     /* memory */
    OP_ALLOCATES = 1 << 2,  /* each run gives another result; an unused one may go */
    OP_GUARDED = 1 << 3,    /* safe only after the tests and checks that stand before it */
    OP_CHECKS = 1 << 4,     /* keeps its order with other checks and with calls */
    OP_CALLS = 1 << 5,      /* may do whatever its callee does */
    OP_TERMINATES = 1 << 6, /* ends a block */
    OP_COMMUTES = 1 << 7,
    OP_ASSOCIATES = 1 << 8, /* except on reals */
    OP_HAS_RELATION = 1 << 9,
    OP_HAS_SIZE = 1 << 10,
    OP_TRANSFERS = 1 << 11,   /* a load or a store: one value, between memory and a variable */
    OP_VECTOR_UNIT = 1 << 12, /* whatever its type, only a processor with vectors has it */
} OpFlag;

typedef struct {
    const char *spelling;
    /* A letter for each operand's type, and for the result's (0 if none): integer, real, boolean,
     * char, pointer, or T for the quadruple's own type. If T is a vector, e is one of its lanes, m
     * its mask, R a vector of reals, and O one of the other kind of numbers; if not, m is boolean
     * and R real. `operands` is NULL if their number varies. */
    const char *operands;
    char result;
    unsigned types; /* what T may be, as a set of 1 << Type */
    unsigned flags; /* OpFlags */
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

/* Whether the operator has any of `flags`. */
static inline bool op_is(Opcode op, unsigned flags)
{
    return op_table[op].flags & flags;
}

/* The type that a letter of the table stands for in a quadruple of type `own`. */
Type type_of_letter(char letter, Type own);
const char *type_name(Type type);

static inline bool is_vector(Type type)
{
    return type >= TYPE_INTEGER4;
}

static inline bool is_vector_size(int64_t size)
{
    return size == SHORT_VECTOR || size == LONG_VECTOR;
}

static inline bool holds_reals(Type type)
{
    return type == TYPE_REAL || type == TYPE_REAL4 || type == TYPE_REAL8;
}

static inline bool is_byte_vector(Type type)
{
    return type == TYPE_BYTE32 || type == TYPE_BYTE64;
}

static inline bool is_integer_vector(Type type)
{
    return type == TYPE_INTEGER4 || type == TYPE_INTEGER8;
}

static inline int type_size(Type type)
{
    if (is_vector(type))
        return type >= TYPE_INTEGER8 ? LONG_VECTOR : SHORT_VECTOR;
    return type == TYPE_BOOLEAN || type == TYPE_CHAR ? 1 : 8;
}

/* The vector of `size` bytes that holds integers, reals, chars or booleans. */
static inline Type vector_of(Type scalar, int64_t size)
{
    bool is_long = size == LONG_VECTOR;
    if (type_size(scalar) == 1)
        return is_long ? TYPE_BYTE64 : TYPE_BYTE32;
    if (scalar == TYPE_REAL)
        return is_long ? TYPE_REAL8 : TYPE_REAL4;
    return is_long ? TYPE_INTEGER8 : TYPE_INTEGER4;
}

static inline int lane_size(Type vector)
{
    return is_byte_vector(vector) ? 1 : 8;
}

static inline int lane_count(Type vector)
{
    return type_size(vector) / lane_size(vector);
}

/* What OP_MASK_BITS makes of a mask whose lanes are all true. */
static inline int64_t all_lane_bits(Type vector)
{
    return (int64_t)(UINT64_MAX >> (64 - lane_count(vector)));
}

const char *relation_spelling(Relation relation);

/* a < b is b > a. */
Relation relation_swapped(Relation relation);

/* not (a < b) is a >= b. Because of NaN, on reals this holds only for = and <>. */
Relation relation_negated(Relation relation);

static inline bool relation_can_negate(Relation relation, Type type)
{
    return !holds_reals(type) || relation == REL_EQ || relation == REL_NE;
}

#endif
