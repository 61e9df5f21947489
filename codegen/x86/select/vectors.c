/* Instructions for vectors, as far as they are the same with AVX2 and with AVX-512, and the test
 * that the processor has them. The copies, loads and stores of vectors are those of any value. */
#include "codegen/x86/select/vectors.h"

#include "ir/cfg.h"

#define EVERY_BYTE UINT64_C(0x0101010101010101)

/* ---- Operands ---- */

Operand fresh_vector(Selector *selector)
{
    return fresh_register(selector, vector_kind(selector));
}

Operand combine(Selector *selector, InstrOp op, Operand x, Operand y)
{
    Operand result = fresh_vector(selector);
    put3(&selector->at, op, result, x, y);
    return result;
}

Operand in_every_lane(Selector *selector, int64_t bits)
{
    return constant_register(selector, vector_kind(selector), bits);
}

static Operand in_lowest_lane(Selector *selector, Operand integer)
{
    Operand lane = fresh_register(selector, KIND_REAL);
    put2(&selector->at, X_MOVQ_TO_SSE, lane, integer);
    return lane;
}

void put_splat(Selector *selector, Operand result, Type type, const Value *value)
{
    if (is_constant(value)) {
        uint64_t bits = (uint64_t)value->constant.integer;
        bits = is_byte_vector(type) ? (bits & UINT8_MAX) * EVERY_BYTE : bits;
        put_copy(&selector->at, vector_kind(selector), result,
                 in_every_lane(selector, (int64_t)bits));
        return;
    }
    Operand lane = value_operand(selector, value, is_byte_vector(type) ? 0 : MAY_BE_MEMORY);
    if (!holds_reals(type) && is_register(lane))
        lane = in_lowest_lane(selector, lane);
    put2(&selector->at, is_byte_vector(type) ? X_VPBROADCASTB : X_VPBROADCASTQ, result, lane);
}

const Quad *lane_behind(const Selector *selector, const Quad *splat)
{
    const Quad *lane = absorbable(selector, arg(splat, 0), OP_LANE);
    return lane && lane->type == splat->type && !is_byte_vector(lane->type) ? lane : NULL;
}

Operand packed_bytes(Selector *selector, const Quad *widening)
{
    const Quad *load = absorbable_load(selector, arg(widening, 0));
    if (load && load->size == lane_count(widening->type))
        return pointed_memory(selector, arg(load, 0));
    return in_lowest_lane(selector, value_register(selector, arg(widening, 0)));
}

Operand shift_count(Selector *selector, const Quad *shift)
{
    if (is_constant(arg(shift, 1)))
        return immediate((int32_t)(arg(shift, 1)->constant.integer & 63));
    Operand count = fresh_register(selector, KIND_INTEGER);
    put3(&selector->at, X_AND, count, value_register(selector, arg(shift, 1)), immediate(63));
    return in_lowest_lane(selector, count);
}

int32_t lane_offset(const Quad *quad)
{
    return (int32_t)arg(quad, quad->arg_count - 1)->constant.integer * lane_size(quad->type);
}

/* The upper 32 bits of each lane of its result are zero. */
static bool makes_lower_halves(const Quad *def)
{
    if (def->op == OP_SPLAT)
        return is_constant(arg(def, 0)) && (uint64_t)arg(def, 0)->constant.integer <= UINT32_MAX;
    if (def->op == OP_SHIFT_RIGHT_UNSIGNED)
        return is_constant(arg(def, 1)) && (arg(def, 1)->constant.integer & 63) >= 32;
    return def->op == OP_WIDEN;
}

bool has_only_lower_halves(const Selector *selector, const Value *value)
{
    if (!selector->source->in_ssa || !value->def)
        return false;
    for (int i = 0; value->def->op == OP_AND && i < 2; i++)
        if (arg(value->def, i)->def && makes_lower_halves(arg(value->def, i)->def))
            return true;
    return makes_lower_halves(value->def);
}

const Value *half_factor(const Selector *selector, const Value *value)
{
    const Quad *mask = absorbable(selector, value, OP_AND);
    return mask && is_splat_of(selector, arg(mask, 1), UINT32_MAX) ? arg(mask, 0) : value;
}

bool is_splat_of(const Selector *selector, const Value *value, int64_t bits)
{
    const Quad *def = selector->source->in_ssa ? defined_by(value, OP_SPLAT) : NULL;
    return def && is_constant(arg(def, 0)) && arg(def, 0)->constant.integer == bits;
}

/* ---- Operators ---- */

void take_from_lowest_word(Selector *selector, const Quad *quad, Operand x, Operand result)
{
    int32_t bits_before = lane_offset(quad) % 8 * 8;
    x = bits_before ? combine(selector, X_VPSRLQ, x, immediate(bits_before)) : x;
    Operand word = is_byte_vector(quad->type) ? fresh_register(selector, KIND_INTEGER) : result;
    put2(&selector->at, X_MOVQ_FROM_SSE, word, x);
    if (is_byte_vector(quad->type))
        put2(&selector->at, X_MOVZX, result, word)->size = 1;
}

