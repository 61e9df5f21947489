/* Arithmetic on linear forms, and their way back into quadruples. */
#include "opt/analysis/linear.h"

#include "ir/arithmetic.h"

#include <string.h>

/* How many definitions linear_add_expanded follows from one integer. */
enum {
    MAX_EXPANSION_DEPTH = 4
};

Linear linear_of(Value *value)
{
    if (value->type == TYPE_POINTER)
        return (Linear){.base = value};
    if (is_constant(value))
        return (Linear){.constant = value->constant.integer};
    return (Linear){.term_count = 1, .terms = {{.factor = 1, .value = value}}};
}

int64_t linear_factor(const Linear *form, const Value *variable)
{
    for (int i = 0; i < form->term_count; i++)
        if (form->terms[i].value == variable && !form->terms[i].times)
            return form->terms[i].factor;
    return 0;
}

bool linear_distance(const Linear *x, const Linear *y, int64_t *distance)
{
    if (x->base != y->base || x->term_count != y->term_count)
        return false;
    for (const LinearTerm *a = x->terms, *b = y->terms; a < x->terms + x->term_count; a++, b++)
        if (a->value != b->value || a->times != b->times || a->factor != b->factor)
            return false;
    *distance = wrapping_sub(x->constant, y->constant);
    return true;
}

bool linear_equal(const Linear *x, const Linear *y)
{
    int64_t distance;
    return linear_distance(x, y, &distance) && distance == 0;
}

/* ---- Arithmetic ---- */

/* Older variables come first. They tend to change least, so the start of a sum may leave a loop. */
static int64_t sort_key(LinearTerm term)
{
    return (int64_t)term.value->id << 32 | (term.times ? term.times->id + 1 : 0);
}

bool linear_add_term(Linear *sum, LinearTerm term)
{
    LinearTerm *place = sum->terms, *end = sum->terms + sum->term_count;
    while (place < end && sort_key(*place) < sort_key(term))
        place++;
    if (place < end && sort_key(*place) == sort_key(term)) {
        place->factor = wrapping_add(place->factor, term.factor);
        if (place->factor == 0) {
            memmove(place, place + 1, sizeof *place * (size_t)(end - place - 1));
            sum->term_count--;
        }
    } else if (term.factor != 0) {
        if (sum->term_count == MAX_TERMS)
            return false;
        if (place < end)
            memmove(place + 1, place, sizeof *place * (size_t)(end - place));
        *place = term;
        sum->term_count++;
    }
    return true;
}

static bool add_terms(Linear *sum, const Linear *addend, int64_t factor)
{
    for (int i = 0; i < addend->term_count; i++) {
        LinearTerm term = addend->terms[i];
        term.factor = wrapping_mul(term.factor, factor);
        if (!linear_add_term(sum, term))
            return false;
    }
    return true;
}

bool linear_add(Linear *sum, const Linear *addend, int64_t factor)
{
    if (addend->base) {
        if (factor == 1 && !sum->base)
            sum->base = addend->base;
        else if (factor == -1 && sum->base == addend->base)
            sum->base = NULL;
        else
            return false;
    }
    sum->constant = wrapping_add(sum->constant, wrapping_mul(addend->constant, factor));
    return add_terms(sum, addend, factor);
}

/* The variable with the lower id comes first, so that i*n and n*i are like terms. */
static bool add_product(Linear *sum, LinearTerm x, LinearTerm y)
{
    if (x.times || y.times)
        return false;
    bool in_order = x.value->id <= y.value->id;
    return linear_add_term(sum, (LinearTerm){.factor = wrapping_mul(x.factor, y.factor),
                                             .value = in_order ? x.value : y.value,
                                             .times = in_order ? y.value : x.value});
}

bool linear_multiply(Linear *product, const Linear *x, const Linear *y)
{
    if (x->base || y->base)
        return false;
    *product = (Linear){.constant = wrapping_mul(x->constant, y->constant)};
    for (int i = 0; i < x->term_count; i++)
        for (int j = 0; j < y->term_count; j++)
            if (!add_product(product, x->terms[i], y->terms[j]))
                return false;
    return add_terms(product, x, y->constant) && add_terms(product, y, x->constant);
}

Value *scaled_operand(const Quad *quad, int64_t *factor)
{
    if (quad->op != OP_MUL && quad->op != OP_SHIFT_LEFT)
        return NULL;
    int side = quad->op == OP_MUL && is_constant(arg(quad, 0)) ? 0 : 1;
    if (!is_constant(arg(quad, side)))
        return NULL;
    *factor = arithmetic_apply(quad->op, TYPE_INTEGER, (Scalar){*factor}, arg(quad, side)->constant)
                  .integer;
    return arg(quad, 1 - side);
}

