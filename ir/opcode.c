/* The opcode table. */
#include "ir/opcode.h"

enum {
    INTEGERS = 1 << TYPE_INTEGER,
    REALS = 1 << TYPE_REAL,
    BOOLEANS = 1 << TYPE_BOOLEAN,
    POINTERS = 1 << TYPE_POINTER,
    BYTES = BOOLEANS | 1 << TYPE_CHAR,
    NUMBERS = INTEGERS | REALS,
    BITS = INTEGERS | BOOLEANS,
    VALUES = NUMBERS | BYTES | POINTERS,
    CELLS = VALUES | 1 << TYPE_LENGTH,
    UNTYPED = 1 << TYPE_NONE,

    V_INTEGERS = 1 << TYPE_INTEGER4 | 1 << TYPE_INTEGER8,
    V_REALS = 1 << TYPE_REAL4 | 1 << TYPE_REAL8,
    V_NUMBERS = V_INTEGERS | V_REALS,
    MASKS = V_INTEGERS | 1 << TYPE_BYTE32 | 1 << TYPE_BYTE64,
    VECTORS = V_NUMBERS | MASKS,

    REORDERS = OP_COMMUTES | OP_ASSOCIATES,
    ACCESS = OP_GUARDED | OP_HAS_SIZE,
    TRANSFER = ACCESS | OP_TRANSFERS,
};

