/* Writing new quadruples. */
#include "ir/builder.h"

#include "ir/cfg.h"

Builder builder_before(Quad *quad)
{
    return (Builder){quad->block, quad, quad->pos};
}

Builder builder_after(Quad *quad)
{
    if (quad->op == OP_PHI)
        return builder_at_start(quad->block);
    return (Builder){quad->block, quad->next, quad->pos};
}

Builder builder_at_start(Block *block)
{
    Quad *body = block_body(block);
    return body ? builder_before(body) : (Builder){.block = block};
}

Builder builder_at_end(Block *block)
{
    if (!block->last)
        return (Builder){.block = block};
    if (op_is(block->last->op, OP_TERMINATES))
        return builder_before(block->last);
    return (Builder){block, NULL, block->last->pos};
}

Quad *emit(Builder *builder, Quad *quad)
{
    Type type = quad_result_type(quad);
    if (!quad->result && type != TYPE_NONE)
        quad_set_result(quad, variable_new(builder->block->function, NULL, type));
    quad_insert(quad, builder->block, builder->before);
    return quad;
}

/* A quadruple whose operands are x and y, as far as they are not null. */
static Quad *make(const Builder *builder, Opcode op, Type type, Value *x, Value *y)
{
    Quad *quad = quad_new(builder->block->function, op, type, !!x + !!y, builder->pos);
    if (x)
        quad_set_arg(quad, 0, x);
    if (y)
        quad_set_arg(quad, 1, y);
    return quad;
}

static Quad *emit_sized(Builder *builder, Opcode op, Type type, Value *x, Value *y, int64_t size)
{
    Quad *quad = make(builder, op, type, x, y);
    quad->size = size;
    return emit(builder, quad);
}

static Quad *emit_relation(Builder *builder, Opcode op, Relation relation, Value *x, Value *y)
{
    Quad *quad = make(builder, op, x->type, x, y);
    quad->relation = relation;
    return emit(builder, quad);
}

Quad *emit_copy(Builder *builder, Value *variable, Value *value)
{
    Quad *quad = make(builder, OP_COPY, value->type, value, NULL);
    quad_set_result(quad, variable);
    return emit(builder, quad);
}

Value *emit_unary(Builder *builder, Opcode op, Value *x)
{
    return emit_binary(builder, op, x, NULL);
}

Value *emit_binary(Builder *builder, Opcode op, Value *x, Value *y)
{
    return emit(builder, make(builder, op, x->type, x, y))->result;
}

Value *emit_compare(Builder *builder, Relation relation, Value *x, Value *y)
{
    return emit_relation(builder, OP_COMPARE, relation, x, y)->result;
}

Value *emit_typed(Builder *builder, Opcode op, Type type, Value *x, Value *y, Value *w)
{
    Value *args[] = {x, y, w};
    Quad *quad = quad_new(builder->block->function, op, type, 1 + !!y + !!w, builder->pos);
    for (int i = 0; i < COUNT_OF(args) && args[i]; i++)
        quad_set_arg(quad, i, args[i]);
    if (op_is(op, OP_TRANSFERS)) /* a masked one, whose last operand is the mask */
        quad->size = type_size(args[quad->arg_count - 1]->type);
    return emit(builder, quad)->result;
}

Value *emit_select(Builder *builder, Value *if_true, Value *if_false, Value *condition)
{
    return emit_typed(builder, OP_SELECT, if_true->type, if_true, if_false, condition);
}

Value *emit_splat(Builder *builder, Type vector, Value *scalar)
{
    return emit_typed(builder, OP_SPLAT, vector, scalar, NULL, NULL);
}

Value *emit_array(Builder *builder, Value *base, Value *index, int64_t element_size)
{
    return emit_sized(builder, OP_ARRAY, TYPE_POINTER, base, index, element_size)->result;
}

Value *emit_element(Builder *builder, Value *base, Value *index, int64_t element_size,
                    Value *length)
{
    Quad *quad = quad_new(builder->block->function, OP_ARRAY, TYPE_POINTER, 3, builder->pos);
    quad->size = element_size;
    quad_set_arg(quad, 0, base);
    quad_set_arg(quad, 1, index);
    quad_set_arg(quad, ARRAY_LENGTH, length);
    return emit(builder, quad)->result;
}

Value *emit_field(Builder *builder, Value *record, Object *field)
{
    Quad *quad = make(builder, OP_FIELD, TYPE_POINTER, record, NULL);
    quad->field = field;
    return emit(builder, quad)->result;
}

Value *emit_load(Builder *builder, Type type, Value *address)
{
    return emit_sized(builder, OP_LOAD, type, address, NULL, type_size(type))->result;
}

Quad *emit_store(Builder *builder, Type type, Value *address, Value *value)
{
    return emit_sized(builder, OP_STORE, type, address, value, type_size(type));
}

Quad *emit_clear(Builder *builder, Type type, Value *address, int64_t size)
{
    return emit_sized(builder, OP_CLEAR, type, address, NULL, size);
}

Quad *emit_move(Builder *builder, Type type, Value *to, Value *from, int64_t size)
{
    return emit_sized(builder, OP_MOVE, type, to, from, size);
}

Value *emit_new(Builder *builder, Value *count, int64_t element_size)
{
    return emit_sized(builder, OP_NEW, TYPE_INTEGER, count, NULL, element_size)->result;
}

Quad *emit_dispose(Builder *builder, Value *address, Value *count, int64_t element_size)
{
    return emit_sized(builder, OP_DISPOSE, TYPE_POINTER, address, count, element_size);
}

Quad *emit_check(Builder *builder, Opcode op, Value *x, Value *y)
{
    return emit(builder, make(builder, op, x->type, x, y));
}

Value *emit_call(Builder *builder, Function *callee, Value *const *args)
{
    Quad *quad = quad_new(builder->block->function, OP_CALL, callee->result_type,
                          callee->params.count, builder->pos);
    quad->callee = callee;
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(quad, i, args[i]);
    return emit(builder, quad)->result;
}

Edge *emit_jump(Builder *builder, Block *target)
{
    emit(builder, make(builder, OP_JUMP, TYPE_NONE, NULL, NULL));
    return edge_add(builder->block, target);
}

Quad *emit_branch(Builder *builder, Relation relation, Value *x, Value *y, Block *if_true,
                  Block *if_false)
{
    edge_add(builder->block, if_true);
    edge_add(builder->block, if_false);
    return emit_relation(builder, OP_BRANCH, relation, x, y);
}

Quad *emit_switch(Builder *builder, Value *index, Block *otherwise, BlockVec cases)
{
    edge_add(builder->block, otherwise);
    for (int i = 0; i < cases.count; i++)
        edge_add(builder->block, cases.items[i]);
    return emit(builder, make(builder, OP_SWITCH, TYPE_INTEGER, index, NULL));
}

Quad *emit_return(Builder *builder, Value *result)
{
    return emit(builder, make(builder, OP_RETURN, result ? result->type : TYPE_NONE, result, NULL));
}

Quad *phi_new(Block *block, const char *name, Type type)
{
    Pos pos = block->first ? block->first->pos : (Pos){0};
    Quad *phi = quad_new(block->function, OP_PHI, type, block->preds.count, pos);
    quad_set_result(phi, variable_new(block->function, name, type));
    quad_insert(phi, block, block->first);
    return phi;
}
