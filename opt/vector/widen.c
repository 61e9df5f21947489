/* The vector forms of the operators. */
#include "opt/vector/widen.h"

/* ---- Which there are ---- */

/* k if the value is the constant 2^k, else -1. */
static int exponent_of(Value *value)
{
    value = copied_value(value);
    bool is_positive =
        is_constant(value) && value->type == TYPE_INTEGER && value->constant.integer > 0;
    return is_positive ? exact_log2((uint64_t)value->constant.integer) : -1;
}

static Type vector_in(Type lanes, Type scalar)
{
    return scalar == TYPE_REAL ? vector_of(scalar, type_size(lanes)) : lanes;
}

static bool is_shift(Opcode op)
{
    return op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT || op == OP_SHIFT_RIGHT_UNSIGNED;
}

bool divides_by_variable(const Quad *quad)
{
    return (quad->op == OP_DIV || quad->op == OP_MOD) && !is_constant(copied_value(arg(quad, 1)));
}

bool is_small_division(const Quad *quad)
{
    if (quad->op != OP_DIV && quad->op != OP_MOD)
        return false;
    if (divides_by_variable(quad))
        return true;
    Value *divisor = copied_value(arg(quad, 1));
    return divisor->constant.integer > 0 && divisor->constant.integer >> PRODUCT_BITS == 0 &&
           exponent_of(divisor) < 0;
}

const char *obstacle_to_widening(const Quad *quad, Type lanes)
{
    Opcode op = quad->op;
    if (op == OP_NOT || op == OP_ORD || op == OP_CHR)
        return NULL;
    if (op == OP_DIV || op == OP_MOD)
        return is_integer_vector(lanes) && exponent_of(arg(quad, 1)) >= 0
                   ? NULL
                   : "vectors cannot divide integers by such a divisor";
    Type vector = vector_in(lanes, quad->type);
    if (quad->type == TYPE_POINTER || !(op_table[op].types >> vector & 1) ||
        (is_shift(op) && !is_constant(arg(quad, 1))))
        return "it uses an operator or a function that vectors do not have";
    return NULL;
}

Condition vectors_are_supported(Builder *builder, Type lanes)
{
    Program *program = builder_program(builder);
    Value *answer = emit_unary(builder, OP_SUPPORTS, constant_integer(program, type_size(lanes)));
    return (Condition){REL_NE, answer, constant_boolean(program, false)};
}

/* ---- Between scalars and vectors ---- */

static Value *number(const Widener *widener, int64_t integer)
{
    return constant_integer(builder_program(widener->body), integer);
}

static Value *as_number(Builder *builder, Value *scalar)
{
    if (type_size(scalar->type) > 1)
        return scalar;
    return is_constant(scalar)
               ? constant_integer(builder_program(builder), scalar->constant.integer)
               : emit_unary(builder, OP_ORD, scalar);
}

Value *broadcast(Widener *widener, Builder *builder, Value *scalar)
{
    return emit_splat(builder, vector_in(widener->lanes, scalar->type), as_number(builder, scalar));
}

Value *broadcast_integer(Widener *widener, int64_t integer)
{
    return widen(widener, number(widener, integer));
}

Value *emit_lane_numbers(Builder *builder, Type lanes, int first)
{
    uint64_t bytes = UINT64_C(0x0706050403020100) + UINT64_C(0x0101010101010101) * (uint64_t)first;
    return emit_typed(builder, OP_WIDEN, lanes,
                      constant_integer(builder_program(builder), (int64_t)bytes), NULL, NULL);
}

Value *from_lane(Builder *builder, Value *scalar, Type type)
{
    if (type == TYPE_BOOLEAN)
        return emit_compare(builder, REL_NE, scalar, constant_integer(builder_program(builder), 0));
    return type == TYPE_CHAR ? emit_unary(builder, OP_CHR, scalar) : scalar;
}

Value *emit_lane(Builder *builder, Value *vector, int lane, Type type)
{
    Value *index = constant_integer(builder_program(builder), lane);
    return from_lane(builder, emit_binary(builder, OP_LANE, vector, index), type);
}