/* clang-format off */
const OpInfo op_table[OP_COUNT] = {
    [OP_COPY]                 = {":=",            "T",   'T', VALUES | VECTORS, 0},
    [OP_ADD]                  = {"+",             "TT",  'T', NUMBERS | VECTORS, REORDERS},
    [OP_SUB]                  = {"-",             "TT",  'T', NUMBERS | VECTORS, 0},
    [OP_MUL]                  = {"*",             "TT",  'T', NUMBERS | V_NUMBERS, REORDERS},
    [OP_NEG]                  = {"neg",           "T",   'T', NUMBERS | V_NUMBERS, 0},
    [OP_ABS]                  = {"abs",           "T",   'T', NUMBERS | V_NUMBERS, 0},
    [OP_DIVIDE]               = {"/",             "TT",  'T', REALS | V_REALS, 0},
    [OP_DIV]                  = {"div",           "TT",  'T', INTEGERS, OP_GUARDED},
    [OP_MOD]                  = {"mod",           "TT",  'T', INTEGERS, OP_GUARDED},
    [OP_MUL_HIGH]             = {"mulhi",         "TT",  'T', INTEGERS, OP_COMMUTES},
    [OP_MUL_HIGH_UNSIGNED]    = {"umulhi",        "TT",  'T', INTEGERS, OP_COMMUTES},
    [OP_SHIFT_LEFT]           = {"shl",           "Ti",  'T', INTEGERS | V_INTEGERS, 0},
    [OP_SHIFT_RIGHT]          = {"sar",           "Ti",  'T', INTEGERS | V_INTEGERS, 0},
    [OP_SHIFT_RIGHT_UNSIGNED] = {"shr",           "Ti",  'T', INTEGERS | V_INTEGERS, 0},
    [OP_AND]                  = {"and",           "TT",  'T', BITS | MASKS, REORDERS},
    [OP_OR]                   = {"or",            "TT",  'T', BITS | MASKS, REORDERS},
    [OP_XOR]                  = {"xor",           "TT",  'T', BITS | MASKS, REORDERS},
    [OP_NOT]                  = {"not",           "T",   'T', BOOLEANS, 0},
    [OP_SQRT]                 = {"sqrt",          "T",   'T', REALS | V_REALS, 0},
    [OP_SIN]                  = {"sin",           "T",   'T', REALS,    0},
    [OP_COS]                  = {"cos",           "T",   'T', REALS,    0},
    [OP_TAN]                  = {"tan",           "T",   'T', REALS,    0},
    [OP_ARCTAN]               = {"arctan",        "T",   'T', REALS,    0},
    [OP_EXP]                  = {"exp",           "T",   'T', REALS,    0},
    [OP_LN]                   = {"ln",            "T",   'T', REALS,    0},
    [OP_TO_REAL]              = {"real",          "T",   'R', INTEGERS | V_INTEGERS, 0},
    [OP_TRUNC]                = {"trunc",         "T",   'i', REALS,    0},
    [OP_ROUND]                = {"round",         "T",   'i', REALS,    0},
    [OP_ORD]                  = {"ord",           "T",   'i', BYTES,    0},
    [OP_CHR]                  = {"chr",           "T",   'c', INTEGERS, 0},
    [OP_COMPARE]              = {"set",           "TT",  'm', VALUES | VECTORS, OP_HAS_RELATION},
    [OP_SELECT]               = {"select",        "TTm", 'T', VALUES | VECTORS, 0},
    [OP_SPLAT]                = {"splat",         "e",   'T', VECTORS,    OP_VECTOR_UNIT},
    [OP_LANE]                 = {"lane",          "Ti",  'e', VECTORS,    OP_VECTOR_UNIT},
    [OP_SET_LANE]             = {"set-lane",      "Tei", 'T', V_NUMBERS,  OP_VECTOR_UNIT},
    [OP_SLIDE]                = {"slide",         "TTi", 'T', VECTORS,    OP_VECTOR_UNIT},
    [OP_REVERSE]              = {"reverse",       "T",   'T', V_NUMBERS,  OP_VECTOR_UNIT},
    [OP_BIT_CAST]             = {"bit-cast",      "T",   'O', V_NUMBERS,  OP_VECTOR_UNIT},
    [OP_WIDEN]                = {"widen",         "i",   'T', V_INTEGERS, OP_VECTOR_UNIT},
    [OP_NARROW]               = {"narrow",        "T",   'i', V_INTEGERS, OP_VECTOR_UNIT},
    [OP_MASK_BITS]            = {"mask-bits",     "T",   'i', MASKS,      OP_VECTOR_UNIT},
    [OP_LOWEST_BIT]           = {"lowest-bit",    "T",   'T', INTEGERS,   OP_VECTOR_UNIT},
    [OP_HIGHEST_BIT]          = {"highest-bit",   "T",   'T', INTEGERS,   OP_VECTOR_UNIT},
    [OP_COUNT_BITS]           = {"count-bits",    "T",   'T', INTEGERS,   OP_VECTOR_UNIT},
    [OP_SUPPORTS]             = {"supports",      "T",   'b', INTEGERS, 0},
    [OP_ARRAY]                = {"array",         "Ti",  'T', POINTERS, OP_HAS_SIZE},
    [OP_FIELD]                = {"field",         "T",   'T', POINTERS, 0},
    [OP_DISTANCE]             = {"distance",      "TT",  'i', POINTERS, 0},
    [OP_LOAD]                 = {":=",            "p",   'T', CELLS,    TRANSFER | OP_READS},
    [OP_STORE]                = {":=",            "pT",  0,   CELLS,    TRANSFER | OP_WRITES},
    [OP_LOAD_MASKED]          = {"load-masked",   "pm",  'T', NUMBERS,  TRANSFER | OP_READS},
    [OP_STORE_MASKED]         = {"store-masked",  "pTm", 0,   NUMBERS,
                                 TRANSFER | OP_READS | OP_WRITES},
    [OP_CLEAR]                = {"clear",         "p",   0,   CELLS | UNTYPED, ACCESS | OP_WRITES},
    [OP_MOVE]                 = {"move",          "pp",  0,   CELLS | UNTYPED,
                                 ACCESS | OP_READS | OP_WRITES},
    [OP_NEW]                  = {"new",           "T",   'p', INTEGERS, ACCESS | OP_ALLOCATES},
    [OP_DISPOSE]              = {"dispose",       "Ti",  0,   POINTERS, ACCESS | OP_WRITES},
    [OP_CHECK_BOUNDS]         = {"check-bounds",  "TT",  0,   INTEGERS, OP_CHECKS},
    [OP_CHECK_NIL]            = {"check-nil",     "T",   0,   POINTERS, OP_CHECKS},
    [OP_CHECK_DIVISOR]        = {"check-divisor", "T",   0,   INTEGERS, OP_CHECKS},
    [OP_CHECK_SIZE]           = {"check-size",    "T",   0,   INTEGERS, OP_CHECKS},
    [OP_CHECK_CHAR]           = {"check-char",    "T",   0,   INTEGERS, OP_CHECKS},
    [OP_CHECK_INTEGER]        = {"check-integer", "T",   0,   REALS,    OP_CHECKS},
    [OP_CALL]                 = {"call",          NULL,  'T', VALUES | UNTYPED, OP_CALLS},
    [OP_PHI]                  = {"phi",           NULL,  'T', VALUES | VECTORS, 0},
    [OP_JUMP]                 = {"jump",          "",    0,   UNTYPED,  OP_TERMINATES},
    [OP_BRANCH]               = {"",              "TT",  0,   VALUES,
                                 OP_TERMINATES | OP_HAS_RELATION},
    [OP_SWITCH]               = {"switch",        "T",   0,   INTEGERS, OP_TERMINATES},
    [OP_RETURN]               = {"ret",           NULL,  0,   VALUES | UNTYPED, OP_TERMINATES},
};
/* clang-format on */

