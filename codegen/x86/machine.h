/* The machine IR: one function as blocks of x86-64 instructions.
 *
 * It starts with as many virtual registers as it likes, and is not in SSA form. Physical registers
 * appear from the start where the machine or a convention demands them, but until allocation none
 * is live from one block into another. */
#ifndef CODEGEN_X86_MACHINE_H
#define CODEGEN_X86_MACHINE_H

#include "codegen/x86/instructions.h"
#include "codegen/x86/module.h"

typedef enum {
    OPERAND_NONE,
    OPERAND_REGISTER = MAY_BE_REGISTER,
    OPERAND_MEMORY = MAY_BE_MEMORY,       /* at symbol + reg + index * scale + value */
    OPERAND_IMMEDIATE = MAY_BE_IMMEDIATE, /* symbol + value; a constant's symbol means its bits */
    OPERAND_LABEL = MAY_BE_LABEL,
    OPERAND_MASK = MAY_BE_MASK, /* the mask register of number `value`: see select/avx512.c */
} OperandKind;

typedef struct {
    Symbol *symbol;
    int reg, index;
    int32_t value;
    uint8_t kind, scale;
} Operand;

typedef struct Instr Instr;
struct Instr {
    InstrOp op : 8;
    Condition condition : 8; /* if it is MASKED, the number of the mask register instead */
    uint8_t size;            /* in bytes, of the operands whose width is WIDTH_OWN */
    FrameState frame : 4;    /* after it */
    bool is_vex : 1;         /* for an SSE instruction, from expand.c on */
    bool is_zmm : 1;         /* its wide operands are, rather than ymm */
    int number;              /* free for the use of one phase */
    Operand operands[MAX_OPERANDS];
    RegisterSet reads, writes; /* besides the operands */
    const Quad *quad;          /* what it was made for, and so its source position; or NULL */
    Instr *prev, *next;
};

typedef struct MachineBlock MachineBlock;
typedef VEC(MachineBlock *) MachineBlockVec;

/* Until layout, its blocks are those from `header` to `last`. */
typedef struct MachineLoop {
    struct MachineLoop *parent;
    MachineBlock *header, *last;
    MachineBlock *preheader; /* the only block that enters it, or NULL */
    bool is_innermost;
    float iterations; /* expected, each time it is entered */
} MachineLoop;

/* Until layout no edge is critical: of its two ends, one has no other edge on that side. */
struct MachineBlock {
    int index;     /* in the function's `blocks`, until layout */
    Block *source; /* NULL if it was put on an edge */
    Edge *edge;    /* the only edge out of it, if it has just one */
    Instr *first, *last;
    MachineBlockVec preds, succs;
    MachineLoop *loop; /* the innermost */
    float frequency;   /* the estimated runs for each call */
    FrameState frame;  /* at its start */
    bool uses_vex;
    int most_padding; /* in bytes, that is worth spending to start it at a multiple of 64 */
    Symbol *label;    /* NULL while nothing jumps to it */
};

typedef struct {
    RegisterKind kind;
    const Value *variable; /* what it holds, or NULL */
    /* Its only value, which can be loaded again instead of being saved; or a slot that it stays
     * in, by the choice of selection or of the allocator; or NULL. */
    Symbol *home;
} VirtualRegister;

typedef struct {
    Symbol *label;
    SymbolVec targets;
} JumpTable;

typedef struct {
    Arena *arena; /* lasts as long as the work on this function */
    Module *module;
    Function *source;
    /* Until layout a reverse postorder with each loop's blocks together; then as printed. */
    MachineBlockVec blocks;
    MachineBlock *rare_paths;      /* labelled pieces of code that go behind all blocks */
    VEC(VirtualRegister) virtuals; /* from FIRST_VIRTUAL on */
    SymbolVec slots;
    Symbol **variable_slots; /* by value id, if the module describes variables */
    int32_t frame_size;      /* by which rsp is lowered */
    VEC(JumpTable) jump_tables;
    bool has_vectors;
    bool is_aligned; /* to 16 bytes */
} MachineFunction;

/* ---- Operands ---- */

static inline Operand in_register(int reg)
{
    return (Operand){.kind = OPERAND_REGISTER, .reg = reg};
}

