/* Instructions for vectors, with AVX2. Their copies, loads and stores are those of any value.
 *
 * AVX2 has no product, arithmetic shift or conversion to real for lanes of 64 bits, and compares
 * only for "equal" and "greater", so those take several instructions. */
#include "codegen/x86/select/selector.h"

#include "ir/arithmetic.h"

#define EVERY_BYTE UINT64_C(0x0101010101010101)
#define GATHER_LOW_BYTES ((int64_t)UINT64_C(0x8080808080800800)) /* for vpshufb: 0, 8, zeros */

/* The bits of reals whose lowest bits count in ones, and in units of 2^32. */
#define TWO_TO_THE_52 INT64_C(0x4330000000000000)
#define TWO_TO_THE_84 INT64_C(0x4530000000000000)

enum {
    REVERSED_LANES = 0x1b, /* for vpermq */
    MIDDLE_HALVES = 0x21,  /* for vperm2i128 */
    UPPER_HALVES = 0xaa,   /* for vpblendd */
};

static Operand fresh_vector(Selector *selector)
{
    return fresh_register(selector, KIND_WIDE);
}

static Operand combine(Selector *selector, InstrOp op, Operand x, Operand y)
{
    Operand result = fresh_vector(selector);
    put3(&selector->at, op, result, x, y);
    return result;
}

static Operand in_every_lane(Selector *selector, int64_t bits)
{
    return constant_register(selector, KIND_WIDE, bits);
}

static Operand in_lowest_lane(Selector *selector, Operand integer)
{
    Operand lane = fresh_register(selector, KIND_REAL);
    put2(&selector->at, X_MOVQ_TO_SSE, lane, integer);
    return lane;
}

/* All ones in the negative lanes. */
static Operand signs_of(Selector *selector, Operand x)
{
    return combine(selector, X_VPCMPGTQ, in_every_lane(selector, 0), x);
}

/* ---- Lanes ---- */

static void splat(Selector *selector, Operand result, Type type, const Value *value)
{
    if (is_constant(value)) {
        uint64_t bits = (uint64_t)value->constant.integer;
        bits = type == TYPE_BYTES ? (bits & UINT8_MAX) * EVERY_BYTE : bits;
        put_copy(&selector->at, KIND_WIDE, result, in_every_lane(selector, (int64_t)bits));
        return;
    }
    Operand lane = value_operand(selector, value, type == TYPE_BYTES ? 0 : MAY_BE_MEMORY);
    if (type != TYPE_REALS && is_register(lane))
        lane = in_lowest_lane(selector, lane);
    put2(&selector->at, type == TYPE_BYTES ? X_VPBROADCASTB : X_VPBROADCASTQ, result, lane);
}

static void select_lane(Selector *selector, const Quad *quad, Operand result)
{
    const Cursor *at = &selector->at;
    Operand x = value_register(selector, arg(quad, 0));
    int32_t offset = (int32_t)arg(quad, 1)->constant.integer * lane_size(quad->type);
    if (quad->type == TYPE_REALS) {
        if (offset < VECTOR_SIZE) /* crossing between the halves is slower */
            put3(at, X_VPALIGNR, result, x, x)->operands[3] = immediate(offset);
        else
            put3(at, X_VPERMQ, result, x, immediate(offset / 8));
        return;
    }
    x = offset >= 8 ? combine(selector, X_VPERMQ, x, immediate(offset / 8)) : x;
    x = offset % 8 ? combine(selector, X_VPSRLQ, x, immediate(offset % 8 * 8)) : x;
    Operand word = quad->type == TYPE_BYTES ? fresh_register(selector, KIND_INTEGER) : result;
    put2(at, X_MOVQ_FROM_SSE, word, x);
    if (quad->type == TYPE_BYTES)
        put2(at, X_MOVZX, result, word)->size = 1;
}

