/* Instructions for long vectors, with AVX-512.
 *
 *     set<, x, y, m;  select, a, b, m    =>    vpcmpq k1, x, y, 1;  vpblendmq z{k1}, b, a
 *
 * Here a comparison gives a bit for each lane, in one of the mask registers k1 to k7. Selection
 * allocates these itself, within a block. It walks backward, so the last use of a mask takes a free
 * register, and the definition fills it and frees it. Where that is not possible, the use computes
 * the mask into k1 or k2, which hold nothing from one quadruple to the next. */
#include "codegen/x86/select/vectors.h"

#include "target/costs.h"

enum {
    ALLOCATED_MASKS = 0xf8,  /* k3 to k7 */
    LONGEST_MASK_LIFE = 100, /* in quadruples */
    MAX_LOGIC_DEPTH = 6,
    REVERSED_PAIRS = 0x1b, /* for vshufi64x2 */
    SWAPPED_WORDS = 0x4e,  /* for vpshufd */
};

/* ---- Masks ---- */

static Operand mask_register(int number)
{
    return (Operand){.kind = OPERAND_MASK, .value = number};
}

/* The predicates for reals are false on NaN, but for "unequal". */
static void compare_into(Selector *selector, int number, const Quad *compare)
{
    static const int on_integers[REL_COUNT] = {
        [REL_EQ] = 0, [REL_LT] = 1, [REL_LE] = 2, [REL_NE] = 4, [REL_GE] = 5, [REL_GT] = 6};
    static const int on_reals[REL_COUNT] = {
        [REL_EQ] = 0, [REL_LT] = 1, [REL_LE] = 2, [REL_NE] = 4, [REL_GE] = 13, [REL_GT] = 14};
    bool swaps = absorbable_load(selector, arg(compare, 0));
    Relation relation = swaps ? relation_swapped(compare->relation) : compare->relation;
    Operand x = value_register(selector, arg(compare, swaps));
    Operand y = value_operand(selector, arg(compare, !swaps), MAY_BE_MEMORY);
    Type type = compare->type;
    InstrOp op = holds_reals(type) ? X_VCMPPD : is_byte_vector(type) ? X_VPCMPUB : X_VPCMPQ;
    put3(&selector->at, op, mask_register(number), x, y)->operands[3] =
        immediate((holds_reals(type) ? on_reals : on_integers)[relation]);
}

/* Whether each lane is known to have all of its bits set, or none. */
static bool is_mask(const Selector *selector, const Value *value, int depth)
{
    const Quad *def = selector->source->in_ssa ? value->def : NULL;
    if (!def || (def->op != OP_AND && def->op != OP_OR && def->op != OP_XOR))
        return def && (def->op == OP_COMPARE || is_splat_of(selector, value, -1));
    return depth < MAX_LOGIC_DEPTH && is_mask(selector, arg(def, 0), depth + 1) &&
           is_mask(selector, arg(def, 1), depth + 1);
}

/* A comparison in this loop, or logic on masks. */
static bool is_fresh_mask(const Selector *selector, const Value *value)
{
    return is_mask(selector, value, 0) && value->def->op != OP_SPLAT &&
           absorbable(selector, value, value->def->op);
}

/* Whether a mask register can keep the value from its definition to here. A slow operator on
 * scalars may be a call of the C library, which keeps none. */
static bool is_within_reach(const Selector *selector, const Value *value)
{
    const Quad *quad = value->def;
    for (int i = 0; quad && quad != selector->at.quad && i < LONGEST_MASK_LIFE; i++)
        quad = quad_is_slow(quad) && !quad_needs_vectors(quad) ? NULL : quad->next;
    return quad == selector->at.quad;
}

/* The number of a register that holds the mask, which is `scratch` if none can be allocated. To
 * compare again is cheaper than to keep the outcome in a vector. */
static int mask_number(Selector *selector, const Value *mask, int scratch)
{
    ValueInfo *info = &selector->values[mask->id];
    unsigned free = ALLOCATED_MASKS & ~selector->taken_masks;
    if (!info->mask && free && is_fresh_mask(selector, mask) && is_within_reach(selector, mask)) {
        info->mask = (uint8_t)__builtin_ctz(free);
        selector->taken_masks |= 1U << info->mask;
    }
    if (info->mask)
        return info->mask;
    if (absorbable(selector, mask, OP_COMPARE))
        compare_into(selector, scratch, mask->def);
    else
        put2(&selector->at, is_byte_vector(mask->type) ? X_VPMOVB2M : X_VPMOVQ2M,
             mask_register(scratch), value_register(selector, mask));
    return scratch;
}

