/* Instructions for arithmetic and conversions. */
#include "codegen/x86/select/selector.h"

#define SIGN_BIT INT64_MIN
#define JUST_BELOW_HALF INT64_C(0x3fdfffffffffffff) /* the bits of the greatest real below 0.5 */

InstrOp in_place_instruction(Opcode op)
{
    switch (op) {
    case OP_ADD:
        return X_ADD;
    case OP_SUB:
    case OP_DISTANCE:
        return X_SUB;
    case OP_AND:
        return X_AND;
    case OP_OR:
        return X_OR;
    case OP_XOR:
        return X_XOR;
    default:
        return X_COUNT;
    }
}

void select_binary(Selector *selector, InstrOp op, Operand result, const Value *x, const Value *y)
{
    const InstrInfo *info = &instr_table[op];
    if ((info->flags & COMMUTES) && is_variable(y) &&
        (!is_variable(x) || absorbable_load(selector, x))) {
        const Value *first = y;
        y = x;
        x = first;
    }
    Operand left = value_operand(selector, x, info->operands[1].role & ~MAY_BE_MEMORY);
    Operand right = value_operand(selector, y, info->operands[2].role);
    put3(&selector->at, op, result, left, right);
}

/* ---- Integers ---- */

static bool is_lea_factor(uint64_t factor)
{
    return factor == 3 || factor == 5 || factor == 9;
}

static bool is_power_of_two(uint64_t number)
{
    return __builtin_popcountll(number) == 1;
}

/* `imul` takes three cycles, so two steps of one cycle each are faster. */
void multiply_by_constant(Selector *selector, Operand result, Operand factor, int64_t constant)
{
    const Cursor *at = &selector->at;
    int shift = constant ? __builtin_ctzll((uint64_t)constant) : 0;
    uint64_t odd = (uint64_t)constant >> shift;
    if (constant == 2) {
        put3(at, X_ADD, result, factor, factor);
    } else if (odd == 1) {
        put3(at, X_SHL, result, factor, immediate(shift));
    } else if (is_lea_factor(odd) && shift == 0) {
        put2(at, X_LEA, result, at_sum(factor.reg, factor.reg, (int)odd - 1, 0));
    } else if (is_lea_factor(odd) && !selector->module->options->prefer_size) {
        Operand part = fresh_register(selector, KIND_INTEGER);
        put2(at, X_LEA, part, at_sum(factor.reg, factor.reg, (int)odd - 1, 0));
        put3(at, X_SHL, result, part, immediate(shift));
    } else if (constant > 0 && shift == 0 &&
               (is_power_of_two(odd - 1) || is_power_of_two(odd + 1)) &&
               !selector->module->options->prefer_size) {
        bool is_below = is_power_of_two(odd + 1);
        Operand part = fresh_register(selector, KIND_INTEGER);
        put3(at, X_SHL, part, factor, immediate(__builtin_ctzll(is_below ? odd + 1 : odd - 1)));
        put3(at, is_below ? X_SUB : X_ADD, result, part, factor);
    } else if (fits_immediate(constant)) {
        put3(at, X_IMUL_BY, result, factor, immediate((int32_t)constant));
    } else {
        put3(at, X_IMUL, result, factor, constant_register(selector, KIND_INTEGER, constant));
    }
}

static void select_product(Selector *selector, Operand result, const Value *x, const Value *y)
{
    if (is_constant(y))
        multiply_by_constant(selector, result, value_register(selector, x), y->constant.integer);
    else if (is_constant(x))
        multiply_by_constant(selector, result, value_register(selector, y), x->constant.integer);
    else
        select_binary(selector, X_IMUL, result, x, y);
}

/* 2, 4 or 8 if `value` is such a multiple of another and has no other use; else 0. */
static int scale_of(const Selector *selector, const Value *value)
{
    const Quad *shift = absorbable(selector, value, OP_SHIFT_LEFT);
    const Quad *product = absorbable(selector, value, OP_MUL);
    if ((!shift && !product) || !has_one_use(value))
        return 0;
    for (int bits = 1; bits <= 3; bits++)
        if (is_integer(arg(value->def, 1), shift ? bits : 1 << bits))
            return 1 << bits;
    return 0;
}

/* base + 4 * index is one `lea`. */
static bool select_scaled_sum(Selector *selector, Operand result, const Value *base,
                              const Value *multiple)
{
    int scale = scale_of(selector, multiple);
    if (!scale)
        return false;
    Operand addend = value_operand(selector, base, MAY_BE_IMMEDIATE);
    int index = value_register(selector, arg(multiple->def, 0)).reg;
    Operand sum = scale == 2 && !addend.reg ? at_sum(index, index, 1, addend.value)
                                            : at_sum(addend.reg, index, scale, addend.value);
    put2(&selector->at, X_LEA, result, sum);
    return true;
}

static void select_shift(Selector *selector, InstrOp op, Operand result, const Quad *quad)
{
    Operand shifted = value_operand(selector, arg(quad, 0), MAY_BE_IMMEDIATE);
    Operand count = in_register(RCX);
    if (is_constant(arg(quad, 1)))
        count = immediate((int32_t)(arg(quad, 1)->constant.integer & 63));
    else
        copy_value(selector, count, arg(quad, 1));
    put3(&selector->at, op, result, shifted, count);
}

