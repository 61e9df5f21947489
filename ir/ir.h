/* The intermediate representation: programs, functions, blocks, quadruples and values.
 *
 * A Program holds Functions; a Function is a list of Blocks joined by Edges; a Block is a list of
 * Quads that ends in a terminator; a Quad reads Values and may set one. Memory is not a value: it
 * is reached through loads and stores, and its named parts are Objects.
 *
 * Everything lives in arenas, so what a pass removes stays readable until that pass ends. Fields
 * may be read freely. Links between things are changed only through the functions here, in
 * ir/builder.h and in ir/cfg.h, which keep use lists, edges and phis in step. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/opcode.h"
#include "support/map.h"
#include "support/vec.h"

typedef struct Block Block;
typedef struct Edge Edge;
typedef struct Function Function;
typedef struct GraphMemo GraphMemo;
typedef struct LibraryRoutine LibraryRoutine;
typedef struct Object Object;
typedef struct Program Program;
typedef struct Quad Quad;
typedef struct Use Use;
typedef struct Value Value;

typedef VEC(Block *) BlockVec;
typedef VEC(Edge *) EdgeVec;
typedef VEC(Function *) FunctionVec;
typedef VEC(Object *) ObjectVec;
typedef VEC(Quad *) QuadVec;
typedef VEC(Value *) ValueVec;

/* ---- Values ---- */

/* The bits of a value. Booleans (0 or 1), chars (0 to 255) and pointers are held as integers. */
typedef union {
    int64_t integer;
    double real;
} Scalar;

typedef enum {
    VALUE_VARIABLE, /* a parameter, a scalar variable or a temporary of one function */
    VALUE_CONSTANT,
    VALUE_ADDRESS, /* of a global, a string or a slot */
} ValueKind;

/* Constants and addresses exist once each, so `a == b` asks whether two operands are the same.
 * A variable has no address, and holds zero until it is set. */
struct Value {
    ValueKind kind : 8;
    Type type : 8;
    int id; /* of a variable: below its function's value_count. Otherwise -1 */
    union {
        Scalar constant;
        Object *object;
        const char *name; /* the source's name, shared by its SSA versions; NULL if a temporary */
    };
    Quad *def; /* in SSA form, what sets the variable. NULL for a parameter and for other kinds */
    Use *uses; /* of a variable, in no useful order. Other kinds keep no list */
};

/* The name of the variable that holds a function's result. */
#define RESULT_NAME "$$"

/* One operand of one quadruple, and a link in its value's list of uses. */
struct Use {
    Value *value;
    Quad *quad;
    Use *next, **link_to_this;
};

/* ---- Memory ---- */

typedef enum {
    OBJECT_GLOBAL, /* starts as zero */
    OBJECT_STRING, /* a global that starts as `bytes` */
    OBJECT_SLOT,   /* in a function's frame, for one call. It starts undefined */
    /* A variable that nested subprograms use. It lies at `offset` in a slot, its owner's frame
     * record, and is reached only through OP_FIELD. Different fields never overlap. */
    OBJECT_FIELD,
} ObjectKind;

struct Object {
    ObjectKind kind;
    int id;           /* below the program's object_count */
    const char *name; /* unique among the program's objects: "a", "a.2" */
    int64_t size;
    int64_t offset;    /* of a field */
    const char *bytes; /* of a string: `size` of them, the final NUL included */
    Value *address;    /* NULL for a field */
    /* Of a constant table, which is a global that is filled before it is read and never changes:
     * the constant in each of its words, or NULL for zero. Like all hints, it is never printed. */
    Value **entries;
    /* Of a slot: it holds a variable whose phis would be too many, so it is not to be promoted. */
    bool stays_in_memory;
    /* What the source calls it, for the course's notation. The home of a `var` parameter holds an
     * address, and `is_array` then speaks of what lies there. */
    bool holds_reference, is_array;
};

/* ---- Code ---- */

struct Quad {
    Opcode op : 8;
    /* T in the opcode table: the type that is added, compared or selected. For an access to
     * memory, the type that lies there. Accesses of different types never overlap. */
    Type type : 4;
    Relation relation : 4;
    unsigned inlined_at : 16; /* the inlined calls that it came through: see ir/inlined.h */
    int arg_count;
    Quad *next, *prev; /* beside `op`, so that a search for one operator reads little */
    Use *args;
    Value *result;
    union {
        /* With OP_HAS_SIZE, in bytes. A load or store wider than its type handles 2, 4 or 8 chars
         * or booleans as one integer, the first in its lowest byte; or, with the size of one, a
         * vector. */
        int64_t size;
        int64_t room; /* of a phi: how many operands `args` has room for, if more than it has */
        Function *callee;
        Object *field;
        /* Of a check that was removed under --verify: the pass that did it. The check is then an
         * assertion, whose failure is that pass's fault. */
        const char *proved_by;
    };
    Pos pos;
    Block *block; /* NULL once removed */
};

