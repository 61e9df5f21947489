/* Spelling LLVM IR: instructions, types, names and operands. */
#include "codegen/llvm/writer.h"

#include "runtime/runtime.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const char *spell(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&writer->scratch, format, args);
    va_end(args);
    return text;
}

/* `result` may be NULL. */
PRINTF_LIKE(3, 0)
static void print_line(Writer *writer, const char *result, const char *format, va_list args)
{
    text_add(writer->out, "  ");
    if (result) {
        text_add(writer->out, result);
        text_add(writer->out, " = ");
    }
    text_add(writer->out, arena_vprintf(&writer->scratch, format, args));
    text_add(writer->out, writer->location);
    text_add_char(writer->out, '\n');
}

static const char *next_number(Writer *writer)
{
    return spell(writer, "%%%d", writer->number_count++);
}

void instruction(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(writer, NULL, format, args);
    va_end(args);
}

const char *intermediate(Writer *writer, const char *format, ...)
{
    const char *name = next_number(writer);
    va_list args;
    va_start(args, format);
    print_line(writer, name, format, args);
    va_end(args);
    return name;
}

void define(Writer *writer, const Quad *quad, const char *format, ...)
{
    const Variable *variable = &writer->variables[quad->result->id];
    const char *name = variable->in_memory ? next_number(writer) : variable->name;
    va_list args;
    va_start(args, format);
    print_line(writer, name, format, args);
    va_end(args);
    const char *type = llvm_type(quad->result->type);
    if (variable->in_memory)
        instruction(writer, "store %s %s, %s* %s", type, name, type, variable->name);
}

void declare(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(&writer->scratch, format, args);
    va_end(args);
    Name *name = name_intern(&writer->arena, &writer->declared, line, strlen(line));
    if (!name->meaning)
        VEC_PUSH(&writer->arena, &writer->declarations, name->text);
    name->meaning = name;
}

/* ---- Types and names ---- */

const char *llvm_type(Type type)
{
    static const char *const names[TYPE_COUNT] = {
        [TYPE_NONE] = "void",
        [TYPE_INTEGER] = "i64",
        [TYPE_REAL] = "double",
        [TYPE_BOOLEAN] = "i1",
        [TYPE_CHAR] = "i8",
        [TYPE_POINTER] = "i8*",
        [TYPE_LENGTH] = "i64",
        [TYPE_INTEGER4] = "<4 x i64>",
        [TYPE_REAL4] = "<4 x double>",
        [TYPE_BYTE32] = "<32 x i8>",
        [TYPE_INTEGER8] = "<8 x i64>",
        [TYPE_REAL8] = "<8 x double>",
        [TYPE_BYTE64] = "<64 x i8>",
    };
    return names[type];
}

const char *llvm_cell_type(Type type)
{
    return type == TYPE_BOOLEAN || type == TYPE_NONE ? "i8" : llvm_type(type);
}

const char *llvm_string(Writer *writer, const char *bytes, size_t length)
{
    Text text = {0};
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            text_add_char(&text, bytes[i]);
        else
            text_printf(&text, "\\%02X", byte);
    }
    const char *spelling = spell(writer, "\"%s\"", text_string(&text));
    text_free(&text);
    return spelling;
}

const char *llvm_bytes(Writer *writer, const char *bytes, int64_t size)
{
    return spell(writer, "[%" PRId64 " x i8] c%s", size, llvm_string(writer, bytes, (size_t)size));
}

const char *function_symbol(Writer *writer, const Function *function)
{
    static const char *const copies[] = {"", "-v3", "-v4"};
    int copy = writer->is_dispatched ? writer->vector_size / SHORT_VECTOR : 0;
    return spell(writer, "@pcl%s.%s", copies[copy], function->name);
}

const char *object_symbol(Writer *writer, const Object *object)
{
    if (object->kind == OBJECT_SLOT)
        return spell(writer, "%%%s-slot", object->name);
    return spell(writer, "@var.%s", object->name);
}

/* No name of the user's holds a hyphen. */
const char *block_label(Writer *writer, const Block *block, int checks)
{
    if (checks == 0)
        return spell(writer, "block-%d", block->id);
    return spell(writer, "block-%d-ok%d", block->id, checks);
}

/* ---- Operands ---- */

/* In decimal where a few digits are exact; otherwise LLVM wants the bits. */
static const char *real_constant(Writer *writer, Scalar value)
{
    const char *decimal = spell(writer, "%e", value.real);
    if (isnormal(value.real) || value.real == 0)
        if (strtod(decimal, NULL) == value.real)
            return decimal;
    return spell(writer, "0x%016" PRIX64, (uint64_t)value.integer);
}

static const char *constant(Writer *writer, const Value *value)
{
    int64_t integer = value->constant.integer;
    switch (value->type) {
    case TYPE_REAL:
        return real_constant(writer, value->constant);
    case TYPE_BOOLEAN:
        return integer ? "true" : "false";
    case TYPE_POINTER:
        return integer ? spell(writer, "inttoptr (i64 %" PRId64 " to i8*)", integer) : "null";
    default:
        return spell(writer, "%" PRId64, value->type == TYPE_CHAR ? (int8_t)integer : integer);
    }
}

static bool is_global(const Value *value)
{
    return value->kind == VALUE_ADDRESS && value->object->kind != OBJECT_SLOT;
}

static const char *global_as(Writer *writer, const char *pointee, const Object *global)
{
    const char *type = writer->object_types[global->id], *symbol = object_symbol(writer, global);
    if (strcmp(type, pointee) == 0)
        return symbol;
    return spell(writer, "bitcast (%s* %s to %s*)", type, symbol, pointee);
}

const char *operand(Writer *writer, const Value *value)
{
    value = original_of(writer, value);
    if (is_constant(value))
        return constant(writer, value);
    if (is_global(value))
        return global_as(writer, "i8", value->object);
    if (!is_variable(value))
        return object_symbol(writer, value->object);
    const Variable *variable = &writer->variables[value->id];
    const char *type = llvm_type(value->type);
    if (variable->in_memory)
        return intermediate(writer, "load %s, %s* %s", type, type, variable->name);
    return variable->name;
}

const char *typed(Writer *writer, const Value *value)
{
    return spell(writer, "%s %s", llvm_type(value->type), operand(writer, value));
}

const char *pointer_to(Writer *writer, const char *pointee, const Value *address)
{
    if (is_global(address))
        return spell(writer, "%s* %s", pointee, global_as(writer, pointee, address->object));
    Type own = is_variable(address) ? writer->variables[address->id].pointee : TYPE_NONE;
    const char *pointer = operand(writer, address);
    if (strcmp(llvm_cell_type(own), pointee) != 0)
        pointer = intermediate(writer, "bitcast i8* %s to %s*", pointer, pointee);
    return spell(writer, "%s* %s", pointee, pointer);
}

const char *position_of(Writer *writer, const Quad *quad)
{
    return spell(writer, "i64 u0x%" PRIX64, pcl_pos(quad->pos.line, quad->pos.column));
}
