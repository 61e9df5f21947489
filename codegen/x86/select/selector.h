/* Instruction selection: what its files share.
 *
 * This is tree tiling by maximal munch, with the definitions of SSA form as the trees. Quadruples
 * are visited from last to first, so in SSA form every use of a value is seen before its
 * definition. A use may absorb the definition, into an address or a memory operand, say. If no use
 * has asked for the value in a register by the time the definition is reached, that is left out.
 * Outside SSA form nothing is absorbed, and each quadruple gets instructions of its own. */
#ifndef CODEGEN_X86_SELECT_SELECTOR_H
#define CODEGEN_X86_SELECT_SELECTOR_H

#include "codegen/x86/machine.h"
#include "opt/analysis/loops.h"

typedef struct {
    int reg;            /* NO_REGISTER until something asks for it */
    int scaled_index;   /* of an OP_ARRAY: the register that an address wants its index in */
    int writes_before;  /* of a load: the writes to memory before it in its block */
    bool is_next_value; /* a phi takes it, as a loop's `i` takes `i + 1` */
    bool is_passed;     /* the walk has reached its definition */
    uint8_t mask;       /* the mask register that a use wants it in, or 0: see avx512.c */
    const Quad *step;   /* of a phi: what adds a small constant to it, for its next value */
} ValueInfo;

typedef struct {
    MachineBlock *preheader;
    int reg;
} LoopConstant;

typedef struct {
    Arena *arena;
    Module *module;
    MachineFunction *machine;
    Function *source;
    const LoopForest *loops;
    MachineBlock **blocks; /* by the id of their source */
    Quad **sibling_calls;  /* by block id: the call that ends it, or NULL */
    ValueInfo *values;     /* by id */
    Cursor at;
    int writes_before;        /* in this block, before the quadruple at hand */
    unsigned taken_masks;     /* a bit for each mask register that is live there */
    ValueVec shown_variables; /* to a debugger */
    Map constant_places;
    VEC(LoopConstant) loop_constants;
} Selector;

static inline RegisterKind kind_of_type(Type type)
{
    if (is_vector(type))
        return type_size(type) == LONG_VECTOR ? KIND_ZMM : KIND_YMM;
    return type == TYPE_REAL ? KIND_REAL : KIND_INTEGER;
}

/* ---- blocks.c ---- */

void make_machine_blocks(Selector *selector);

/* ---- operands.c ---- */

int variable_register(Selector *selector, const Value *variable);
Operand fresh_register(Selector *selector, RegisterKind kind);

/* The quadruple that sets `value`, if that has operator `op` and a use here may absorb it. */
Quad *absorbable(const Selector *selector, const Value *value, Opcode op);

/* The same for a load that has no other use, and whose memory has not changed since. */
Quad *absorbable_load(const Selector *selector, const Value *value);

/* The constant that an OP_ADD, OP_SUB or OP_ARRAY adds, if it is small; else 0. */
int32_t small_step(const Quad *quad);

/* The value is a loop's variable, and here it is best got back from its next value. */
bool is_stepped_past(const Selector *selector, const Value *value);

/* `value` in a register, or in another of the forms that `roles` allows. */
Operand value_operand(Selector *selector, const Value *value, unsigned roles);
Operand value_register(Selector *selector, const Value *value);
Operand constant_register(Selector *selector, RegisterKind kind, int64_t bits);
void copy_value(Selector *selector, Operand to, const Value *value);

/* The memory that `pointer` points at. */
Operand pointed_memory(Selector *selector, const Value *pointer);

/* For an OP_ARRAY or OP_FIELD. `result` is of no kind if only a scaled index is wanted. */
void select_address(Selector *selector, const Quad *quad, Operand result);

/* ---- arithmetic.c, conditions.c, memory.c, vectors.c, calls.c ---- */

void select_arithmetic(Selector *selector, const Quad *quad, Operand result);
void multiply_by_constant(Selector *selector, Operand result, Operand factor, int64_t constant);

/* Makes `op` of x and y, with their operands in the best forms that it allows. */
void select_binary(Selector *selector, InstrOp op, Operand result, const Value *x, const Value *y);

/* The instruction for an integer operator that can change memory in place, or X_COUNT. */
InstrOp in_place_instruction(Opcode op);

/* `minsd a, b` is exactly "a if a < b, else b", also for NaN and for zeros of either sign. Returns
 * REL_LT if "`chosen` if x `relation` y, else `otherwise`" is that, REL_GT if it is `maxsd`, and
 * else REL_COUNT. */
Relation extreme_relation(Relation relation, const Value *x, const Value *y, const Value *chosen,
                          const Value *otherwise);

void select_compare(Selector *selector, const Quad *quad, Operand result);

void select_branch(Selector *selector, const Quad *quad);
void select_check(Selector *selector, const Quad *quad);

/* Selects on one condition that stand together are made together. Returns the first of them. */
const Quad *select_choice(Selector *selector, const Quad *quad, Operand result);

void select_load(Selector *selector, const Quad *quad, Operand result);
void select_store(Selector *selector, const Quad *quad);
void select_clear_or_move(Selector *selector, const Quad *quad);

void select_vector_operator(Selector *selector, const Quad *quad, Operand result);
void select_mask(Selector *selector, const Quad *quad);
void select_supports(Selector *selector, const Quad *quad, Operand result);
void select_branch_on_support(Selector *selector, const Quad *branch);

void find_sibling_calls(Selector *selector);
void select_parameters(Selector *selector);
void select_return(Selector *selector, const Quad *quad);

/* For every quadruple that becomes a call. `result` may be of no kind. */
void select_call(Selector *selector, const Quad *quad, Operand result);

#endif
