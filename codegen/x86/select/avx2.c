/* Instructions for short vectors, with AVX2.
 *
 * AVX2 has no product, arithmetic shift or conversion to real for lanes of 64 bits, and compares
 * only for "equal" and "greater", so those take several instructions. */
#include "codegen/x86/select/vectors.h"

#define GATHER_LOW_BYTES ((int64_t)UINT64_C(0x8080808080800800)) /* for vpshufb: 0, 8, zeros */

/* The bits of reals whose lowest bits count in ones, and in units of 2^32. */
#define TWO_TO_THE_52 INT64_C(0x4330000000000000)
#define TWO_TO_THE_84 INT64_C(0x4530000000000000)

enum {
    REVERSED_LANES = 0x1b, /* for vpermq */
    EVERY_LANE = 0x55,     /* for vpermq: times the number of a lane */
    MIDDLE_HALVES = 0x21,  /* for vperm2i128 */
    UPPER_HALVES = 0xaa,   /* for vpblendd */
};

/* ---- Lanes ---- */

static void select_lane(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0));
    int32_t offset = lane_offset(quad);
    if (!holds_reals(quad->type))
        take_from_lowest_word(
            selector, quad, offset >= 8 ? combine(selector, X_VPERMQ, x, immediate(offset / 8)) : x,
            result);
    else if (offset < XMM_SIZE) /* crossing between the halves is slower */
        put3(&selector->at, X_VPALIGNR, result, x, x)->operands[3] = immediate(offset);
    else
        put3(&selector->at, X_VPERMQ, result, x, immediate(offset / 8));
}

/* `vpalignr` slides each half by itself, so it needs the two halves in the middle as a vector. */
static void select_slide(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0)), y = value_register(selector, arg(quad, 1));
    int32_t offset = lane_offset(quad);
    Operand middle = offset == XMM_SIZE ? result : fresh_vector(selector);
    put3(&selector->at, X_VPERM2I128, middle, x, y)->operands[3] = immediate(MIDDLE_HALVES);
    if (offset < XMM_SIZE)
        put3(&selector->at, X_VPALIGNR, result, middle, x)->operands[3] = immediate(offset);
    else if (offset > XMM_SIZE)
        put3(&selector->at, X_VPALIGNR, result, y, middle)->operands[3] =
            immediate(offset - XMM_SIZE);
}

