/* What outlasts the work on one function: symbols, constants, and what callers know of callees. */
#ifndef CODEGEN_X86_MODULE_H
#define CODEGEN_X86_MODULE_H

#include "codegen/codegen.h"
#include "codegen/x86/registers.h"

typedef enum {
    SYMBOL_DATA,
    SYMBOL_ROUTINE,
    SYMBOL_CONSTANT, /* eight read-only bytes */
    SYMBOL_LABEL,    /* inside a function */
    SYMBOL_SLOT,     /* in the frame */
} SymbolKind;

/* How much of a function's frame exists at some point of its code. */
typedef enum {
    FRAME_UNCHANGED, /* by an instruction */
    FRAME_ABSENT,
    FRAME_POINTER_PUSHED,
    FRAME_MADE,
} FrameState;

typedef struct {
    SymbolKind kind;
    int number;       /* of a constant, a label or a slot */
    const char *name; /* as the assembler sees it; of a slot, the variable's or NULL */
    bool is_printed;  /* some instruction in the output names it */

    int64_t bits;         /* of a constant */
    int64_t size, offset; /* of a slot */
    FrameState frame;     /* of a label: at the last jump to it that was printed */
    bool is_jumped_to;    /* of a rare path's label: from a block that layout has kept */

    /* Of a routine. Until it is compiled, callers assume the worst. */
    RegisterSet writes;
    bool needs_aligned_stack;
} Symbol;

typedef VEC(Symbol *) SymbolVec;

typedef struct {
    Arena *arena;
    Program *program;
    const CodegenOptions *options;
    bool keeps_frame_pointer;
    Symbol **objects, **functions; /* by id; made when first needed */
    NameTable names;               /* of other symbols */
    Map constants_by_bits;
    SymbolVec constants;
    StringVec proving_passes; /* those that assertions name */
    /* Arguments that find no register wait here until the callee's first instructions. */
    Symbol *extra_arguments;
    Symbol *vector_size;        /* the runtime's */
    Symbol *failures[OP_COUNT]; /* by check; that of an assertion is at OP_CALL */
    int label_count;
    VEC(const char *) source_lines; /* for -fverbose-asm */

    /* For call_sites.c. */
    Text call_sites;
    int call_site_count;
    const Function **named_callers; /* by id */

    /* For -g. */
    bool describes_variables;   /* each is where lowering put it, for as long as it lives */
    const char **debug_entries; /* by function id */
} Module;

void module_start(Module *module, Arena *arena, Program *program, const CodegenOptions *options);

/* A user's name gets a prefix, so that it is never a register, a keyword or a name of libc. */
Symbol *global_symbol(Module *module, const Object *global);
Symbol *routine_symbol(Module *module, const Function *function);

/* A function of the runtime or of libc. */
Symbol *c_function_symbol(Module *module, const char *name);
Symbol *constant_symbol(Module *module, int64_t bits);

/* The name of a pass, as a string in the output. */
Symbol *pass_name_symbol(Module *module, const char *pass);

/* What to call when `check` fails. It takes the arguments of the runtime's function, and does not
 * need an aligned stack. */
Symbol *failure_symbol(Module *module, const Quad *check);

/* A line with the directive, and after it the bytes in quotes. */
void print_asm_string(Text *out, const char *directive, const char *bytes, size_t length);

/* A line that tells how to unwind the stack, if debug information is wanted. */
void print_unwinding(const Module *module, Text *out, const char *directive);

/* Prints the failure routines and all data, once every function has been printed. */
void print_module_end(Module *module, Text *out);

#endif
