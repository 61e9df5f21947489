/* PCL's arithmetic. */
#include "ir/arithmetic.h"

#include <math.h>

__extension__ typedef unsigned __int128 UnsignedWide;

static bool fits_integer(double real)
{
    return real >= -0x1p63 && real < 0x1p63;
}

static int64_t to_integer(double real)
{
    return fits_integer(real) ? (int64_t)real : INT64_MIN;
}

static int64_t apply_to_integers(Opcode op, int64_t x, int64_t y)
{
    switch (op) {
    case OP_ADD:
        return wrapping_add(x, y);
    case OP_SUB:
    case OP_DISTANCE:
        return wrapping_sub(x, y);
    case OP_MUL:
        return wrapping_mul(x, y);
    case OP_NEG:
        return wrapping_sub(0, x);
    case OP_ABS:
        return x < 0 ? wrapping_sub(0, x) : x;
    case OP_DIV:
        return y == -1 ? wrapping_sub(0, x) : x / y;
    case OP_MOD:
        return y == -1 ? 0 : x % y;
    case OP_MUL_HIGH:
        return (int64_t)((Int128)x * y >> 64);
    case OP_MUL_HIGH_UNSIGNED:
        return (int64_t)((UnsignedWide)(uint64_t)x * (uint64_t)y >> 64);
    case OP_SHIFT_LEFT:
        return (int64_t)((uint64_t)x << (y & 63));
    case OP_SHIFT_RIGHT:
        return x >> (y & 63);
    case OP_SHIFT_RIGHT_UNSIGNED:
        return (int64_t)((uint64_t)x >> (y & 63));
    case OP_AND:
        return x & y;
    case OP_OR:
        return x | y;
    case OP_XOR:
        return x ^ y;
    case OP_NOT:
        return !x;
    case OP_CHR:
        return x & 255;
    default:
        internal_error("%s is no operator on integers", op_table[op].spelling);
    }
}

static double apply_to_reals(Opcode op, double x, double y)
{
    switch (op) {
    case OP_ADD:
        return x + y;
    case OP_SUB:
        return x - y;
    case OP_MUL:
        return x * y;
    case OP_DIVIDE:
        return x / y;
    case OP_NEG:
        return -x;
    case OP_ABS:
        return fabs(x);
    case OP_SQRT:
        return sqrt(x);
    case OP_SIN:
        return sin(x);
    case OP_COS:
        return cos(x);
    case OP_TAN:
        return tan(x);
    case OP_ARCTAN:
        return atan(x);
    case OP_EXP:
        return exp(x);
    case OP_LN:
        return log(x);
    default:
        internal_error("%s is no operator on reals", op_table[op].spelling);
    }
}

Scalar arithmetic_apply(Opcode op, Type type, Scalar x, Scalar y)
{
    switch (op) {
    case OP_COPY:
    case OP_ORD:
        return x;
    case OP_TO_REAL:
        return (Scalar){.real = (double)x.integer};
    case OP_TRUNC:
        return (Scalar){.integer = to_integer(x.real)};
    case OP_ROUND:
        return (Scalar){.integer = to_integer(round(x.real))};
    default:
        if (type == TYPE_REAL)
            return (Scalar){.real = apply_to_reals(op, x.real, y.real)};
        return (Scalar){.integer = apply_to_integers(op, x.integer, y.integer)};
    }
}

bool relation_holds(Relation relation, Type type, Scalar x, Scalar y)
{
    /* With a NaN, all three are false. */
    bool less = type == TYPE_REAL ? x.real < y.real : x.integer < y.integer;
    bool equal = type == TYPE_REAL ? x.real == y.real : x.integer == y.integer;
    bool greater = type == TYPE_REAL ? x.real > y.real : x.integer > y.integer;
    const bool holds[REL_COUNT] = {
        [REL_EQ] = equal,         [REL_NE] = !equal,  [REL_LT] = less,
        [REL_LE] = less || equal, [REL_GT] = greater, [REL_GE] = greater || equal,
    };
    return holds[relation];
}

bool check_holds(Opcode check, Scalar x, Scalar y)
{
    switch (check) {
    case OP_CHECK_BOUNDS:
        return x.integer >= 0 && x.integer < y.integer;
    case OP_CHECK_NIL:
    case OP_CHECK_DIVISOR:
        return x.integer != 0;
    case OP_CHECK_SIZE:
        return x.integer >= 1;
    case OP_CHECK_CHAR:
        return x.integer >= 0 && x.integer <= 255;
    case OP_CHECK_INTEGER:
        return fits_integer(x.real);
    default:
        internal_error("%s is no check", op_table[check].spelling);
    }
}

Value *fold_quad(Program *program, const Quad *quad, Value *const *args)
{
    if (!quad_is_expression(quad) || quad_needs_vectors(quad) || quad->op == OP_SUPPORTS ||
        quad->op == OP_ARRAY || quad->op == OP_FIELD)
        return NULL;
    Scalar x = args[0]->constant, y = args[quad->arg_count > 1]->constant;
    if (quad->op == OP_SELECT)
        return args[2]->constant.integer ? args[0] : args[1];
    if (quad->op == OP_COMPARE)
        return constant_boolean(program, relation_holds(quad->relation, quad->type, x, y));
    if (op_is(quad->op, OP_GUARDED) && y.integer == 0)
        return NULL;
    return constant_of(program, quad_result_type(quad),
                       arithmetic_apply(quad->op, quad->type, x, y));
}
