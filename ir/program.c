/* Making programs and what they declare: functions, objects, variables and constants. */
#include "ir/cfg.h"
#include "ir/library.h"

static Function *declare_function(Program *program, const char *name, Type result_type)
{
    Function *function = NEW(program->arena, Function);
    function->id = program->function_count++;
    function->name = name_unique(program->arena, &program->function_names, name);
    function->program = program;
    function->arena = program->arena;
    function->result_type = result_type;
    function->result_range = FULL_RANGE;
    return function;
}

static void declare_routine(Program *program, const LibraryRoutine *routine)
{
    Function *function = declare_function(program, routine->name, routine->result);
    function->library = routine;
    for (const char *letter = routine->params; *letter; letter++)
        param_new(function, NULL, type_of_letter(*letter, TYPE_NONE), *letter == 'p');
    VEC_PUSH(program->arena, &program->library, function);
}

Program *program_new(Arena *arena, const char *source_name)
{
    Program *program = NEW(arena, Program);
    program->arena = arena;
    program->graph_arena.parent = arena;
    program->source_name = source_name;
    for (int id = 0; id < LIB_COUNT; id++)
        declare_routine(program, &library_table[id]);
    return program;
}

Function *function_new(Program *program, const char *name, Type result_type, Pos pos)
{
    Function *function = declare_function(program, name, result_type);
    function->pos = pos;
    block_new(function, NULL);
    VEC_PUSH(program->arena, &program->functions, function);
    return function;
}

Value *param_new(Function *function, const char *name, Type type, bool by_reference)
{
    Param param = {variable_new(function, name, type), FULL_RANGE, .by_reference = by_reference};
    VEC_PUSH(function->program->arena, &function->params, param);
    return param.value;
}

static Value *value_new(Arena *arena, ValueKind kind, Type type)
{
    Value *value = NEW(arena, Value);
    value->kind = kind;
    value->type = type;
    value->id = -1;
    return value;
}

static Object *object_new(Program *program, ObjectVec *list, ObjectKind kind, const char *name,
                          int64_t size)
{
    Object *object = NEW(program->arena, Object);
    object->kind = kind;
    object->id = program->object_count++;
    object->name = name_unique(program->arena, &program->object_names, name);
    object->size = size;
    if (kind != OBJECT_FIELD) {
        object->address = value_new(program->arena, VALUE_ADDRESS, TYPE_POINTER);
        object->address->object = object;
    }
    VEC_PUSH(program->arena, list, object);
    return object;
}

Object *global_new(Program *program, const char *name, int64_t size)
{
    return object_new(program, &program->globals, OBJECT_GLOBAL, name, size);
}

Object *string_new(Program *program, const char *name, const char *bytes, int64_t size)
{
    Object *string = object_new(program, &program->globals, OBJECT_STRING, name, size);
    string->bytes = bytes;
    return string;
}

Object *slot_new(Function *function, const char *name, int64_t size)
{
    return object_new(function->program, &function->slots, OBJECT_SLOT, name, size);
}

Object *field_new(Program *program, const char *name, int64_t offset, int64_t size)
{
    Object *field = object_new(program, &program->fields, OBJECT_FIELD, name, size);
    field->offset = offset;
    return field;
}

Value *variable_new(Function *function, const char *name, Type type)
{
    if (function->value_count == LARGE_FUNCTION)
        function->arena = arena_child(function->program->arena);
    Value *variable = value_new(function->arena, VALUE_VARIABLE, type);
    variable->id = function->value_count++;
    variable->name = name;
    return variable;
}

/* Keyed by bits, so 0.0 and -0.0 are different constants, and a NaN is the same as itself. */
Value *constant_of(Program *program, Type type, Scalar scalar)
{
    Value *constant = map_get(&program->constants[type], (uint64_t)scalar.integer);
    if (!constant) {
        constant = value_new(program->arena, VALUE_CONSTANT, type);
        constant->constant = scalar;
        map_put(program->arena, &program->constants[type], (uint64_t)scalar.integer, constant);
    }
    return constant;
}

Value *constant_integer(Program *program, int64_t integer)
{
    return constant_of(program, TYPE_INTEGER, (Scalar){.integer = integer});
}

Value *constant_real(Program *program, double real)
{
    return constant_of(program, TYPE_REAL, (Scalar){.real = real});
}

Value *constant_boolean(Program *program, bool truth)
{
    return constant_of(program, TYPE_BOOLEAN, (Scalar){.integer = truth});
}

Value *constant_zero(Program *program, Type type)
{
    return constant_of(program, type, (Scalar){.integer = 0});
}