static void logic_into(Selector *selector, int number, const Quad *logic)
{
    Operand target = mask_register(number);
    Operand x = mask_register(mask_number(selector, arg(logic, 0), 1));
    if (logic->op == OP_XOR && is_splat_of(selector, arg(logic, 1), -1)) {
        put2(&selector->at, X_KNOT, target, x);
        return;
    }
    Operand y = mask_register(mask_number(selector, arg(logic, 1), 2));
    InstrOp op = logic->op == OP_AND ? X_KAND : logic->op == OP_OR ? X_KOR : X_KXOR;
    put3(&selector->at, op, target, x, y);
}

static void spread_mask(Selector *selector, Operand result, Type type, int number)
{
    put2(&selector->at, is_byte_vector(type) ? X_VPMOVM2B : X_VPMOVM2Q, result,
         mask_register(number));
}

void select_mask(Selector *selector, const Quad *quad)
{
    const ValueInfo *info = &selector->values[quad->result->id];
    selector->taken_masks &= ~(1U << info->mask);
    selector->at.is_zmm = true;
    (quad->op == OP_COMPARE ? compare_into : logic_into)(selector, info->mask, quad);
    if (info->reg)
        spread_mask(selector, in_register(info->reg), quad->type, info->mask);
    selector->at.is_zmm = false;
}

/* Makes the latest instruction work in the lanes of that mask register. */
static void apply_mask(Selector *selector, int number)
{
    const Cursor *at = &selector->at;
    (at->before ? at->before->prev : at->block->last)->condition = (Condition)number;
}

/* `value` in the lanes of the mask, and zero in the others. */
static void keep_lanes(Selector *selector, Operand result, const Value *value, const Value *mask)
{
    int number = mask_number(selector, mask, 1);
    put2(&selector->at, is_byte_vector(value->type) ? X_KEEP_BYTES : X_KEEP_WORDS, result,
         value_operand(selector, value, MAY_BE_MEMORY));
    apply_mask(selector, number);
}

static void select_blend(Selector *selector, const Quad *quad, Operand result)
{
    if (holds_reals(quad->type) && select_extreme(selector, quad, result, X_VMINPD, X_VMAXPD))
        return;
    if (is_integer_vector(quad->type) &&
        select_extreme(selector, quad, result, X_VPMINSQ, X_VPMAXSQ))
        return;
    int number = mask_number(selector, arg(quad, 2), 1);
    select_binary(selector, is_byte_vector(quad->type) ? X_VPBLENDMB : X_VPBLENDMQ, result,
                  arg(quad, 1), arg(quad, 0));
    apply_mask(selector, number);
}

static void select_masked_access(Selector *selector, const Quad *quad, Operand result)
{
    int number = mask_number(selector, arg(quad, quad->arg_count - 1), 1);
    Operand memory = pointed_memory(selector, arg(quad, 0));
    if (quad->op == OP_LOAD_MASKED)
        put2(&selector->at, X_KEEP_WORDS, result, memory);
    else
        put2(&selector->at, X_STORE_WORDS, memory, value_register(selector, arg(quad, 1)));
    apply_mask(selector, number);
}

/* ---- Lanes ---- */

/* The words of x from number `first` on, and then those of y. */
static Operand words_from(Selector *selector, Operand x, Operand y, int32_t first)
{
    if (first == 0 || first == ZMM_SIZE / 8)
        return first == 0 ? x : y;
    Operand words = fresh_vector(selector);
    put3(&selector->at, X_VALIGNQ, words, y, x)->operands[3] = immediate(first);
    return words;
}

static void select_lane(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0));
    int32_t word = lane_offset(quad) / 8;
    if (holds_reals(quad->type))
        put3(&selector->at, X_VALIGNQ, result, x, x)->operands[3] = immediate(word);
    else
        take_from_lowest_word(selector, quad, words_from(selector, x, x, word), result);
}

/* A slide by part of a word is put together from the slides by whole words on either side of it. */
static void select_slide(Selector *selector, const Quad *quad, Operand result)
{
    Operand x = value_register(selector, arg(quad, 0)), y = value_register(selector, arg(quad, 1));
    int32_t word = lane_offset(quad) / 8, bits = lane_offset(quad) % 8 * 8;
    Operand lower = words_from(selector, x, y, word);
    if (bits == 0) {
        put_copy(&selector->at, KIND_ZMM, result, lower);
        return;
    }
    lower = combine(selector, X_VPSRLQ, lower, immediate(bits));
    Operand upper =
        combine(selector, X_VPSLLQ, words_from(selector, x, y, word + 1), immediate(64 - bits));
    put3(&selector->at, X_VPOR, result, lower, upper);
}