Value *with_lane(Widener *widener, Builder *builder, Value *vector, int lane, Value *scalar)
{
    if (!vector)
        return broadcast(widener, builder, scalar);
    return emit_typed(builder, OP_SET_LANE, vector->type, vector, as_number(builder, scalar),
                      number(widener, lane));
}

/* Bytes in wider lanes travel as one integer. */
static Value *transfer(Widener *widener, Opcode op, Type type, Value *address, Value *value)
{
    Builder *body = widener->body;
    Quad *quad = quad_new(body->block->function, op, type, value ? 2 : 1, body->pos);
    quad->size = (int64_t)lane_count(widener->lanes) * type_size(type);
    quad_set_arg(quad, 0, address);
    if (value)
        quad_set_arg(quad, 1, value);
    return emit(body, quad)->result;
}

Value *load_lanes(Widener *widener, Type type, Value *address)
{
    Value *loaded = transfer(widener, OP_LOAD, type, address, NULL);
    if (is_vector(loaded->type))
        return loaded;
    return emit_typed(widener->body, OP_WIDEN, widener->lanes, loaded, NULL, NULL);
}

void store_lanes(Widener *widener, Type type, Value *address, Value *vector)
{
    if (type_size(type) < lane_size(vector->type))
        vector = emit_unary(widener->body, OP_NARROW, vector);
    transfer(widener, OP_STORE, type, address, vector);
}

/* ---- Masks ---- */

/* Two variables that one `if` sets ask for the same mask. They must get the same value, so that
 * mask_and can see that `x or x` is x. The body only grows at its end. */
static Value *combine_masks(Widener *widener, Opcode op, Value *x, Value *y)
{
    for (const Use *use = x->uses; use; use = use->next) {
        const Quad *quad = use->quad;
        if (quad->op == op && quad->block == widener->body->block && arg(quad, 0) == x &&
            arg(quad, 1) == y)
            return quad->result;
    }
    return emit_binary(widener->body, op, x, y);
}

Value *mask_vector(Widener *widener, Mask mask)
{
    if (!mask.bits)
        return broadcast_integer(widener, mask.is_negated ? 0 : -1);
    if (!mask.is_negated)
        return mask.bits;
    return combine_masks(widener, OP_XOR, mask.bits, broadcast_integer(widener, -1));
}

Value *mask_bits(Widener *widener, Mask mask)
{
    Value *vector = mask.bits ? mask.bits : broadcast_integer(widener, -1);
    Value *bits = emit_unary(widener->body, OP_MASK_BITS, vector);
    if (!mask.is_negated)
        return bits;
    return emit_binary(widener->body, OP_XOR, bits, number(widener, all_lane_bits(widener->lanes)));
}

Mask mask_and(Widener *widener, Mask x, Mask y)
{
    if (!x.bits)
        return x.is_negated ? x : y;
    if (!y.bits)
        return y.is_negated ? y : x;
    if (x.bits == y.bits)
        return x.is_negated == y.is_negated ? x : NO_LANES;
    if (x.is_negated && y.is_negated)
        return (Mask){combine_masks(widener, OP_OR, x.bits, y.bits), true};
    Value *left = mask_vector(widener, x), *right = mask_vector(widener, y);
    return (Mask){combine_masks(widener, OP_AND, left, right), false};
}

Mask mask_or(Widener *widener, Mask x, Mask y)
{
    return mask_not(mask_and(widener, mask_not(x), mask_not(y)));
}

/* AVX2 compares integers only for =, < and >. */
Mask mask_of_vectors(Widener *widener, Relation relation, Value *x, Value *y)
{
    bool is_indirect = relation == REL_NE ||
                       (is_integer_vector(x->type) && (relation == REL_LE || relation == REL_GE));
    return (Mask){
        emit_compare(widener->body, is_indirect ? relation_negated(relation) : relation, x, y),
        is_indirect};
}