/* From a profile, or zeros. A copy of an edge has the same, so only their ratios mean anything. */
typedef struct {
    float taken;
    float misses; /* of its branch, in either direction */
} EdgeCounts;

/* Two blocks may be joined by more than one edge. */
struct Edge {
    Block *from, *to;
    int index;   /* in to->preds, and so among the operands of each phi of `to` */
    int percent; /* a hint: how often its branch is taken to go this way; or 0 */
    EdgeCounts counts;
};

/* Phis come first, and exactly one terminator last. */
struct Block {
    int id;             /* below its function's block_count */
    Function *function; /* NULL once removed */
    Quad *first, *last;
    EdgeVec preds, succs;
    Block *prev, *next; /* in the order of printing */
    bool is_cold;       /* a hint, on a loop's header: not worth making larger to make faster */
    bool is_vectorized; /* likewise: it is a vector loop, or serves one */
    bool is_brief;      /* likewise: it runs only the few iterations that another loop has left */
    /* Since cse last visited the block, a quadruple has been added to it or has got another
     * operand. Phis and jumps do not count. */
    bool is_edited;
    int call_count; /* never below the number of its calls, so a search can skip a block with 0 */
};

/* The integers from `least` to `most`. opt/analysis/range_arithmetic.h computes with them. */
typedef struct {
    int64_t least, most;
} Range;

#define FULL_RANGE ((Range){INT64_MIN, INT64_MAX})

typedef struct {
    Value *value;
    Range range;       /* of an integer: holds what any call passes */
    bool by_reference; /* a `var` parameter or a link to a frame record: a pointer, never nil */
    bool is_link, is_array;
} Param;

/* With so many variables a function outgrows the processor's cache. See ir/compact.h. */
enum {
    LARGE_FUNCTION = 16384
};

struct Function {
    int id;           /* below the program's function_count */
    const char *name; /* unique among the program's functions and the library: "f", "f.2" */
    Pos pos;
    Program *program;
    Arena *arena; /* for its quadruples and variables: the program's, until it grows large */
    const LibraryRoutine *library; /* set for a routine of the library, which has no blocks */
    VEC(Param) params;
    Type result_type;   /* TYPE_NONE for a procedure */
    Range result_range; /* of an integer: holds what any call returns */
    ObjectVec slots;
    Block *entry, *last_block; /* no edge leads to the entry */
    /* In SSA form each variable is set once, in a place that dominates its uses; parameters are
     * never set; and every block can be reached. Otherwise there are no phis. */
    bool in_ssa;
    int value_count, block_count; /* bounds for ids, which no pass reuses */
    GraphMemo *memo;              /* see ir/graph_memo.h; NULL outside the pass manager */
};

/* How quadruples are shown to the user. ir/course/course.h has the second. */
typedef enum {
    NOTATION_PCLC,
    NOTATION_COURSE
} Notation;

struct Program {
    Arena *arena;
    Arena graph_arena;       /* inside `arena`: blocks and edges, which many walks visit alone */
    const char *source_name; /* what run-time errors call the source file */
    FunctionVec functions;   /* without the library */
    Function *main;          /* one of `functions`, and called by none */
    FunctionVec library;     /* indexed by LibraryId */
    ObjectVec globals;       /* globals and strings */
    ObjectVec fields;
    int function_count, object_count; /* bounds for ids */
    NameTable function_names, object_names;
    Map constants[TYPE_COUNT];
    const struct DebugInfo *debug; /* what the source said, for debuggers; or NULL */
    VEC(const struct InlinedCall *) inlined_calls;
    /* Passes have run on it, or it was stored, perhaps after some had. */
    bool may_be_optimised;
    Notation notation;
    const struct Fragment *fragment; /* set if it is only a piece of a program: ir/fragment.h */
};

/* ---- Making things ---- */

Program *program_new(Arena *arena, const char *source_name);

/* Adds a function with an empty entry block. A name that is taken gets a suffix. */
Function *function_new(Program *program, const char *name, Type result_type, Pos pos);
Value *param_new(Function *function, const char *name, Type type, bool by_reference);

/* A name that is taken gets a suffix. Other names and `bytes` are not copied. */
Object *global_new(Program *program, const char *name, int64_t size);
Object *string_new(Program *program, const char *name, const char *bytes, int64_t size);
Object *slot_new(Function *function, const char *name, int64_t size);
Object *field_new(Program *program, const char *name, int64_t offset, int64_t size);

