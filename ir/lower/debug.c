/* Describing the program for debuggers, once every variable has its home. */
#include "ir/debug.h"

#include "ir/lower/lowering.h"

typedef struct {
    Lowering *lowering;
    Arena *arena;
    DebugInfo *debug;
    Map types; /* from each of sema's */
} Describer;

static DebugShape shape_of(const DataType *type)
{
    switch (type->kind) {
    case KIND_POINTER:
        return SHAPE_POINTER;
    case KIND_ARRAY:
        return SHAPE_ARRAY;
    case KIND_OPEN_ARRAY:
        return SHAPE_OPEN_ARRAY;
    default:
        return SHAPE_SCALAR;
    }
}

static const DebugType *describe_type(Describer *describer, const DataType *type)
{
    DebugType *described = map_get(&describer->types, pointer_key(type));
    if (described)
        return described;
    const DebugType *element = type->element ? describe_type(describer, type->element) : NULL;
    described = NEW(describer->arena, DebugType);
    *described = (DebugType){shape_of(type), describer->debug->types.count, scalar_type(type),
                             type->length, element};
    VEC_PUSH(describer->arena, &describer->debug->types, described);
    map_put(describer->lowering->scratch, &describer->types, pointer_key(type), described);
    return described;
}

static void describe_variable(Describer *describer, DebugScope *scope, const Symbol *symbol)
{
    const Home *home = &describer->lowering->homes[symbol->id];
    DebugVariable variable = {
        .name = arena_string(describer->arena, symbol->name->text, symbol->name->length),
        .type = describe_type(describer, symbol->type),
        .pos = symbol->pos,
        .is_parameter = symbol->is_parameter,
        .by_reference = symbol->by_reference,
        .object = home->object,
        .value = home->object ? NULL : home->variables.value,
        .length = home->object ? NULL : home->variables.length,
    };
    VEC_PUSH(describer->arena, &scope->variables, variable);
}

static void describe_routine(Describer *describer, const Frame *frame)
{
    const Routine *routine = frame->routine;
    DebugScope *scopes = describer->debug->scopes.items, *scope = &scopes[frame->function->id];
    scope->name = arena_string(describer->arena, routine->name, strlen(routine->name));
    scope->begin = routine->definition->block->pos;
    scope->function = frame->function;
    scope->record = frame->record;
    for (int i = 0; i < routine->scope.count; i++)
        if (routine->scope.items[i]->kind == SYMBOL_VARIABLE)
            describe_variable(describer, scope, routine->scope.items[i]);
    if (routine->result) {
        describe_variable(describer, scope, routine->result);
        scope->result = VEC_LAST(&scope->variables).type;
    }
    if (routine->parent) {
        const Function *parent = describer->lowering->frames[routine->parent->id].function;
        VEC_PUSH(describer->arena, &scopes[parent->id].nested, scope);
    }
}

void describe_program(Lowering *lowering, const SyntaxTree *tree)
{
    Program *program = lowering->program;
    Describer describer = {lowering, program->arena, .debug = NEW(program->arena, DebugInfo)};
    describer.debug->scopes.items = NEW_ARRAY(program->arena, DebugScope, program->function_count);
    describer.debug->scopes.count = program->function_count;
    for (int i = 0; i < tree->routines.count; i++)
        if (!tree->routines.items[i]->is_library)
            describe_routine(&describer, &lowering->frames[i]);
    for (int i = 0; i < lowering->allocations.count; i++) {
        const Stmt *stmt = lowering->allocations.items[i];
        DebugAllocation allocation = {stmt->pos,
                                      describe_type(&describer, stmt->place->type->element)};
        VEC_PUSH(program->arena, &describer.debug->allocations, allocation);
    }
    program->debug = describer.debug;
}
