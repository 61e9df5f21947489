/* Writing new quadruples. A Builder is a place in a block and a source position; each emit_
 * function adds a quadruple there, and most return the new temporary that it sets. */
#ifndef IR_BUILDER_H
#define IR_BUILDER_H

#include "ir/ir.h"

typedef struct {
    Block *block;
    Quad *before; /* NULL is the very end of the block */
    Pos pos;
} Builder;

/* These take the position of a neighbouring quadruple. */
Builder builder_before(Quad *quad);
Builder builder_after(Quad *quad);      /* after all the phis, if `quad` is one */
Builder builder_at_start(Block *block); /* after the phis */
Builder builder_at_end(Block *block);   /* before the terminator, if there is one */

static inline Program *builder_program(const Builder *builder)
{
    return builder->block->function->program;
}

/* Adds a quadruple from quad_new, and gives it a temporary if it needs a result and has none. */
Quad *emit(Builder *builder, Quad *quad);

Quad *emit_copy(Builder *builder, Value *variable, Value *value);
Value *emit_unary(Builder *builder, Opcode op, Value *x);
Value *emit_binary(Builder *builder, Opcode op, Value *x, Value *y);
Value *emit_compare(Builder *builder, Relation relation, Value *x, Value *y);
Value *emit_select(Builder *builder, Value *if_true, Value *if_false, Value *condition);

/* Any operator on up to three operands, of which the unused ones are NULL. A load or a store is
 * of a whole vector. */
Value *emit_typed(Builder *builder, Opcode op, Type type, Value *x, Value *y, Value *w);
Value *emit_splat(Builder *builder, Type vector, Value *scalar);

Value *emit_array(Builder *builder, Value *base, Value *index, int64_t element_size);
Value *emit_element(Builder *builder, Value *base, Value *index, int64_t element_size,
                    Value *length); /* the same, with has_length */
Value *emit_field(Builder *builder, Value *record, Object *field);
Value *emit_load(Builder *builder, Type type, Value *address);
Quad *emit_store(Builder *builder, Type type, Value *address, Value *value);

/* `type` is that of all the scalars concerned, or TYPE_NONE if they differ. */
Quad *emit_clear(Builder *builder, Type type, Value *address, int64_t size);
Quad *emit_move(Builder *builder, Type type, Value *to, Value *from, int64_t size);

Value *emit_new(Builder *builder, Value *count, int64_t element_size);
Quad *emit_dispose(Builder *builder, Value *address, Value *count, int64_t element_size);

/* `y` is NULL except for a bounds check. */
Quad *emit_check(Builder *builder, Opcode op, Value *x, Value *y);

/* `args` has one value for each parameter. Returns NULL for a procedure. */
Value *emit_call(Builder *builder, Function *callee, Value *const *args);

/* Terminators add their edges too; see edge_add for the phis of the targets. */
Edge *emit_jump(Builder *builder, Block *target);
Quad *emit_branch(Builder *builder, Relation relation, Value *x, Value *y, Block *if_true,
                  Block *if_false);
Quad *emit_switch(Builder *builder, Value *index, Block *otherwise, BlockVec cases);
Quad *emit_return(Builder *builder, Value *result); /* NULL in a procedure */

/* Adds a phi to `block`, with a new variable as its result and a null operand for each edge. */
Quad *phi_new(Block *block, const char *name, Type type);

#endif