/* A null name makes a temporary. */
Value *variable_new(Function *function, const char *name, Type type);

Value *constant_of(Program *program, Type type, Scalar scalar);
Value *constant_integer(Program *program, int64_t integer);
Value *constant_real(Program *program, double real);
Value *constant_boolean(Program *program, bool truth);
Value *constant_zero(Program *program, Type type); /* 0, 0.0, false, '\0' or nil */

/* ---- Asking about values ---- */

static inline bool is_variable(const Value *value)
{
    return value->kind == VALUE_VARIABLE;
}

/* Of a variable. The temporaries of a fragment keep their numbers as names. */
static inline bool is_temporary(const Value *value)
{
    return !value->name || (value->name[0] == '$' && value->name[1] != '$');
}

static inline bool is_constant(const Value *value)
{
    return value->kind == VALUE_CONSTANT;
}

static inline bool is_integer(const Value *value, int64_t integer)
{
    return is_constant(value) && value->type == TYPE_INTEGER && value->constant.integer == integer;
}

/* In SSA form: the quadruple that sets `value` if its operator is `op`, else NULL. */
static inline Quad *defined_by(const Value *value, Opcode op)
{
    return value->def && value->def->op == op ? value->def : NULL;
}

static inline bool has_one_use(const Value *value)
{
    return value->uses && !value->uses->next;
}

/* Where the value is needed: for a phi's operand, that is the end of the predecessor. */
Block *use_block(const Use *use);

/* ---- Asking about quadruples ---- */

static inline Value *arg(const Quad *quad, int index)
{
    return quad->args[index].value;
}

/* For speculation, lowering gives each `array` a third operand, which outlives the bounds check: if
 * the array exists at all, it has at least so many elements. That holds wherever the quadruple is
 * moved. It is never printed, and it lasts until the last pass that needs it: see
 * READS_LENGTHS in opt/table.h. */
enum {
    ARRAY_LENGTH = 2
};

static inline bool has_length(const Quad *quad)
{
    return quad->op == OP_ARRAY && quad->arg_count > ARRAY_LENGTH;
}

/* The operands that the result is computed from: all but such a length. */
static inline int input_count(const Quad *quad)
{
    return quad->arg_count - has_length(quad);
}

/* The result depends on the operands alone, and computing it anywhere is harmless. */
bool quad_is_pure(const Quad *quad);

/* The result depends on the operands alone, but a division may need the check before it. */
bool quad_is_expression(const Quad *quad);

/* Only a processor with vectors can run it, so it must stay behind its OP_SUPPORTS test. */
bool quad_needs_vectors(const Quad *quad);
bool block_needs_vectors(const Block *block); /* for one of its quadruples */

/* It must stay even if its result is unused. */
static inline bool quad_has_effect(const Quad *quad)
{
    return op_is(quad->op, OP_WRITES | OP_CHECKS | OP_CALLS | OP_TERMINATES);
}

/* A run-time check that no pass has proved needless yet. */
static inline bool quad_is_open_check(const Quad *quad)
{
    return op_is(quad->op, OP_CHECKS) && !quad->proved_by;
}

/* The same operator with the same type, relation, size, callee or field. Operands may differ. */
bool quad_same_operator(const Quad *a, const Quad *b);

/* The type that the opcode table or the callee demands of an operand, or of the result. */
Type quad_arg_type(const Quad *quad, int index);
Type quad_result_type(const Quad *quad);

/* ---- Changing quadruples ---- */

/* A quadruple with null operands, in no block yet. ir/builder.h is usually handier. */
Quad *quad_new(Function *function, Opcode op, Type type, int arg_count, Pos pos);

/* The same, with the operator and position of `model`. */
Quad *quad_new_like(Function *function, const Quad *model, int arg_count);

void use_set(Use *use, Value *value);
void quad_set_arg(Quad *quad, int index, Value *value);
void quad_set_result(Quad *quad, Value *variable);

/* Puts the quadruple, new or taken from where it stands, into `block`: before `before`, or at the
 * very end if that is NULL. */
void quad_insert(Quad *quad, Block *block, Quad *before);

/* Takes the quadruple out and nulls its operands. It keeps its `next`, so a loop over a block may
 * remove the quadruple that it stands on. A terminator's edges stay. */
void quad_remove(Quad *quad);

/* Turns the quadruple into `result := value`. A phi moves behind the other phis. */
void quad_become_copy(Quad *quad, Value *value);

/* In SSA form: makes every use of `variable` read `value`. If that is a temporary, it inherits the
 * variable's name. */
void replace_uses(Value *variable, Value *value);

/* In SSA form: replaces the uses of the result, and removes the quadruple. */
void quad_replace(Quad *quad, Value *value);

#endif