static inline Operand immediate(int32_t value)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .value = value};
}

static inline Operand at_symbol(Symbol *symbol)
{
    return (Operand){.kind = OPERAND_MEMORY, .symbol = symbol};
}

static inline Operand at_sum(int base, int index, int scale, int32_t offset)
{
    return (Operand){
        .kind = OPERAND_MEMORY, .reg = base, .index = index, .scale = scale, .value = offset};
}

static inline Operand to_label(Symbol *symbol)
{
    return (Operand){.kind = OPERAND_LABEL, .symbol = symbol};
}

static inline bool fits_immediate(int64_t value)
{
    return value == (int32_t)value;
}

static inline bool is_register(Operand operand)
{
    return operand.kind == OPERAND_REGISTER;
}

static inline bool is_memory(Operand operand)
{
    return operand.kind == OPERAND_MEMORY;
}

static inline bool is_number(Operand operand)
{
    return operand.kind == OPERAND_IMMEDIATE && !operand.symbol;
}

static inline bool has_symbol(Operand operand, SymbolKind kind)
{
    return operand.symbol && operand.symbol->kind == kind;
}

static inline bool mentions_register(Operand operand, int reg)
{
    return operand.reg == reg || operand.index == reg;
}

static inline bool same_operand(Operand a, Operand b)
{
    return a.kind == b.kind && a.reg == b.reg && a.symbol == b.symbol && a.value == b.value &&
           a.index == b.index && (!a.index || a.scale == b.scale);
}

/* A 64-bit number as the source of a `mov`. */
Operand number_operand(Module *module, int64_t number);

/* ---- Registers, slots and blocks ---- */

int virtual_new(MachineFunction *function, RegisterKind kind);

static inline VirtualRegister *virtual_info(const MachineFunction *function, int reg)
{
    return &function->virtuals.items[reg - FIRST_VIRTUAL];
}

RegisterKind register_kind(const MachineFunction *function, int reg);
Symbol *frame_slot_new(MachineFunction *function, int64_t size);
Symbol *local_label_new(MachineFunction *function);

static inline bool loop_holds(const MachineLoop *loop, const MachineBlock *block)
{
    return loop->header->index <= block->index && block->index <= loop->last->index;
}

/* ---- Instructions ---- */

static inline bool instr_is(const Instr *instr, unsigned flags)
{
    return instr_table[instr->op].flags & flags;
}

static inline bool operand_is(const Instr *instr, int operand, unsigned roles)
{
    return instr_table[instr->op].operands[operand].role & roles;
}

/* It copies all of a register, or of a place where one is kept. */
static inline bool is_whole_copy(const Instr *instr)
{
    return instr_is(instr, COPIES) && instr->size == 8;
}

/* The physical registers that it changes. */
RegisterSet registers_written(const Instr *instr);
void instr_remove(MachineBlock *block, Instr *instr);

/* A place for new instructions. */
typedef struct {
    MachineFunction *function;
    MachineBlock *block;
    Instr *before; /* NULL is the very end of the block */
    const Quad *quad;
    bool is_zmm; /* for the new instructions */
} Cursor;

static inline Cursor cursor_before(MachineFunction *function, MachineBlock *block, Instr *instr)
{
    return (Cursor){function, block, instr, .quad = instr ? instr->quad : NULL};
}

/* Each adds an instruction of size 8 with so many operands. */
Instr *put0(const Cursor *at, InstrOp op);
Instr *put1(const Cursor *at, InstrOp op, Operand a);
Instr *put2(const Cursor *at, InstrOp op, Operand a, Operand b);
Instr *put3(const Cursor *at, InstrOp op, Operand a, Operand b, Operand c);
Instr *put_copy(const Cursor *at, RegisterKind kind, Operand to, Operand from);
void put_jump_if(const Cursor *at, Condition condition, Symbol *label);

/* Asks the journal, in the name of one of the back end's passes. */
bool machine_may_change(const Module *module, Subject subject, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* `quad` gives the position; if it is NULL, the function does. */
Subject machine_subject(const char *pass, const Function *function, const Quad *quad);

#endif
