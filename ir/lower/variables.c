/* Where variables live, and how they are read and written.
 *
 *     a scalar that only its own block uses, by name    an IR variable
 *     any other variable of the main program            a global
 *     a variable that nested subprograms use            a field of its owner's frame record
 *     the rest: arrays, and what has its address taken  a slot
 *
 * The home of a `var` parameter holds a pointer to the argument. */
#include "ir/lower/lowering.h"

Type scalar_type(const DataType *type)
{
    switch (type->kind) {
    case KIND_INTEGER:
        return TYPE_INTEGER;
    case KIND_REAL:
        return TYPE_REAL;
    case KIND_BOOLEAN:
        return TYPE_BOOLEAN;
    case KIND_CHAR:
        return TYPE_CHAR;
    default:
        return TYPE_POINTER;
    }
}

Type content_type(const DataType *type)
{
    while (is_array(type))
        type = type->element;
    return is_open_pointer(type) ? TYPE_NONE : scalar_type(type);
}

/* The type of what the symbol's home holds. */
static DataType stored_type(const Symbol *symbol)
{
    return symbol->by_reference ? pointer_layout(symbol->type) : *symbol->type;
}

/* ---- Reading and writing ---- */

static Value *length_address(Lowering *lowering, Value *address)
{
    return emit_array(&lowering->builder, address, constant_integer(lowering->program, 1),
                      type_size(TYPE_POINTER));
}

Pair load_place(Lowering *lowering, Place place, const DataType *type)
{
    if (!place.in_memory)
        return place.at;
    Builder *builder = &lowering->builder;
    Pair pair = {.value = emit_load(builder, scalar_type(type), place.at.value)};
    if (is_open_pointer(type))
        pair.length = emit_load(builder, TYPE_LENGTH, length_address(lowering, place.at.value));
    return pair;
}

void store_place(Lowering *lowering, Place place, const DataType *type, Pair value)
{
    Builder *builder = &lowering->builder;
    if (place.in_memory)
        emit_store(builder, scalar_type(type), place.at.value, value.value);
    else
        emit_copy(builder, place.at.value, value.value);
    if (!is_open_pointer(type))
        return;
    if (place.in_memory)
        emit_store(builder, TYPE_LENGTH, length_address(lowering, place.at.value), value.length);
    else
        emit_copy(builder, place.at.length, value.length);
}

Pair zero_value(Lowering *lowering, const DataType *type)
{
    return (Pair){constant_zero(lowering->program, scalar_type(type)),
                  is_open_pointer(type) ? constant_integer(lowering->program, 0) : NULL};
}

static Place home_place(Lowering *lowering, const Symbol *symbol)
{
    const Home *home = &lowering->homes[symbol->id];
    if (!home->object)
        return (Place){home->variables, false};
    if (home->object->kind != OBJECT_FIELD)
        return (Place){{.value = home->object->address}, true};
    Value *record = record_address(lowering, &lowering->frames[symbol->owner->id]);
    return (Place){{.value = emit_field(&lowering->builder, record, home->object)}, true};
}

Place variable_place(Lowering *lowering, const Symbol *symbol)
{
    Place home = home_place(lowering, symbol);
    if (!symbol->by_reference)
        return home;
    DataType pointer = stored_type(symbol);
    return (Place){load_place(lowering, home, &pointer), true};
}

/* ---- Choosing homes ---- */

static Value *new_variable(Frame *frame, const Symbol *symbol, const char *name, Type type,
                           bool by_reference)
{
    return symbol->is_parameter ? param_new(frame->function, name, type, by_reference)
                                : variable_new(frame->function, name, type);
}

static Pair new_variables(Frame *frame, const Symbol *symbol, const char *name)
{
    DataType type = stored_type(symbol);
    const char *first_name = symbol == frame->routine->result ? RESULT_NAME : name;
    Pair pair = {
        .value = new_variable(frame, symbol, first_name, scalar_type(&type), symbol->by_reference)};
    if (symbol->is_parameter)
        VEC_LAST(&frame->function->params).is_array = is_array(symbol->type);
    if (is_open_pointer(&type)) {
        const char *length_name = arena_printf(frame->function->program->arena, "%s.length", name);
        pair.length = new_variable(frame, symbol, length_name, TYPE_INTEGER, false);
    }
    return pair;
}

static Object *new_object(Frame *frame, const Symbol *symbol, const char *name)
{
    Program *program = frame->function->program;
    int64_t size = stored_type(symbol).size;
    if (frame->routine->level == 0)
        return global_new(program, name, size);
    if (!symbol->is_captured)
        return slot_new(frame->function, name, size);
    int64_t offset = size == 1 ? frame->record_size : align_up(frame->record_size, 8);
    frame->record_size = offset + size;
    return field_new(program, name, offset, size);
}

static void choose_home(Lowering *lowering, Frame *frame, const Symbol *symbol)
{
    Home *home = &lowering->homes[symbol->id];
    const char *name =
        arena_string(lowering->program->arena, symbol->name->text, symbol->name->length);
    bool needs_address = !symbol->by_reference && (symbol->is_addressed || is_array(symbol->type));
    if (needs_address || symbol->is_captured) {
        home->object = new_object(frame, symbol, name);
        home->object->holds_reference = symbol->by_reference;
        home->object->is_array = is_array(symbol->type);
    }
    if (!home->object || symbol->is_parameter)
        home->variables = new_variables(frame, symbol, name);
}

void choose_homes(Lowering *lowering, Frame *frame)
{
    const Routine *routine = frame->routine;
    for (int i = 0; i < routine->scope.count; i++)
        if (routine->scope.items[i]->kind == SYMBOL_VARIABLE)
            choose_home(lowering, frame, routine->scope.items[i]);
    if (routine->result)
        choose_home(lowering, frame, routine->result);
}

/* ---- Entering a routine ---- */

/* IR variables and globals start as zero by themselves. */
static void initialize_variable(Lowering *lowering, const Symbol *symbol)
{
    const Home *home = &lowering->homes[symbol->id];
    if (!home->object || home->object->kind == OBJECT_GLOBAL)
        return;
    DataType type = stored_type(symbol);
    Place place = home_place(lowering, symbol);
    if (is_array(&type))
        emit_clear(&lowering->builder, content_type(&type), place.at.value, type.size);
    else
        store_place(lowering, place, &type,
                    symbol->is_parameter ? home->variables : zero_value(lowering, &type));
}

void initialize_variables(Lowering *lowering)
{
    const Frame *frame = lowering->frame;
    const Routine *routine = frame->routine;
    if (frame->stores_link) {
        Value *field = emit_field(&lowering->builder, frame->record->address, lowering->link_field);
        emit_store(&lowering->builder, TYPE_POINTER, field, frame->link);
    }
    for (int i = 0; i < routine->scope.count; i++)
        initialize_variable(lowering, routine->scope.items[i]);
    if (routine->result)
        initialize_variable(lowering, routine->result);
}
