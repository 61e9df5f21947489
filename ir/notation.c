/* Operators, constants and strings as text. */
#include "ir/notation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool is_ifb(const Quad *quad)
{
    return quad->op == OP_BRANCH && quad->type == TYPE_BOOLEAN && quad->relation == REL_NE &&
           is_constant(arg(quad, 1)) && !arg(quad, 1)->constant.integer;
}

bool is_named_result(const Value *value)
{
    return is_variable(value) && value->name && strcmp(value->name, RESULT_NAME) == 0;
}

Value *result_variable_of(const Function *function)
{
    for (const Block *block = function->last_block; block; block = block->prev)
        if (block->last->op == OP_RETURN && block->last->arg_count > 0 &&
            is_named_result(arg(block->last, 0)))
            return arg(block->last, 0);
    return NULL;
}

static void print_type_and_size(Text *out, const Quad *quad)
{
    bool is_scalar_access = op_is(quad->op, OP_TRANSFERS);
    bool is_bulk_access = quad->op == OP_CLEAR || quad->op == OP_MOVE;
    bool shows_size = quad->size != (is_scalar_access ? type_size(quad->type) : DEFAULT_SIZE);
    if (is_bulk_access || (is_scalar_access && (shows_size || quad->type == TYPE_LENGTH)))
        text_printf(out, ".%s", type_name(quad->type));
    if (is_bulk_access || shows_size) {
        text_add_char(out, '.');
        text_add_integer(out, quad->size);
    }
}

void print_operator(Text *out, const Quad *quad)
{
    if (is_ifb(quad)) {
        text_add(out, "ifb");
        return;
    }
    text_add(out, op_table[quad->op].spelling);
    if (op_is(quad->op, OP_HAS_RELATION))
        text_add(out, relation_spelling(quad->relation));
    if (op_is(quad->op, OP_HAS_SIZE))
        print_type_and_size(out, quad);
    if (op_is(quad->op, OP_CHECKS) && quad->proved_by)
        text_printf(out, ".%s", quad->proved_by);
}

/* `also_escaped` lists printable bytes that must not appear as themselves. */
static void print_byte(Text *out, unsigned char byte, const char *also_escaped)
{
    static const char plain[] = "\n\t\r\\'\"", letters[] = "ntr\\'\"";
    const char *special = strchr(plain, byte);
    if (special)
        text_printf(out, "\\%c", byte ? letters[special - plain] : '0');
    else if (byte < ' ' || byte > '~' || strchr(also_escaped, byte))
        text_printf(out, "\\x%02x", byte);
    else
        text_add_char(out, (char)byte);
}

void print_quoted(Text *out, const char *bytes, size_t length)
{
    text_add_char(out, '"');
    for (size_t i = 0; i < length; i++)
        print_byte(out, (unsigned char)bytes[i], "");
    text_add_char(out, '"');
}

/* Enough digits to read back, and always something that an integer or a name would not have. */
static void print_real(Text *out, double real)
{
    if (!isfinite(real)) {
        text_add(out, isnan(real) ? "+nan" : real > 0 ? "+inf" : "-inf");
        return;
    }
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    text_add(out, digits);
    if (!strpbrk(digits, ".e"))
        text_add(out, ".0");
}

void print_constant(Text *out, const Value *constant)
{
    int64_t integer = constant->constant.integer;
    switch (constant->type) {
    case TYPE_REAL:
        print_real(out, constant->constant.real);
        break;
    case TYPE_BOOLEAN:
        text_add(out, integer ? "true" : "false");
        break;
    case TYPE_CHAR:
        text_add_char(out, '\'');
        print_byte(out, (unsigned char)integer, ", ");
        text_add_char(out, '\'');
        break;
    case TYPE_POINTER:
        text_add(out, "nil");
        break;
    default:
        text_add_integer(out, integer);
    }
}