static void select_set_lane(Selector *selector, const Quad *quad, Operand result)
{
    Operand everywhere = fresh_vector(selector);
    put_splat(selector, everywhere, quad->type, arg(quad, 1));
    Operand bit = constant_register(selector, KIND_INTEGER, 1 << lane_offset(quad) / 8);
    put2(&selector->at, X_KMOVB_TO, mask_register(1), bit);
    put3(&selector->at, X_VPBLENDMQ, result, value_register(selector, arg(quad, 0)), everywhere);
    apply_mask(selector, 1);
}

static void spread_lane(Selector *selector, const Quad *lane, Operand result)
{
    Operand lowest = fresh_register(selector, KIND_REAL);
    Operand x = value_register(selector, arg(lane, 0));
    put3(&selector->at, X_VALIGNQ, lowest, x, x)->operands[3] = immediate(lane_offset(lane) / 8);
    put2(&selector->at, X_VPBROADCASTQ, result, lowest);
}

static void select_reverse(Selector *selector, Operand x, Operand result)
{
    Operand pairs = fresh_vector(selector);
    put3(&selector->at, X_VSHUFI64X2, pairs, x, x)->operands[3] = immediate(REVERSED_PAIRS);
    put3(&selector->at, X_VPSHUFD, result, pairs, immediate(SWAPPED_WORDS));
}

static void select_narrow(Selector *selector, Operand x, Operand result)
{
    Operand bytes = fresh_register(selector, KIND_REAL);
    put2(&selector->at, X_VPMOVQB, bytes, x);
    put2(&selector->at, X_MOVQ_FROM_SSE, result, bytes);
}

/* ---- Arithmetic ---- */

/* The product of halves is three times as fast as that of whole lanes. */
static void multiply_integers(Selector *selector, const Value *x, const Value *y, Operand result)
{
    if (has_only_lower_halves(selector, x) && has_only_lower_halves(selector, y))
        select_binary(selector, X_VPMULUDQ, result, half_factor(selector, x),
                      half_factor(selector, y));
    else
        select_binary(selector, X_VPMULLQ, result, x, y);
}

static void select_lanewise(Selector *selector, const Quad *quad, Operand result)
{
    const Cursor *at = &selector->at;
    const Value *x = arg(quad, 0), *y = arg(quad, quad->arg_count - 1);
    if (quad->op == OP_SHIFT_RIGHT) {
        Operand count = shift_count(selector, quad);
        put3(at, X_VPSRAQ, result, value_register(selector, x), count);
    } else if (quad->op == OP_SPLAT && lane_behind(selector, quad)) {
        spread_lane(selector, x->def, result);
    } else if (quad->op == OP_TO_REAL) {
        put2(at, X_VCVTQQ2PD, result, value_operand(selector, x, MAY_BE_MEMORY));
    } else if (quad->op == OP_ABS && is_integer_vector(quad->type)) {
        put2(at, X_VPABSQ, result, value_operand(selector, x, MAY_BE_MEMORY));
    } else if (quad->op == OP_MUL && is_integer_vector(quad->type)) {
        multiply_integers(selector, x, y, result);
    } else if (quad->op == OP_AND && is_fresh_mask(selector, y)) {
        keep_lanes(selector, result, x, y);
    } else if (quad->op == OP_AND && is_fresh_mask(selector, x)) {
        keep_lanes(selector, result, y, x);
    } else {
        select_common(selector, quad, result);
    }
}

void select_avx512(Selector *selector, const Quad *quad, Operand result)
{
    const Cursor *at = &selector->at;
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
        select_reverse(selector, value_register(selector, arg(quad, 0)), result);
        break;
    case OP_WIDEN:
        put2(at, X_WIDEN_BYTES, result, packed_bytes(selector, quad));
        break;
    case OP_NARROW:
        select_narrow(selector, value_register(selector, arg(quad, 0)), result);
        break;
    case OP_COMPARE:
        compare_into(selector, 1, quad);
        spread_mask(selector, result, quad->type, 1);
        break;
    case OP_MASK_BITS:
        put2(at, is_byte_vector(quad->type) ? X_KMOVQ_FROM : X_KMOVB_FROM, result,
             mask_register(mask_number(selector, arg(quad, 0), 1)));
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