bool select_extreme(Selector *selector, const Quad *quad, Operand result, InstrOp least,
                    InstrOp greatest)
{
    const Quad *compare = absorbable(selector, arg(quad, 2), OP_COMPARE);
    Relation extreme = compare ? extreme_relation(compare->relation, arg(compare, 0),
                                                  arg(compare, 1), arg(quad, 0), arg(quad, 1))
                               : REL_COUNT;
    if (extreme != REL_COUNT)
        select_binary(selector, extreme == REL_LT ? least : greatest, result, arg(quad, 0),
                      arg(quad, 1));
    return extreme != REL_COUNT;
}

/* `bsr` would give it directly, but is slow on AMD's processors and undefined for zero. */
static void find_highest_bit(Selector *selector, Operand x, Operand result)
{
    Operand top = constant_register(selector, KIND_INTEGER, 63);
    Operand zeros = fresh_register(selector, KIND_INTEGER);
    put2(&selector->at, X_LZCNT, zeros, x);
    put3(&selector->at, X_SUB, result, top, zeros);
}

static void select_unary(Selector *selector, const Quad *quad, Operand result)
{
    const Cursor *at = &selector->at;
    Operand x = value_register(selector, arg(quad, 0));
    if (quad->op == OP_NEG && holds_reals(quad->type))
        put3(at, X_VPXOR, result, x, in_every_lane(selector, INT64_MIN));
    else if (quad->op == OP_NEG)
        put3(at, X_VPSUBQ, result, in_every_lane(selector, 0), x);
    else if (quad->op == OP_ABS) /* of reals */
        put3(at, X_VPAND, result, x, in_every_lane(selector, INT64_MAX));
    else if (quad->op == OP_SQRT)
        put2(at, X_VSQRTPD, result, x);
    else if (quad->op == OP_BIT_CAST)
        put_copy(at, vector_kind(selector), result, x);
    else if (quad->op == OP_HIGHEST_BIT)
        find_highest_bit(selector, x, result);
    else
        put2(at, quad->op == OP_LOWEST_BIT ? X_TZCNT : X_POPCNT, result, x);
}

void select_common(Selector *selector, const Quad *quad, Operand result)
{
    static const struct {
        InstrOp integers, reals, bytes;
    } instructions[] = {
        [OP_ADD] = {X_VPADDQ, X_VADDPD, X_VPADDB},
        [OP_SUB] = {X_VPSUBQ, X_VSUBPD, X_VPSUBB},
        [OP_MUL] = {.reals = X_VMULPD},
        [OP_DIVIDE] = {.reals = X_VDIVPD},
        [OP_AND] = {X_VPAND, .bytes = X_VPAND},
        [OP_OR] = {X_VPOR, .bytes = X_VPOR},
        [OP_XOR] = {X_VPXOR, .bytes = X_VPXOR},
    };
    Opcode op = quad->op;
    if (op == OP_SPLAT) {
        put_splat(selector, result, quad->type, arg(quad, 0));
    } else if (quad->arg_count == 1) {
        select_unary(selector, quad, result);
    } else if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT_UNSIGNED) {
        Operand x = value_register(selector, arg(quad, 0));
        put3(&selector->at, op == OP_SHIFT_LEFT ? X_VPSLLQ : X_VPSRLQ, result, x,
             shift_count(selector, quad));
    } else {
        InstrOp instruction = holds_reals(quad->type)      ? instructions[op].reals
                              : is_byte_vector(quad->type) ? instructions[op].bytes
                                                           : instructions[op].integers;
        select_binary(selector, instruction, result, arg(quad, 0), arg(quad, 1));
    }
}

void select_vector_operator(Selector *selector, const Quad *quad, Operand result)
{
    int64_t size = op_is(quad->op, OP_TRANSFERS) ? quad->size : type_size(quad->type);
    selector->at.is_zmm = size == LONG_VECTOR;
    (selector->at.is_zmm ? select_avx512 : select_avx2)(selector, quad, result);
    selector->at.is_zmm = false;
}

/* ---- Asking whether the processor has vectors ----
 * The runtime has found that out at the start, and under -march the answer is known already. */

static bool is_promised(const Selector *selector, const Quad *supports)
{
    return arg(supports, 0)->constant.integer <= longest_vector(selector->module->options->march);
}

/* The answer is yes on CC_AE. */
static void ask_runtime(Selector *selector, const Quad *supports)
{
    put2(&selector->at, X_CMP, at_symbol(selector->module->vector_size),
         immediate((int32_t)arg(supports, 0)->constant.integer))
        ->size = 1;
}

void select_supports(Selector *selector, const Quad *quad, Operand result)
{
    if (selector->module->options->march == MARCH_DISPATCH) {
        ask_runtime(selector, quad);
        put1(&selector->at, X_SET, result)->condition = CC_AE;
    } else {
        put2(&selector->at, X_MOV, result, immediate(is_promised(selector, quad)));
    }
}

void select_branch_on_support(Selector *selector, const Quad *branch)
{
    const Quad *supports = arg(branch, 0)->def;
    int edge = edge_with_vectors(branch);
    if (selector->module->options->march == MARCH_DISPATCH) {
        ask_runtime(selector, supports);
        put0(&selector->at, X_BRANCH)->condition = edge == 0 ? CC_AE : CC_B;
    } else {
        put1(&selector->at, X_DECIDED, immediate(is_promised(selector, supports) ? edge : !edge));
    }
}