/* `vpalignr` slides each half by itself, so it needs the two halves in the middle as a vector. */
static void select_slide(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0)), y = value_register(selector, arg(quad, 1));
    int32_t offset = (int32_t)arg(quad, 2)->constant.integer * lane_size(quad->type);
    Operand middle = offset == VECTOR_SIZE ? result : fresh_vector(selector);
    put3(&selector->at, X_VPERM2I128, middle, x, y)->operands[3] = immediate(MIDDLE_HALVES);
    if (offset < VECTOR_SIZE)
        put3(&selector->at, X_VPALIGNR, result, middle, x)->operands[3] = immediate(offset);
    else if (offset > VECTOR_SIZE)
        put3(&selector->at, X_VPALIGNR, result, y, middle)->operands[3] =
            immediate(offset - VECTOR_SIZE);
}

static void select_set_lane(Selector *selector, const Quad *quad, Operand result)
{
    Operand everywhere = fresh_vector(selector);
    splat(selector, everywhere, quad->type, arg(quad, 1));
    Operand x = value_register(selector, arg(quad, 0));
    put3(&selector->at, X_VPBLENDD, result, x, everywhere)->operands[3] =
        immediate(3 << 2 * arg(quad, 2)->constant.integer);
}

static void select_widen(Selector *selector, const Value *bytes, Operand result)
{
    const Quad *load = absorbable_load(selector, bytes);
    Operand source = load && load->size == 4
                         ? pointed_memory(selector, arg(load, 0))
                         : in_lowest_lane(selector, value_register(selector, bytes));
    put2(&selector->at, X_VPMOVZXBQ, result, source);
}

/* Each half of the vector gathers its two bytes; then the halves meet. */
static void select_narrow(Selector *selector, Operand x, Operand result)
{
    Operand pairs = combine(selector, X_VPSHUFB, x, in_every_lane(selector, GATHER_LOW_BYTES));
    Operand upper = combine(selector, X_VPERMQ, pairs, immediate(2));
    put2(&selector->at, X_MOVQ_FROM_SSE, result, combine(selector, X_VPUNPCKLWD, pairs, upper));
}

/* ---- Masks ---- */

typedef struct {
    Operand lanes;
    bool is_inverted;
} Mask;

static Mask compare_lanes(Selector *selector, const Quad *compare)
{
    static const InstrOp on_reals[REL_COUNT] = {[REL_EQ] = X_VCMPEQPD,
                                                [REL_NE] = X_VCMPNEQPD,
                                                [REL_LT] = X_VCMPLTPD,
                                                [REL_LE] = X_VCMPLEPD};
    bool swaps = compare->relation == REL_GT || compare->relation == REL_GE;
    Relation relation = swaps ? relation_swapped(compare->relation) : compare->relation;
    const Value *x = arg(compare, swaps), *y = arg(compare, !swaps);
    Mask mask = {fresh_vector(selector), false};
    if (compare->type == TYPE_REALS) {
        select_binary(selector, on_reals[relation], mask.lanes, x, y);
    } else if (relation == REL_EQ || relation == REL_NE) {
        select_binary(selector, compare->type == TYPE_BYTES ? X_VPCMPEQB : X_VPCMPEQQ, mask.lanes,
                      x, y);
        mask.is_inverted = relation == REL_NE;
    } else if (compare->type == TYPE_INTEGERS) {
        mask.is_inverted = relation == REL_LE;
        select_binary(selector, X_VPCMPGTQ, mask.lanes, mask.is_inverted ? x : y,
                      mask.is_inverted ? y : x);
    } else { /* a byte is at most another if it is the lesser of the two */
        mask.is_inverted = relation == REL_LT;
        Operand first = value_register(selector, mask.is_inverted ? y : x);
        Operand second = value_operand(selector, mask.is_inverted ? x : y, MAY_BE_MEMORY);
        put3(&selector->at, X_VPCMPEQB, mask.lanes, first,
             combine(selector, X_VPMINUB, first, second));
    }
    return mask;
}

/* The only use of a comparison may take its opposite, if that is cheaper. */
static Mask mask_of(Selector *selector, const Value *value)
{
    const Quad *compare = absorbable(selector, value, OP_COMPARE);
    if (compare && has_one_use(value))
        return compare_lanes(selector, compare);
    return (Mask){value_register(selector, value), false};
}

static Operand true_lanes(Selector *selector, Mask mask)
{
    return mask.is_inverted ? combine(selector, X_VPXOR, mask.lanes, in_every_lane(selector, -1))
                            : mask.lanes;
}