Mask mask_where(Widener *widener, Relation relation, Value *x, Value *y)
{
    if (x->type == TYPE_BOOLEAN && is_constant(y) && (relation == REL_EQ || relation == REL_NE)) {
        Mask mask = mask_of(widener, x);
        return (relation == REL_EQ) == y->constant.integer ? mask : mask_not(mask);
    }
    Value *left = widen(widener, x);
    return mask_of_vectors(widener, relation, left, widen(widener, y));
}

static Mask compute_mask(Widener *widener, Value *condition)
{
    const Quad *def = widener->is_supplied(widener, condition) ? NULL : condition->def;
    if (def && def->op == OP_COMPARE)
        return mask_where(widener, def->relation, arg(def, 0), arg(def, 1));
    if (def && def->op == OP_NOT)
        return mask_not(mask_of(widener, arg(def, 0)));
    if (def && (def->op == OP_AND || def->op == OP_OR)) {
        Mask x = mask_of(widener, arg(def, 0)), y = mask_of(widener, arg(def, 1));
        return (def->op == OP_AND ? mask_and : mask_or)(widener, x, y);
    }
    Value *numbers = widen(widener, condition);
    return mask_of_vectors(widener, REL_NE, numbers, broadcast_integer(widener, 0));
}

Mask mask_of(Widener *widener, Value *condition)
{
    condition = copied_value(condition);
    Mask *mask = map_get(&widener->masks, pointer_key(condition));
    if (!mask) {
        mask = NEW(widener->arena, Mask);
        *mask = compute_mask(widener, condition);
        map_put(widener->arena, &widener->masks, pointer_key(condition), mask);
    }
    return *mask;
}

static bool is_all_zero(const Value *vector)
{
    return defined_by(vector, OP_SPLAT) && is_integer(arg(vector->def, 0), 0);
}

Value *blend(Widener *widener, Mask mask, Value *x, Value *y)
{
    if (mask.is_negated)
        return blend(widener, mask_not(mask), y, x);
    if (!mask.bits || x == y)
        return x;
    if (is_all_zero(y))
        return emit_binary(widener->body, OP_AND, x, mask.bits);
    return emit_select(widener->body, x, y, mask.bits);
}

/* ---- Operators ---- */

/* A negative dividend is first raised by 2^k - 1, so that the quotient is rounded towards zero. */
static Value *divide_by_power(Widener *widener, Opcode op, Value *x, int64_t divisor)
{
    Builder *body = widener->body;
    Value *is_negative = emit_compare(body, REL_LT, x, broadcast_integer(widener, 0));
    Value *raise = emit_binary(body, OP_AND, is_negative, broadcast_integer(widener, divisor - 1));
    Value *raised = emit_binary(body, OP_ADD, x, raise);
    if (op == OP_DIV)
        return emit_binary(body, OP_SHIFT_RIGHT, raised,
                           number(widener, __builtin_ctzll((uint64_t)divisor)));
    Value *multiple = emit_binary(body, OP_AND, raised, broadcast_integer(widener, -divisor));
    return emit_binary(body, OP_SUB, x, multiple);
}

/* With 2^(b-1) < d < 2^b, x div d is x * m div 2^(31+b), where m is 2^(31+b) / d rounded up. */
static Value *divide_small(Widener *widener, Opcode op, Value *x, int64_t divisor)
{
    Builder *body = widener->body;
    int shift = PRODUCT_BITS + 64 - __builtin_clzll((uint64_t)divisor);
    Value *multiplier = broadcast_integer(widener, (INT64_C(1) << shift) / divisor + 1);
    Value *small = emit_binary(body, OP_AND, x, broadcast_integer(widener, UINT32_MAX));
    Value *quotient =
        emit_binary(body, OP_SHIFT_RIGHT_UNSIGNED, emit_binary(body, OP_MUL, small, multiplier),
                    number(widener, shift));
    if (op == OP_DIV)
        return quotient;
    Value *multiple = emit_binary(body, OP_MUL, quotient, broadcast_integer(widener, divisor));
    return emit_binary(body, OP_SUB, x, multiple);
}