static bool add_to_depth(Linear *sum, Value *integer, int64_t factor, int depth)
{
    for (int i = 0; i < MAX_COPY_CHAIN && live_def(integer) && integer->def->op == OP_COPY; i++)
        integer = arg(integer->def, 0);
    if (is_constant(integer)) {
        sum->constant =
            wrapping_add(sum->constant, wrapping_mul(integer->constant.integer, factor));
        return true;
    }
    const Quad *def = depth > 0 ? live_def(integer) : NULL;
    if (def && (def->op == OP_ADD || def->op == OP_SUB))
        return add_to_depth(sum, arg(def, 0), factor, depth - 1) &&
               add_to_depth(sum, arg(def, 1), def->op == OP_ADD ? factor : wrapping_sub(0, factor),
                            depth - 1);
    Value *scaled = def ? scaled_operand(def, &factor) : NULL;
    return scaled ? add_to_depth(sum, scaled, factor, depth - 1)
                  : linear_add_term(sum, (LinearTerm){.factor = factor, .value = integer});
}

bool linear_add_expanded(Linear *sum, Value *integer, int64_t factor)
{
    const Linear before = *sum;
    for (int depth = MAX_EXPANSION_DEPTH; depth >= 0; depth--) {
        if (add_to_depth(sum, integer, factor, depth))
            return true;
        *sum = before;
    }
    return false;
}

/* ---- Back into quadruples ---- */

Value *emit_folded(Builder *builder, Opcode op, Value *x, Value *y)
{
    if (is_constant(x) && is_constant(y))
        return constant_of(builder_program(builder), TYPE_INTEGER,
                           arithmetic_apply(op, TYPE_INTEGER, x->constant, y->constant));
    if (is_constant(x) && op_is(op, OP_COMMUTES))
        return emit_folded(builder, op, y, x);
    if (is_integer(y, op == OP_MUL || op == OP_DIV ? 1 : 0))
        return x;
    if (op == OP_MUL && is_integer(y, 0))
        return y;
    return emit_binary(builder, op, x, y);
}

/* x + y * factor, as a subtraction where that reads better. */
static Value *emit_scaled_sum(Builder *builder, Value *x, Value *y, int64_t factor)
{
    bool subtracts = factor < 0;
    Value *size =
        constant_integer(builder_program(builder), subtracts ? wrapping_sub(0, factor) : factor);
    return emit_folded(builder, subtracts ? OP_SUB : OP_ADD, x,
                       emit_folded(builder, OP_MUL, y, size));
}

/* The greatest of 1, 2, 4 and 8 that divides the constant and every factor. */
static int64_t linear_unit(const Linear *form)
{
    int64_t bits = form->constant | 8;
    for (int i = 0; i < form->term_count; i++)
        bits |= form->terms[i].factor;
    return INT64_C(1) << __builtin_ctzll((uint64_t)bits);
}

static Value *emit_terms(Builder *builder, const Linear *form, int64_t unit)
{
    Program *program = builder_program(builder);
    Value *sum = constant_integer(program, 0);
    for (int i = 0; i < form->term_count; i++) {
        const LinearTerm *term = &form->terms[i];
        Value *value =
            term->times ? emit_binary(builder, OP_MUL, term->value, term->times) : term->value;
        sum = emit_scaled_sum(builder, sum, value, term->factor / unit);
    }
    return emit_scaled_sum(builder, sum, constant_integer(program, 1), form->constant / unit);
}

Value *emit_linear(Builder *builder, const Linear *form)
{
    if (!form->base)
        return emit_terms(builder, form, 1);
    int64_t size = linear_unit(form);
    Value *index = emit_terms(builder, form, size);
    return is_integer(index, 0) ? form->base : emit_array(builder, form->base, index, size);
}

Value *emit_advanced(Builder *builder, Value *value, const Linear *step, Value *times)
{
    bool is_address = value->type == TYPE_POINTER;
    int64_t size = is_address ? linear_unit(step) : 1;
    Value *from = is_address ? constant_integer(builder_program(builder), 0) : value;
    Value *stride = emit_terms(builder, step, size);
    Value *sum =
        is_constant(stride)
            ? emit_scaled_sum(builder, from, times, stride->constant.integer)
            : emit_folded(builder, OP_ADD, from, emit_folded(builder, OP_MUL, stride, times));
    if (!is_address)
        return sum;
    return is_integer(sum, 0) ? value : emit_array(builder, value, sum, size);
}