/* `vpandn` inverts its first operand for nothing. */
static void intersect_masks(Selector *selector, const Quad *quad, Operand result)
{
    Mask x = mask_of(selector, arg(quad, 0)), y = mask_of(selector, arg(quad, 1));
    Mask first = y.is_inverted ? y : x, second = y.is_inverted ? x : y;
    Operand other = true_lanes(selector, second);
    put3(&selector->at, first.is_inverted ? X_VPANDN : X_VPAND, result, first.lanes, other);
}

static void select_mask_bits(Selector *selector, const Quad *quad, Operand result)
{
    Mask mask = mask_of(selector, arg(quad, 0));
    Operand bits = mask.is_inverted ? fresh_register(selector, KIND_INTEGER) : result;
    put2(&selector->at, quad->type == TYPE_BYTES ? X_VPMOVMSKB : X_VMOVMSKPD, bits, mask.lanes);
    if (mask.is_inverted)
        put3(&selector->at, X_XOR, result, bits,
             value_operand(selector,
                           constant_integer(selector->source->program,
                                            (INT64_C(1) << lane_count(quad->type)) - 1),
                           MAY_BE_IMMEDIATE));
}

static bool is_zero_vector(const Selector *selector, const Value *value)
{
    const Quad *def = selector->source->in_ssa ? defined_by(value, OP_SPLAT) : NULL;
    return def && is_constant(arg(def, 0)) && arg(def, 0)->constant.integer == 0;
}

static void select_blend(Selector *selector, const Quad *quad, Operand result)
{
    const Quad *compare = absorbable(selector, arg(quad, 2), OP_COMPARE);
    Relation extreme = compare && quad->type == TYPE_REALS
                           ? extreme_relation(compare->relation, arg(compare, 0), arg(compare, 1),
                                              arg(quad, 0), arg(quad, 1))
                           : REL_COUNT;
    if (extreme != REL_COUNT) {
        select_binary(selector, extreme == REL_LT ? X_VMINPD : X_VMAXPD, result, arg(quad, 0),
                      arg(quad, 1));
        return;
    }
    Mask mask = mask_of(selector, arg(quad, 2));
    const Value *chosen = arg(quad, mask.is_inverted), *otherwise = arg(quad, !mask.is_inverted);
    if (is_zero_vector(selector, otherwise)) {
        put3(&selector->at, X_VPAND, result, mask.lanes,
             value_operand(selector, chosen, MAY_BE_MEMORY));
    } else if (is_zero_vector(selector, chosen)) {
        put3(&selector->at, X_VPANDN, result, mask.lanes,
             value_operand(selector, otherwise, MAY_BE_MEMORY));
    } else {
        Operand first = value_register(selector, otherwise);
        Operand second = value_operand(selector, chosen, MAY_BE_MEMORY);
        InstrOp blend = quad->type == TYPE_BYTES ? X_VPBLENDVB : X_VBLENDVPD;
        put3(&selector->at, blend, result, first, second)->operands[3] = mask.lanes;
    }
}

static void select_masked_access(Selector *selector, const Quad *quad, Operand result)
{
    Operand memory = pointed_memory(selector, arg(quad, 0));
    Operand mask = value_register(selector, arg(quad, quad->arg_count - 1));
    if (quad->op == OP_LOAD_MASKED)
        put3(&selector->at, X_MASKED_LOAD, result, mask, memory);
    else
        put3(&selector->at, X_MASKED_STORE, memory, mask, value_register(selector, arg(quad, 1)));
}

/* ---- Arithmetic ---- */

static bool makes_lower_halves(const Quad *def)
{
    if (def->op == OP_SPLAT)
        return is_constant(arg(def, 0)) && (uint64_t)arg(def, 0)->constant.integer <= UINT32_MAX;
    if (def->op == OP_SHIFT_RIGHT_UNSIGNED)
        return is_constant(arg(def, 1)) && (arg(def, 1)->constant.integer & 63) >= 32;
    return def->op == OP_WIDEN;
}

static bool has_only_lower_halves(const Selector *selector, const Value *value)
{
    if (!selector->source->in_ssa || !value->def)
        return false;
    for (int i = 0; value->def->op == OP_AND && i < 2; i++)
        if (arg(value->def, i)->def && makes_lower_halves(arg(value->def, i)->def))
            return true;
    return makes_lower_halves(value->def);
}