Value *take_once(Widener *widener, Value *x, int64_t amount)
{
    Mask reaches = mask_of_vectors(widener, REL_GT, x, broadcast_integer(widener, amount - 1));
    Value *taken =
        emit_binary(widener->body, OP_AND, broadcast_integer(widener, amount), reaches.bits);
    return emit_binary(widener->body, OP_SUB, x, taken);
}

/* Barrett's method, for 2^s < d < 2^(s+1) and x below 2^(s+32). Both x div 2^s and m = 2^(s+32) div
 * d are below 2^32, and less than 1 short of the true quotients. So their product, divided by 2^32,
 * is less than 2 short of x / d. Rounded down, it is at most 2 short of x div d. */
static Value *divide_large(Widener *widener, Opcode op, Value *x, int64_t divisor)
{
    Builder *body = widener->body;
    int s = 63 - __builtin_clzll((uint64_t)divisor);
    Value *upper = emit_binary(body, OP_SHIFT_RIGHT_UNSIGNED, x, number(widener, s));
    upper = emit_binary(body, OP_AND, upper, broadcast_integer(widener, UINT32_MAX));
    Value *m = broadcast_integer(widener, (INT64_C(1) << (s + 32)) / divisor);
    Value *quotient = emit_binary(body, OP_SHIFT_RIGHT_UNSIGNED,
                                  emit_binary(body, OP_MUL, upper, m), number(widener, 32));
    Value *rest = emit_binary(
        body, OP_SUB, x, emit_binary(body, OP_MUL, quotient, broadcast_integer(widener, divisor)));
    if (op == OP_MOD)
        return take_once(widener, take_once(widener, rest, divisor), divisor);
    for (int times = 1; times <= 2; times++) { /* a true lane of a mask is -1 */
        Value *bound = broadcast_integer(widener, times * divisor - 1);
        quotient = emit_binary(body, OP_SUB, quotient, emit_compare(body, REL_GT, rest, bound));
    }
    return quotient;
}

static bool is_compound(const Value *value)
{
    return defined_by(value, OP_ADD) || defined_by(value, OP_SUB) || defined_by(value, OP_MUL);
}

/* The bits that a dividend may have. It is a guess which method will do: beside a large divisor
 * only the sum of two plain numbers is likely to be small. */
static int dividend_bits(const Quad *division)
{
    if (divides_by_variable(division))
        return QUOTIENT_BITS;
    uint64_t divisor = (uint64_t)operand(division, 1)->constant.integer;
    const Quad *sum = defined_by(operand(division, 0), OP_ADD);
    bool is_plain_sum = sum && !is_compound(operand(sum, 0)) && !is_compound(operand(sum, 1));
    if (divisor <= UINT16_MAX || (is_plain_sum && divisor >> (PRODUCT_BITS - 1) == 0))
        return PRODUCT_BITS;
    return 63 - __builtin_clzll(divisor) + 32;
}

/* A difference of two variables may well be negative, so its magnitude is divided. */
static bool divides_magnitude(const Quad *division)
{
    const Quad *difference = defined_by(operand(division, 0), OP_SUB);
    return difference && !is_constant(operand(difference, 1));
}

static Value *dividend_lanes(Widener *widener, const Quad *division)
{
    Value *x = widen(widener, arg(division, 0));
    return divides_magnitude(division) ? emit_unary(widener->body, OP_ABS, x) : x;
}

/* `magnitude`, negated in the lanes in which `signed_lanes` is below `zero`. */
static Value *with_sign_of(Widener *widener, Value *magnitude, Value *signed_lanes, Value *zero)
{
    Mask is_negative = mask_of_vectors(widener, REL_LT, signed_lanes, widen(widener, zero));
    return blend(widener, is_negative, emit_unary(widener->body, OP_NEG, magnitude), magnitude);
}

/* The reals from 2^52 to 2^53 are exactly the integers there, and their lower 52 bits count them.
 * So an `or` turns a small integer n into the real 2^52 + n, and a sum in that range is rounded to
 * an integer that can be read from its bits. */
