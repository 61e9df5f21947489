/* The state and the helpers that the files which print LLVM IR share.
 *
 * Pointers are typed, since LLVM 14 accepts no others and later versions still read them. A pointer
 * is an `i8*` unless its one purpose is to reach a scalar of one type. */
#ifndef CODEGEN_LLVM_WRITER_H
#define CODEGEN_LLVM_WRITER_H

#include "ir/ir.h"
#include "support/text.h"
#include "target/target.h"

static inline const char *llvm_triple(Target target)
{
    return target == TARGET_AARCH64 ? "aarch64-unknown-linux-gnu" : "x86_64-pc-linux-gnu";
}

/* The numbers of the module's metadata nodes. */
enum {
    NODE_ROOT,
    NODE_LENGTH_RANGE,
    NODE_BOOLEAN_RANGE,
    NODE_TYPES, /* then two for each type in memory: the type, and the tag of an access */
    NODE_UNIT = NODE_TYPES + 2 * (TYPE_LENGTH - TYPE_INTEGER + 1), /* from here on, only with -g */
    NODE_FILE,
    NODE_DWARF_VERSION,
    NODE_DEBUG_VERSION,
    NODE_SUBPROGRAMS, /* then one for each function that is printed */
};

static inline int access_tag(Type type)
{
    return NODE_TYPES + 2 * (type - TYPE_INTEGER) + 1;
}

/* What LLVM makes of a variable. */
typedef struct {
    const char *name;
    /* Out of SSA form, a variable that is set twice or outlives its block lies in an `alloca`,
     * which `name` then points at. */
    bool in_memory;
    Type pointee;          /* of a pointer; TYPE_NONE makes an `i8*` */
    const Value *original; /* of a copy in SSA form, for which LLVM has no instruction */
} Variable;

typedef struct {
    Text *out;
    Target target;
    Arena arena;
    NameTable declared;
    StringVec declarations;
    const char **object_types; /* of globals, by id */

    bool is_dispatched; /* each function is printed once for each instruction set */
    int vector_size;    /* the longest that the functions being printed may use, or 0 */

    bool has_minus_zero; /* among the program's constants */

    bool names_callers;
    int call_count; /* of the descriptions that callers.c has made */

    bool has_debug_info;
    StringVec subprograms; /* the definitions of their nodes */

    /* Of the function at hand. */
    Arena scratch;
    Variable *variables;  /* by id */
    int number_count;     /* of LLVM's unnamed values, which must be numbered in order */
    int *check_counts;    /* by block id; each check starts another block in LLVM */
    int checks_passed;    /* in the block at hand */
    const char *location; /* what ends each instruction of the quadruple at hand */
    int failure_count;
    Text failures; /* the blocks that report failed checks, which are printed last */
} Writer;

/* ---- writer.c ---- */

/* A string that lasts as long as the function at hand. */
const char *spell(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* These print an instruction: without a result, with an unnamed one, or as the quadruple's. */
void instruction(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
const char *intermediate(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void define(Writer *writer, const Quad *quad, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds a line to the end of the module, unless it is there already. */
void declare(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* As a value, and as it lies in memory: a boolean is an `i1` and an `i8`. */
const char *llvm_type(Type type);
const char *llvm_cell_type(Type type);

/* `"abc\00"`, and `[4 x i8] c"abc\00"` */
const char *llvm_string(Writer *writer, const char *bytes, size_t length);
const char *llvm_bytes(Writer *writer, const char *bytes, int64_t size);

/* Prefixed, so that no name of the user's is a register or a symbol of the C library. */
const char *function_symbol(Writer *writer, const Function *function);
const char *object_symbol(Writer *writer, const Object *object);

/* The label of the block after its first `checks` checks. */
const char *block_label(Writer *writer, const Block *block, int checks);

static inline const Value *original_of(const Writer *writer, const Value *value)
{
    const Value *original = is_variable(value) ? writer->variables[value->id].original : NULL;
    return original ? original : value;
}

/* Of either sign. */
static inline bool is_real_zero(const Value *value)
{
    return is_constant(value) && value->type == TYPE_REAL && value->constant.real == 0;
}

/* These may print the load or the cast that they need. `typed` puts the type in front. */
const char *operand(Writer *writer, const Value *value);
const char *typed(Writer *writer, const Value *value);
const char *pointer_to(Writer *writer, const char *pointee, const Value *address);

/* A position as the runtime takes it, with its type. */
const char *position_of(Writer *writer, const Quad *quad);

/* ---- debug.c ---- */

/* What -g adds to a function's header, and to the instructions of a quadruple in it; or "". */
const char *debug_subprogram(Writer *writer, const Function *function);
const char *debug_location(Writer *writer, const Quad *quad);
void print_debug_metadata(Writer *writer, const Program *program);

/* ---- callers.c ---- */

/* These do nothing unless the program names its callers. The first two give a function its link in
 * the chain of calls, and the module the descriptions of inlined calls. */
void print_call_link(Writer *writer, const Function *function);
void describe_inlined_calls(Writer *writer, const Program *program);

/* The instructions before and after a call, of a subprogram or of a routine that can fail. */
void print_call_entry(Writer *writer, const Quad *quad);
void print_call_exit(Writer *writer, const Quad *quad);

/* ---- variables.c ---- */

void plan_variables(Writer *writer, const Function *function);
void print_allocas(Writer *writer, const Function *function);

/* The type of all the scalars that are loaded or stored at the quadruple's result, if that is its
 * only use; else TYPE_NONE. */
Type accessed_type(const Quad *quad);

/* ---- expressions.c, memory.c, calls.c, vectors.c ---- */

void print_expression(Writer *writer, const Quad *quad);

/* The instruction of a comparison or a branch, without its result. */
const char *comparison(Writer *writer, const Quad *quad);

/* An `i1`: whether the real can become an integer. */
const char *fits_integer(Writer *writer, const char *real);

/* The instruction that puts a scalar in every lane. */
const char *splat(Writer *writer, Type vector, const char *scalar);

/* The alignment and the type tag of a load or a store. */
const char *access_details(Writer *writer, const Quad *access);

void print_address(Writer *writer, const Quad *quad);
void print_memory_quad(Writer *writer, const Quad *quad);
void print_vector_quad(Writer *writer, const Quad *quad);
void print_call(Writer *writer, const Quad *call);
void print_check(Writer *writer, const Quad *check);

#endif
