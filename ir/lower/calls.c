/* Calls and returns.
 *
 * An open array is passed as its base and then its length, and a link comes last. A call has one
 * result, so the length of a returned `^array of t` travels in a global, which the caller reads at
 * once. Of the library only input and output are calls; the rest are operators. */
#include "ir/lower/lowering.h"

typedef struct {
    const char *name;
    Opcode op;
} LibraryOperator;

static const LibraryOperator operators[] = {
    {"abs", OP_ABS},     {"fabs", OP_ABS},      {"sqrt", OP_SQRT}, {"sin", OP_SIN}, {"cos", OP_COS},
    {"tan", OP_TAN},     {"arctan", OP_ARCTAN}, {"exp", OP_EXP},   {"ln", OP_LN},   {"ord", OP_ORD},
    {"trunc", OP_TRUNC}, {"round", OP_ROUND},   {"chr", OP_CHR},
};

static Value *lower_library_operator(Lowering *lowering, const Expr *call)
{
    const Routine *routine = call->symbol->routine;
    if (strcmp(routine->name, "pi") == 0)
        return constant_real(lowering->program, 3.14159265358979323846);
    const LibraryOperator *entry = operators;
    while (strcmp(entry->name, routine->name) != 0)
        entry++;

    const DataType *type = routine->parameters.items[0]->type;
    Value *argument = lower_converted(lowering, call->arguments->expr, type).value;
    Builder *builder = at(lowering, call->pos);
    if (entry->op == OP_TRUNC || entry->op == OP_ROUND)
        emit_check(builder, OP_CHECK_INTEGER, argument, NULL);
    else if (entry->op == OP_CHR)
        emit_check(builder, OP_CHECK_CHAR, argument, NULL);
    return emit_unary(builder, entry->op, argument);
}

static Value *result_length_address(Lowering *lowering)
{
    if (!lowering->result_length)
        lowering->result_length =
            global_new(lowering->program, "returned.length", type_size(TYPE_LENGTH));
    return lowering->result_length->address;
}

Pair lower_call(Lowering *lowering, const Expr *call)
{
    const Routine *routine = call->symbol->routine;
    const Frame *callee = &lowering->frames[routine->id];
    if (!callee->function)
        return (Pair){.value = lower_library_operator(lowering, call)};

    Value **args = NEW_ARRAY(lowering->scratch, Value *, callee->function->params.count);
    int count = 0, index = 0;
    for (const Operand *argument = call->arguments; argument; argument = argument->next) {
        const Symbol *parameter = routine->parameters.items[index++];
        Pair pair = parameter->by_reference
                        ? lower_reference(lowering, argument->expr, parameter->type)
                        : lower_converted(lowering, argument->expr, parameter->type);
        args[count++] = pair.value;
        if (pair.length)
            args[count++] = pair.length;
    }
    Builder *builder = at(lowering, call->pos);
    if (callee->takes_link)
        args[count] = record_address(lowering, callee->outer);

    Pair result = {.value = emit_call(builder, callee->function, args)};
    if (routine->result && is_open_pointer(routine->result->type))
        result.length = emit_load(builder, TYPE_LENGTH, result_length_address(lowering));
    return result;
}

void lower_return(Lowering *lowering, Pos pos)
{
    const Symbol *symbol = lowering->frame->routine->result;
    Builder *builder = at(lowering, pos);
    Pair result = {0};
    if (symbol)
        result = load_place(lowering, variable_place(lowering, symbol), symbol->type);
    if (result.length)
        emit_store(builder, TYPE_LENGTH, result_length_address(lowering), result.length);
    emit_return(builder, result.value);
    builder->block = NULL;
}
