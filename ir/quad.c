/* Single quadruples: what they do, their place in a block, and the use lists of their operands. */
#include "ir/cfg.h"

#include <assert.h>

Block *use_block(const Use *use)
{
    const Quad *quad = use->quad;
    return quad->op == OP_PHI ? predecessor(quad->block, (int)(use - quad->args)) : quad->block;
}

bool quad_is_expression(const Quad *quad)
{
    return quad->op != OP_PHI && !quad_has_effect(quad) &&
           !op_is(quad->op, OP_READS | OP_ALLOCATES);
}

static bool is_vector_access(const Quad *quad)
{
    return op_is(quad->op, OP_TRANSFERS) && is_vector_size(quad->size);
}

bool quad_needs_vectors(const Quad *quad)
{
    return is_vector(quad->type) || op_is(quad->op, OP_VECTOR_UNIT) || is_vector_access(quad);
}

bool block_needs_vectors(const Block *block)
{
    for (const Quad *quad = block->first; quad; quad = quad->next)
        if (quad_needs_vectors(quad))
            return true;
    return false;
}

bool quad_is_pure(const Quad *quad)
{
    if (!quad_is_expression(quad) || quad_needs_vectors(quad))
        return false;
    /* The only guarded expressions are divisions. */
    return !op_is(quad->op, OP_GUARDED) ||
           (is_constant(arg(quad, 1)) && !is_integer(arg(quad, 1), 0));
}

bool quad_same_operator(const Quad *a, const Quad *b)
{
    if (a->op != b->op || a->type != b->type || has_length(a) != has_length(b))
        return false;
    if (op_is(a->op, OP_HAS_RELATION))
        return a->relation == b->relation;
    if (op_is(a->op, OP_HAS_SIZE))
        return a->size == b->size;
    if (a->op == OP_CALL)
        return a->callee == b->callee;
    return a->op != OP_FIELD || a->field == b->field;
}

/* The type of the values that the quadruple handles, which in memory may go by another type. */
static Type own_value_type(const Quad *quad)
{
    if (is_vector_access(quad))
        return vector_of(quad->type, quad->size);
    bool is_access = op_is(quad->op, OP_TRANSFERS);
    if (is_access && (quad->type == TYPE_LENGTH || quad->size > type_size(quad->type)))
        return TYPE_INTEGER;
    return quad->type;
}

Type quad_arg_type(const Quad *quad, int index)
{
    if (quad->op == OP_CALL)
        return quad->callee->params.items[index].value->type;
    if (quad->op == OP_ARRAY && index == ARRAY_LENGTH)
        return TYPE_INTEGER;
    const char *operands = op_table[quad->op].operands;
    return operands ? type_of_letter(operands[index], own_value_type(quad)) : quad->type;
}

Type quad_result_type(const Quad *quad)
{
    if (quad->op == OP_CALL)
        return quad->callee->result_type;
    return type_of_letter(op_table[quad->op].result, own_value_type(quad));
}

Quad *quad_new(Function *function, Opcode op, Type type, int arg_count, Pos pos)
{
    /* One allocation, so that a quadruple and its operands share cache lines. */
    Quad *quad = arena_alloc(function->arena, sizeof(Quad) + (size_t)arg_count * sizeof(Use));
    quad->op = op;
    quad->type = type;
    quad->pos = pos;
    quad->arg_count = arg_count;
    quad->args = (Use *)(quad + 1);
    for (int i = 0; i < arg_count; i++)
        quad->args[i].quad = quad;
    return quad;
}

Quad *quad_new_like(Function *function, const Quad *model, int arg_count)
{
    Quad *quad = quad_new(function, model->op, model->type, arg_count, model->pos);
    quad->relation = model->relation;
    quad->inlined_at = model->inlined_at;
    if (model->op != OP_PHI)
        quad->size = model->size; /* the whole union */
    return quad;
}

static void note_edit(const Quad *quad)
{
    if (quad->block && quad->op != OP_PHI && quad->op != OP_JUMP)
        quad->block->is_edited = true;
}

void use_set(Use *use, Value *value)
{
    if (value)
        note_edit(use->quad);
    if (use->link_to_this) {
        *use->link_to_this = use->next;
        if (use->next)
            use->next->link_to_this = use->link_to_this;
        use->link_to_this = NULL;
    }
    use->value = value;
    if (value && is_variable(value)) {
        use->next = value->uses;
        if (use->next)
            use->next->link_to_this = &use->next;
        use->link_to_this = &value->uses;
        value->uses = use;
    }
}

void quad_set_arg(Quad *quad, int index, Value *value)
{
    assert(index < quad->arg_count);
    use_set(&quad->args[index], value);
}

void quad_set_result(Quad *quad, Value *variable)
{
    quad->result = variable;
    if (variable)
        variable->def = quad;
}

static void unlink_quad(Quad *quad)
{
    Block *block = quad->block;
    *(quad->prev ? &quad->prev->next : &block->first) = quad->next;
    *(quad->next ? &quad->next->prev : &block->last) = quad->prev;
    block->call_count -= quad->op == OP_CALL;
    quad->block = NULL;
}

void quad_insert(Quad *quad, Block *block, Quad *before)
{
    assert(block && quad != before && (!before || before->block == block));
    if (quad->block)
        unlink_quad(quad);
    quad->block = block;
    block->call_count += quad->op == OP_CALL;
    note_edit(quad);
    quad->next = before;
    quad->prev = before ? before->prev : block->last;
    *(quad->prev ? &quad->prev->next : &block->first) = quad;
    *(before ? &before->prev : &block->last) = quad;
}

static void clear_args(Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        use_set(&quad->args[i], NULL);
}

void quad_remove(Quad *quad)
{
    clear_args(quad);
    unlink_quad(quad);
}

void quad_become_copy(Quad *quad, Value *value)
{
    if (quad->op == OP_PHI)
        quad_insert(quad, quad->block, block_body(quad->block));
    clear_args(quad);
    if (quad->arg_count == 0) {
        quad->args = NEW(quad->block->function->arena, Use);
        quad->args->quad = quad;
    }
    quad->op = OP_COPY;
    quad->type = value->type;
    quad->size = 0;
    quad->arg_count = 1;
    quad_set_arg(quad, 0, value);
    for (const Use *use = quad->result->uses; use; use = use->next)
        note_edit(use->quad); /* passes look through a copy */
}

void replace_uses(Value *variable, Value *value)
{
    if (variable == value)
        return;
    if (is_variable(value) && (!value->name || (is_temporary(value) && !is_temporary(variable))))
        value->name = variable->name;
    while (variable->uses)
        use_set(variable->uses, value);
}

void quad_replace(Quad *quad, Value *value)
{
    replace_uses(quad->result, value);
    quad_remove(quad);
}