Type type_of_letter(char letter, Type own)
{
    switch (letter) {
    case 'T':
        return own;
    case 'e':
        return holds_reals(own) ? TYPE_REAL : TYPE_INTEGER;
    case 'm':
        if (!is_vector(own))
            return TYPE_BOOLEAN;
        return is_byte_vector(own) ? own : vector_of(TYPE_INTEGER, type_size(own));
    case 'R':
        return is_vector(own) ? vector_of(TYPE_REAL, type_size(own)) : TYPE_REAL;
    case 'O':
        return vector_of(holds_reals(own) ? TYPE_INTEGER : TYPE_REAL, type_size(own));
    case 'i':
        return TYPE_INTEGER;
    case 'r':
        return TYPE_REAL;
    case 'b':
        return TYPE_BOOLEAN;
    case 'c':
        return TYPE_CHAR;
    case 'p':
        return TYPE_POINTER;
    default:
        return TYPE_NONE;
    }
}

const char *type_name(Type type)
{
    static const char *const names[TYPE_COUNT] = {
        [TYPE_NONE] = "any",        [TYPE_INTEGER] = "integer",   [TYPE_REAL] = "real",
        [TYPE_BOOLEAN] = "boolean", [TYPE_CHAR] = "char",         [TYPE_POINTER] = "pointer",
        [TYPE_LENGTH] = "length",   [TYPE_INTEGER4] = "integer4", [TYPE_REAL4] = "real4",
        [TYPE_BYTE32] = "byte32",   [TYPE_INTEGER8] = "integer8", [TYPE_REAL8] = "real8",
        [TYPE_BYTE64] = "byte64",
    };
    return names[type];
}

static const struct {
    const char *spelling;
    Relation swapped, negated;
} relations[REL_COUNT] = {
    [REL_EQ] = {"=", REL_EQ, REL_NE}, [REL_NE] = {"<>", REL_NE, REL_EQ},
    [REL_LT] = {"<", REL_GT, REL_GE}, [REL_LE] = {"<=", REL_GE, REL_GT},
    [REL_GT] = {">", REL_LT, REL_LE}, [REL_GE] = {">=", REL_LE, REL_LT},
};

const char *relation_spelling(Relation relation)
{
    return relations[relation].spelling;
}

Relation relation_swapped(Relation relation)
{
    return relations[relation].swapped;
}

Relation relation_negated(Relation relation)
{
    return relations[relation].negated;
}
