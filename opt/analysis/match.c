/* Small questions about operands, edges and constants, shared by analyses and passes. */
#include "opt/analysis/match.h"

#include "ir/arithmetic.h"

bool edges_agree(const Edge *a, const Edge *b)
{
    for (const Quad *phi = a->to->first; phi->op == OP_PHI; phi = phi->next)
        if (operand(phi, a->index) != operand(phi, b->index))
            return false;
    return true;
}

Offset offset_of(Value *value)
{
    const Quad *def = value->def;
    if (!def || (def->op != OP_ADD && def->op != OP_SUB) || def->type != TYPE_INTEGER ||
        !is_constant(operand(def, 1)))
        return (Offset){value, 0};
    int64_t amount = operand(def, 1)->constant.integer;
    return (Offset){operand(def, 0), def->op == OP_ADD ? amount : wrapping_sub(0, amount)};
}

Value *emit_moved(Builder *builder, Value *base, int64_t amount)
{
    Program *program = builder_program(builder);
    if (amount == 0)
        return base;
    if (base->type == TYPE_POINTER) {
        int64_t size = INT64_C(1) << __builtin_ctzll((uint64_t)amount | 8);
        return emit_array(builder, base, constant_integer(program, amount / size), size);
    }
    if (is_constant(base))
        return constant_integer(program, wrapping_add(base->constant.integer, amount));
    if (amount < 0 && amount != INT64_MIN)
        return emit_binary(builder, OP_SUB, base, constant_integer(program, -amount));
    return emit_binary(builder, OP_ADD, base, constant_integer(program, amount));
}

Edge *edge_taken(const Quad *terminator, Value *const *args)
{
    for (int i = 0; i < terminator->arg_count; i++)
        if (!is_constant(args[i]))
            return NULL;
    EdgeVec edges = terminator->block->succs;
    Scalar x = args[0]->constant;
    if (terminator->op == OP_SWITCH)
        return edges.items[x.integer >= 0 && x.integer < edges.count - 1 ? x.integer + 1 : 0];
    bool holds = relation_holds(terminator->relation, terminator->type, x, args[1]->constant);
    return edges.items[holds ? 0 : 1];
}

Value *only_operand(const Quad *quad)
{
    if (quad->op != OP_COPY && quad->op != OP_PHI)
        return NULL;
    Value *only = NULL;
    for (int i = 0; i < quad->arg_count; i++) {
        Value *value = arg(quad, i);
        if (value == quad->result || value == only)
            continue;
        if (only)
            return NULL;
        only = value;
    }
    return only;
}

bool precedes(const Quad *quad, const Quad *later, int max_distance)
{
    for (int i = 0; quad && i < max_distance; i++)
        if ((quad = quad->next) == later)
            return true;
    return false;
}

const Param *param_of(const Function *function, const Value *value)
{
    for (int i = 0; !value->def && i < function->params.count; i++)
        if (function->params.items[i].value == value)
            return &function->params.items[i];
    return NULL;
}

bool names_a_table(const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_ARRAY && arg(quad, 0)->kind == VALUE_ADDRESS &&
                arg(quad, 0)->object->entries)
                return true;
    return false;
}