#define TWO_TO_52 0x1p52
#define BITS_OF_TWO_TO_52 INT64_C(0x4330000000000000)
#define HALF_WAY_UP (INT64_C(1) << 51)

static Value *raised_to_real(Widener *widener, Value *small)
{
    Value *bits =
        emit_binary(widener->body, OP_OR, small, broadcast_integer(widener, BITS_OF_TWO_TO_52));
    return emit_unary(widener->body, OP_BIT_CAST, bits);
}

static Value *lowered_to_integer(Widener *widener, Value *real, int64_t more)
{
    Value *bias = broadcast_integer(widener, BITS_OF_TWO_TO_52 + more);
    return emit_binary(widener->body, OP_SUB, emit_unary(widener->body, OP_BIT_CAST, real), bias);
}

static Value *real_plus(Widener *widener, Value *x, double amount)
{
    return emit_binary(widener->body, OP_ADD, x,
                       widen(widener, constant_real(builder_program(widener->body), amount)));
}

/* x div y is the integer nearest to (x + 1/2) / y - 1/2.
 *
 * With x = q * y + r and 0 <= r < y, that number is q + (r + 1/2) / y - 1/2, so it is at most
 * 1/2 - 1/(2y) away from q. The operands are exact as reals. The quotient is below 2^50 / y, so
 * rounding it moves it by less than 1/(8y). Subtracting 1/2 is exact from 1/4 up, and below that is
 * out by at most 2^-55, which is less again. So the nearest integer is still q. And q * y <= x, so
 * the remainder is computed exactly. */
static Value *divide_as_reals(Widener *widener, Opcode op, Value *x, Value *y)
{
    Builder *body = widener->body;
    Value *raised = raised_to_real(widener, x);
    Value *dividend = real_plus(widener, raised, 0.5 - TWO_TO_52);
    Value *divisor = real_plus(widener, raised_to_real(widener, y), -TWO_TO_52);
    Value *near = real_plus(widener, emit_binary(body, OP_DIVIDE, dividend, divisor), -0.5);
    /* It may be negative, so 2^52 alone would not lift it into the range of whole numbers. */
    Value *rounded = real_plus(widener, near, TWO_TO_52 + HALF_WAY_UP);
    if (op == OP_DIV)
        return lowered_to_integer(widener, rounded, HALF_WAY_UP);
    Value *quotient = real_plus(widener, rounded, -(TWO_TO_52 + HALF_WAY_UP));
    Value *multiple = emit_binary(body, OP_MUL, quotient, divisor);
    return lowered_to_integer(widener, emit_binary(body, OP_SUB, raised, multiple), 0);
}

static Value *divide(Widener *widener, const Quad *division)
{
    Value *x = dividend_lanes(widener, division), *y = operand(division, 1), *result;
    if (divides_by_variable(division))
        result = divide_as_reals(widener, division->op, x, widen(widener, y));
    else
        result = (dividend_bits(division) == PRODUCT_BITS ? divide_small : divide_large)(
            widener, division->op, x, y->constant.integer);
    if (!divides_magnitude(division))
        return result;
    return with_sign_of(widener, result, widen(widener, arg(division, 0)), number(widener, 0));
}

Mask lanes_over(Widener *widener, Value *x, int bits)
{
    Value *upper = emit_binary(widener->body, OP_SHIFT_RIGHT_UNSIGNED, x, number(widener, bits));
    return mask_of_vectors(widener, REL_GT, upper, broadcast_integer(widener, 0));
}

Mask lanes_too_large(Widener *widener, const Quad *division)
{
    Builder *body = widener->body;
    Value *bits = dividend_lanes(widener, division);
    if (divides_by_variable(division)) {
        Value *one = broadcast_integer(widener, 1);
        Value *less = emit_binary(body, OP_SUB, widen(widener, arg(division, 1)), one);
        bits = emit_binary(body, OP_OR, bits, less);
    }
    return lanes_over(widener, bits, dividend_bits(division));
}