/* From products of halves: low * low, plus each upper half times the other's lower, shifted. */
static void multiply_integers(Selector *selector, const Quad *quad, Operand result)
{
    Operand factors[2] = {value_register(selector, arg(quad, 0)),
                          value_register(selector, arg(quad, 1))};
    Operand crossed = {0};
    for (int i = 0; i < 2; i++) {
        if (has_only_lower_halves(selector, arg(quad, i)))
            continue;
        Operand upper = combine(selector, X_VPSRLQ, factors[i], immediate(32));
        Operand product = combine(selector, X_VPMULUDQ, upper, factors[1 - i]);
        crossed = crossed.kind ? combine(selector, X_VPADDQ, crossed, product) : product;
    }
    if (!crossed.kind) {
        put3(&selector->at, X_VPMULUDQ, result, factors[0], factors[1]);
        return;
    }
    Operand low = combine(selector, X_VPMULUDQ, factors[0], factors[1]);
    put3(&selector->at, X_VPADDQ, result, low, combine(selector, X_VPSLLQ, crossed, immediate(32)));
}

/* A negative lane is inverted before and after a shift that brings in zeros. */
static void shift_lanes(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0)), count;
    if (is_constant(arg(quad, 1))) {
        count = immediate((int32_t)(arg(quad, 1)->constant.integer & 63));
    } else {
        count = fresh_register(selector, KIND_INTEGER);
        put3(&selector->at, X_AND, count, value_register(selector, arg(quad, 1)), immediate(63));
        count = in_lowest_lane(selector, count);
    }
    if (quad->op != OP_SHIFT_RIGHT) {
        put3(&selector->at, quad->op == OP_SHIFT_LEFT ? X_VPSLLQ : X_VPSRLQ, result, x, count);
        return;
    }
    Operand signs = signs_of(selector, x);
    Operand shifted = combine(selector, X_VPSRLQ, combine(selector, X_VPXOR, x, signs), count);
    put3(&selector->at, X_VPXOR, result, shifted, signs);
}

/* Each half goes into the fraction of a large power of two, the upper one offset by 2^31. Taking
 * the powers and the offset away is exact, so only the last sum rounds. */
static void convert_to_reals(Selector *selector, Operand x, Operand result)
{
    const int64_t upper_base = TWO_TO_THE_84 | INT64_C(1) << 31;
    Operand low = fresh_vector(selector);
    put3(&selector->at, X_VPBLENDD, low, x, in_every_lane(selector, TWO_TO_THE_52))->operands[3] =
        immediate(UPPER_HALVES);
    Operand high = combine(selector, X_VPSRLQ, x, immediate(32));
    high = combine(selector, X_VPXOR, high, in_every_lane(selector, upper_base));
    high = combine(selector, X_VSUBPD, high, in_every_lane(selector, upper_base | 1 << 20));
    put3(&selector->at, X_VADDPD, result, high, low);
}

static void change_signs(Selector *selector, const Quad *quad, Operand x, Operand result)
{
    const Cursor *at = &selector->at;
    if (quad->type == TYPE_REALS && quad->op == OP_NEG) {
        put3(at, X_VPXOR, result, x, in_every_lane(selector, INT64_MIN));
    } else if (quad->type == TYPE_REALS) {
        put3(at, X_VPAND, result, x, in_every_lane(selector, INT64_MAX));
    } else if (quad->op == OP_NEG) {
        put3(at, X_VPSUBQ, result, in_every_lane(selector, 0), x);
    } else {
        Operand signs = signs_of(selector, x);
        put3(at, X_VPSUBQ, result, combine(selector, X_VPXOR, x, signs), signs);
    }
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
    Operand x = value_register(selector, arg(quad, 0));
    if (quad->op == OP_NEG || quad->op == OP_ABS)
        change_signs(selector, quad, x, result);
    else if (quad->op == OP_TO_REAL)
        convert_to_reals(selector, x, result);
    else if (quad->op == OP_NARROW)
        select_narrow(selector, x, result);
    else if (quad->op == OP_REVERSE)
        put3(&selector->at, X_VPERMQ, result, x, immediate(REVERSED_LANES));
    else if (quad->op == OP_HIGHEST_BIT)
        find_highest_bit(selector, x, result);
    else if (quad->op == OP_SQRT)
        put2(&selector->at, X_VSQRTPD, result, x);
    else
        put2(&selector->at, quad->op == OP_LOWEST_BIT ? X_TZCNT : X_POPCNT, result, x);
}