/* The instructions that take one operand in rax and leave two results, in rax and rdx. */
static void select_wide(Selector *selector, InstrOp op, Operand result, const Quad *quad)
{
    int in_rax = op != X_DIVIDE && is_constant(arg(quad, 1));
    Operand other = value_operand(selector, arg(quad, 1 - in_rax), MAY_BE_MEMORY);
    copy_value(selector, in_register(RAX), arg(quad, in_rax));
    Instr *instr = put1(&selector->at, op, other);
    instr->reads = REGISTER_BIT(RAX);
    instr->writes = REGISTER_BIT(RAX) | REGISTER_BIT(RDX);
    put2(&selector->at, X_MOV, result, in_register(quad->op == OP_DIV ? RAX : RDX));
}

static void select_absolute(Selector *selector, Operand result, Operand x)
{
    Operand negated = fresh_register(selector, KIND_INTEGER);
    put2(&selector->at, X_NEG, negated, x);
    put3(&selector->at, X_CMOV, result, negated, x)->condition = CC_S;
}

static void select_integer_unary(Selector *selector, const Quad *quad, Operand result)
{
    const Cursor *at = &selector->at;
    Operand x = value_register(selector, arg(quad, 0));
    if (quad->op == OP_NEG)
        put2(at, X_NEG, result, x);
    else if (quad->op == OP_ABS)
        select_absolute(selector, result, x);
    else if (quad->op == OP_NOT)
        put3(at, X_XOR, result, x, immediate(1));
    else if (quad->op == OP_CHR)
        put2(at, X_MOVZX, result, x)->size = 1;
    else
        put2(at, X_CVTSI2SD, result, x);
}

static void select_integer_binary(Selector *selector, const Quad *quad, Operand result)
{
    const Value *x = arg(quad, 0), *y = arg(quad, 1);
    switch (quad->op) {
    case OP_MUL:
        select_product(selector, result, x, y);
        break;
    case OP_DIV:
    case OP_MOD:
        select_wide(selector, X_DIVIDE, result, quad);
        break;
    case OP_MUL_HIGH:
        select_wide(selector, X_IMUL_WIDE, result, quad);
        break;
    case OP_MUL_HIGH_UNSIGNED:
        select_wide(selector, X_MUL_WIDE, result, quad);
        break;
    case OP_SHIFT_LEFT:
        select_shift(selector, X_SHL, result, quad);
        break;
    case OP_SHIFT_RIGHT:
        select_shift(selector, X_SAR, result, quad);
        break;
    case OP_SHIFT_RIGHT_UNSIGNED:
        select_shift(selector, X_SHR, result, quad);
        break;
    default:
        if (quad->op != OP_ADD || (!select_scaled_sum(selector, result, x, y) &&
                                   !select_scaled_sum(selector, result, y, x)))
            select_binary(selector, in_place_instruction(quad->op), result, x, y);
    }
}

/* ---- Reals ---- */

static Operand combine_with_bits(Selector *selector, InstrOp op, Operand result, Operand x,
                                 int64_t bits)
{
    put3(&selector->at, op, result, x, constant_register(selector, KIND_REAL, bits));
    return result;
}

/* Adds almost a half, with the sign of x, and truncates. A whole half would round up the greatest
 * real below 0.5, and odd numbers above 2^52. */
static void select_round(Selector *selector, Operand result, Operand x)
{
    Operand sign =
        combine_with_bits(selector, X_ANDPS, fresh_register(selector, KIND_REAL), x, SIGN_BIT);
    Operand half = combine_with_bits(selector, X_ORPS, fresh_register(selector, KIND_REAL), sign,
                                     JUST_BELOW_HALF);
    Operand sum = fresh_register(selector, KIND_REAL);
    put3(&selector->at, X_ADDSD, sum, half, x);
    put2(&selector->at, X_CVTTSD2SI, result, sum);
}

static void select_real_unary(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0));
    if (quad->op == OP_NEG)
        combine_with_bits(selector, X_XORPS, result, x, SIGN_BIT);
    else if (quad->op == OP_ABS)
        combine_with_bits(selector, X_ANDPS, result, x, ~SIGN_BIT);
    else if (quad->op == OP_ROUND)
        select_round(selector, result, x);
    else
        put2(&selector->at, quad->op == OP_SQRT ? X_SQRTSD : X_CVTTSD2SI, result, x);
}

void select_arithmetic(Selector *selector, const Quad *quad, Operand result)
{
    static const InstrOp on_reals[] = {
        [OP_ADD] = X_ADDSD, [OP_SUB] = X_SUBSD, [OP_MUL] = X_MULSD, [OP_DIVIDE] = X_DIVSD};
    bool is_real = arg(quad, 0)->type == TYPE_REAL;
    if (is_real && quad->arg_count == 1)
        select_real_unary(selector, quad, result);
    else if (is_real)
        select_binary(selector, on_reals[quad->op], result, arg(quad, 0), arg(quad, 1));
    else if (quad->arg_count == 1)
        select_integer_unary(selector, quad, result);
    else
        select_integer_binary(selector, quad, result);
}