static void select_set_lane(Selector *selector, const Quad *quad, Operand result)
{
    Operand everywhere = fresh_vector(selector);
    put_splat(selector, everywhere, quad->type, arg(quad, 1));
    Operand x = value_register(selector, arg(quad, 0));
    put3(&selector->at, X_VPBLENDD, result, x, everywhere)->operands[3] =
        immediate(3 << 2 * arg(quad, 2)->constant.integer);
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
    if (holds_reals(compare->type)) {
        select_binary(selector, on_reals[relation], mask.lanes, x, y);
    } else if (relation == REL_EQ || relation == REL_NE) {
        select_binary(selector, is_byte_vector(compare->type) ? X_VPCMPEQB : X_VPCMPEQQ, mask.lanes,
                      x, y);
        mask.is_inverted = relation == REL_NE;
    } else if (is_integer_vector(compare->type)) {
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
    put2(&selector->at, is_byte_vector(quad->type) ? X_VPMOVMSKB : X_VMOVMSKPD, bits, mask.lanes);
    if (mask.is_inverted)
        put3(&selector->at, X_XOR, result, bits,
             value_operand(selector,
                           constant_integer(selector->source->program, all_lane_bits(quad->type)),
                           MAY_BE_IMMEDIATE));
}

static void select_blend(Selector *selector, const Quad *quad, Operand result)
{
    if (holds_reals(quad->type) && select_extreme(selector, quad, result, X_VMINPD, X_VMAXPD))
        return;
    Mask mask = mask_of(selector, arg(quad, 2));
    const Value *chosen = arg(quad, mask.is_inverted), *otherwise = arg(quad, !mask.is_inverted);
    if (is_splat_of(selector, otherwise, 0)) {
        put3(&selector->at, X_VPAND, result, mask.lanes,
             value_operand(selector, chosen, MAY_BE_MEMORY));
    } else if (is_splat_of(selector, chosen, 0)) {
        put3(&selector->at, X_VPANDN, result, mask.lanes,
             value_operand(selector, otherwise, MAY_BE_MEMORY));
    } else {
        Operand first = value_register(selector, otherwise);
        Operand second = value_operand(selector, chosen, MAY_BE_MEMORY);
        InstrOp blend = is_byte_vector(quad->type) ? X_VPBLENDVB : X_VBLENDVPD;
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

/* All ones in the negative lanes. */
static Operand signs_of(Selector *selector, Operand x)
{
    return combine(selector, X_VPCMPGTQ, in_every_lane(selector, 0), x);
}

/* From products of halves: low * low, plus each upper half times the other's lower, shifted. */
static void multiply_integers(Selector *selector, const Quad *quad, Operand result)
{
    Operand factors[2] = {value_register(selector, half_factor(selector, arg(quad, 0))),
                          value_register(selector, half_factor(selector, arg(quad, 1)))};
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
static void shift_with_sign(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0)), count = shift_count(selector, quad);
    Operand signs = signs_of(selector, x);
    Operand shifted = combine(selector, X_VPSRLQ, combine(selector, X_VPXOR, x, signs), count);
    put3(&selector->at, X_VPXOR, result, shifted, signs);
}

static void drop_signs(Selector *selector, Operand x, Operand result)
{
    Operand signs = signs_of(selector, x);
    put3(&selector->at, X_VPSUBQ, result, combine(selector, X_VPXOR, x, signs), signs);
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

static void select_lanewise(Selector *selector, const Quad *quad, Operand result)
{
    if (quad->op == OP_SHIFT_RIGHT)
        shift_with_sign(selector, quad, result);
    else if (quad->op == OP_SPLAT && lane_behind(selector, quad))
        put3(&selector->at, X_VPERMQ, result, value_register(selector, arg(arg(quad, 0)->def, 0)),
             immediate(lane_offset(arg(quad, 0)->def) / 8 * EVERY_LANE));
    else if (quad->op == OP_TO_REAL)
        convert_to_reals(selector, value_register(selector, arg(quad, 0)), result);
    else if (quad->op == OP_ABS && is_integer_vector(quad->type))
        drop_signs(selector, value_register(selector, arg(quad, 0)), result);
    else if (quad->op == OP_MUL && is_integer_vector(quad->type))
        multiply_integers(selector, quad, result);
    else if (quad->op == OP_AND && (absorbable(selector, arg(quad, 0), OP_COMPARE) ||
                                    absorbable(selector, arg(quad, 1), OP_COMPARE)))
        intersect_masks(selector, quad, result);
    else
        select_common(selector, quad, result);
}

void select_avx2(Selector *selector, const Quad *quad, Operand result)
{
    switch (quad->op) {
    case OP_LANE:
        select_lane(selector, quad, result);
        break;
    case OP_SET_LANE:
        select_set_lane(selector, quad, result);
        break;
    case OP_SLIDE:
        select_slide(selector, quad, result);
        break;
    case OP_REVERSE:
        put3(&selector->at, X_VPERMQ, result, value_register(selector, arg(quad, 0)),
             immediate(REVERSED_LANES));
        break;
    case OP_WIDEN:
        put2(&selector->at, X_VPMOVZXBQ, result, packed_bytes(selector, quad));
        break;
    case OP_NARROW:
        select_narrow(selector, value_register(selector, arg(quad, 0)), result);
        break;
    case OP_COMPARE:
        put_copy(&selector->at, KIND_YMM, result,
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
    default:
        select_lanewise(selector, quad, result);
    }
}