static void select_lanewise(Selector *selector, const Quad *quad, Operand result)
{
    /* For integers, reals and bytes. */
    static const InstrOp instructions[][3] = {
        [OP_ADD] = {X_VPADDQ, X_VADDPD, X_VPADDB},
        [OP_SUB] = {X_VPSUBQ, X_VSUBPD, X_VPSUBB},
        [OP_MUL] = {[1] = X_VMULPD},
        [OP_DIVIDE] = {[1] = X_VDIVPD},
        [OP_AND] = {X_VPAND, X_VPAND, X_VPAND},
        [OP_OR] = {X_VPOR, X_VPOR, X_VPOR},
        [OP_XOR] = {X_VPXOR, X_VPXOR, X_VPXOR},
    };
    if (quad->arg_count == 1)
        select_unary(selector, quad, result);
    else if (quad->op == OP_MUL && quad->type == TYPE_INTEGERS)
        multiply_integers(selector, quad, result);
    else if (quad->op == OP_AND && (absorbable(selector, arg(quad, 0), OP_COMPARE) ||
                                    absorbable(selector, arg(quad, 1), OP_COMPARE)))
        intersect_masks(selector, quad, result);
    else
        select_binary(selector, instructions[quad->op][quad->type - TYPE_INTEGERS], result,
                      arg(quad, 0), arg(quad, 1));
}

void select_vector_operator(Selector *selector, const Quad *quad, Operand result)
{
    switch (quad->op) {
    case OP_SPLAT:
        splat(selector, result, quad->type, arg(quad, 0));
        break;
    case OP_LANE:
        select_lane(selector, quad, result);
        break;
    case OP_SET_LANE:
        select_set_lane(selector, quad, result);
        break;
    case OP_SLIDE:
        select_slide(selector, quad, result);
        break;
    case OP_WIDEN:
        select_widen(selector, arg(quad, 0), result);
        break;
    case OP_COMPARE:
        put_copy(&selector->at, KIND_WIDE, result,
                 true_lanes(selector, compare_lanes(selector, quad)));
        break;
    case OP_MASK_BITS:
        select_mask_bits(selector, quad, result);
        break;
    case OP_SELECT:
        select_blend(selector, quad, result);
        break;
    case OP_LOAD_MASKED:
    case OP_STORE_MASKED:
        select_masked_access(selector, quad, result);
        break;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        shift_lanes(selector, quad, result);
        break;
    default:
        select_lanewise(selector, quad, result);
    }
}

void select_supports(Selector *selector, Operand result)
{
    March march = selector->module->options->march;
    if (march == MARCH_DISPATCH)
        put2(&selector->at, X_MOVZX, result, at_symbol(selector->module->has_vectors))->size = 1;
    else
        put2(&selector->at, X_MOV, result, immediate(march >= MARCH_V3));
}

int edge_with_vectors(const Quad *branch)
{
    if (!branch->block->function->in_ssa || !defined_by(arg(branch, 0), OP_SUPPORTS) ||
        !is_constant(arg(branch, 1)) || (branch->relation != REL_EQ && branch->relation != REL_NE))
        return -1;
    return !relation_holds(branch->relation, TYPE_BOOLEAN, (Scalar){.integer = true},
                           arg(branch, 1)->constant);
}

void select_branch_on_support(Selector *selector, int edge)
{
    March march = selector->module->options->march;
    if (march == MARCH_DISPATCH) {
        put2(&selector->at, X_CMP, at_symbol(selector->module->has_vectors), immediate(0))->size =
            1;
        put0(&selector->at, X_BRANCH)->condition = edge == 0 ? CC_NE : CC_E;
    } else {
        put1(&selector->at, X_DECIDED, immediate(march >= MARCH_V3 ? edge : !edge));
    }
}
