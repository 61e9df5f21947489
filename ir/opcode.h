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
    TYPE_COUNT,
} Type;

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

    /* An address computed from x may stray outside x's object, but is used only inside it. */
    OP_ARRAY,    /* z := x + y * `size` */
    OP_FIELD,    /* z := the address of `field` in the frame record at x */
    OP_DISTANCE, /* z := the bytes from y up to x, two addresses computed from one object */

    OP_LOAD,    /* z := the `size` bytes at x */
    OP_STORE,   /* the `size` bytes at x := y */
    OP_CLEAR,   /* zeroes the `size` bytes at x */
    OP_MOVE,    /* copies `size` bytes from y to x: the same place, or disjoint ones */
    OP_NEW,     /* z := x > 0 zeroed elements of `size` bytes each, or "out of memory" */
    OP_DISPOSE, /* frees x, which is y elements of `size` bytes */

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
} OpFlag;

typedef struct {
    const char *spelling;
    /* A letter for each operand's type, and for the result's (0 if none): integer, real, boolean,
     * char, pointer, or T for the quadruple's own type. `operands` is NULL if their number varies.
     */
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

static inline int type_size(Type type)
{
    return type == TYPE_BOOLEAN || type == TYPE_CHAR ? 1 : 8;
}

const char *relation_spelling(Relation relation);

/* a < b is b > a. */
Relation relation_swapped(Relation relation);

/* not (a < b) is a >= b. Because of NaN, on reals this holds only for = and <>. */
Relation relation_negated(Relation relation);

static inline bool relation_can_negate(Relation relation, Type type)
{
    return type != TYPE_REAL || relation == REL_EQ || relation == REL_NE;
}

#endif