/* Adding 2^52 rounds a magnitude to the nearest integer, or the even one of two. `trunc` is one
 * less if that went up, and `round` one more if it went down by a half. */
static Value *convert_to_integers(Widener *widener, Opcode op, Value *x)
{
    Builder *body = widener->body;
    Program *program = builder_program(body);
    Value *size = emit_unary(body, OP_ABS, x), *raised = real_plus(widener, size, TWO_TO_52);
    Value *nearest = real_plus(widener, raised, -TWO_TO_52);
    Value *is_off = op == OP_TRUNC
                        ? emit_compare(body, REL_GT, nearest, size)
                        : emit_compare(body, REL_EQ, real_plus(widener, nearest, 0.5), size);
    Value *whole = emit_binary(body, op == OP_TRUNC ? OP_ADD : OP_SUB,
                               lowered_to_integer(widener, raised, 0), is_off);
    return with_sign_of(widener, whole, x, constant_real(program, 0));
}

Mask lanes_beyond_conversion(Widener *widener, Value *real)
{
    Value *size = emit_unary(widener->body, OP_ABS, widen(widener, real));
    Value *limit = widen(widener, constant_real(builder_program(widener->body), HALF_WAY_UP));
    return mask_not(mask_of_vectors(widener, REL_LT, size, limit));
}

static Value *widen_arithmetic(Widener *widener, const Quad *quad, Value *x)
{
    Builder *body = widener->body;
    if (quad->op == OP_TRUNC || quad->op == OP_ROUND)
        return convert_to_integers(widener, quad->op, x);
    if (quad->arg_count == 1)
        return emit_unary(body, quad->op, x);
    if (is_small_division(quad))
        return divide(widener, quad);
    if (quad->op == OP_DIV || quad->op == OP_MOD)
        return divide_by_power(widener, quad->op, x, operand(quad, 1)->constant.integer);
    int exponent = exponent_of(arg(quad, 1));
    if (quad->op == OP_MUL && exponent >= 0)
        return emit_binary(body, OP_SHIFT_LEFT, x, number(widener, exponent));
    Value *y = copied_value(arg(quad, 1));
    if (quad->op == OP_MUL && (is_integer(y, 3) || is_integer(y, 5) || is_integer(y, 9))) {
        Value *shift = number(widener, exact_log2((uint64_t)y->constant.integer - 1));
        return emit_binary(body, OP_ADD, emit_binary(body, OP_SHIFT_LEFT, x, shift), x);
    }
    return emit_binary(body, quad->op, x,
                       is_shift(quad->op) ? arg(quad, 1) : widen(widener, arg(quad, 1)));
}

static Value *widen_operator(Widener *widener, const Quad *quad)
{
    if (quad->op == OP_COMPARE) {
        Value *truths = mask_vector(widener, mask_of(widener, quad->result));
        return emit_binary(widener->body, OP_AND, truths, broadcast_integer(widener, 1));
    }
    Value *x = widen(widener, arg(quad, 0));
    switch (quad->op) {
    case OP_ORD:
        return x;
    case OP_CHR:
        if (is_byte_vector(widener->lanes))
            return x;
        return emit_binary(widener->body, OP_AND, x, broadcast_integer(widener, UINT8_MAX));
    case OP_NOT:
        return emit_binary(widener->body, OP_XOR, x, broadcast_integer(widener, 1));
    case OP_SELECT: {
        Value *y = widen(widener, arg(quad, 1));
        return blend(widener, mask_of(widener, arg(quad, 2)), x, y);
    }
    default:
        return widen_arithmetic(widener, quad, x);
    }
}

Value *widen(Widener *widener, Value *value)
{
    value = copied_value(value);
    Value *vector = map_get(&widener->vectors, pointer_key(value));
    if (vector)
        return vector;
    vector = widener->is_supplied(widener, value) ? widener->supply(widener, value)
                                                  : widen_operator(widener, value->def);
    map_put(widener->arena, &widener->vectors, pointer_key(value), vector);
    return vector;
}
